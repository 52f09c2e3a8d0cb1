// SPDX-License-Identifier: GPL-3.0-or-later
// A design whose dump has what simulators write: scopes, aliased ports, vectors of several
// widths, x before the reset, and a timescale far finer than the clock. Run with +cycles=N.
`timescale 1ns / 1ps

module stage (
    input clk,
    input reset,
    input [31:0] operand,
    output reg [31:0] sum
);
    wire [31:0] rotated = {sum[26:0], sum[31:27]};
    wire [7:0] tag = sum[15:8];
    wire negative = sum[31];

    always @(posedge clk) sum <= reset ? 0 : rotated + operand;
endmodule

module datapath;
    localparam STAGES = 8;

    reg clk = 0;
    reg reset = 1;
    reg [31:0] counter = 0;
    wire [31:0] link[0:STAGES];
    integer cycles;

    always #5 clk = !clk;
    always @(posedge clk) counter <= counter + 1;
    assign link[0] = counter;

    for (genvar i = 0; i < STAGES; i = i + 1) begin : pipeline
        stage unit (clk, reset, link[i], link[i+1]);
    end

    initial begin
        if (!$value$plusargs("cycles=%d", cycles)) cycles = 1000;
        $dumpfile("datapath.vcd");
        $dumpvars(0, datapath);
        #20 reset = 0;
        #(10 * cycles) $finish;
    end
endmodule
