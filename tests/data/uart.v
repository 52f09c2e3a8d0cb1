// SPDX-License-Identifier: GPL-3.0-or-later
// An 8N1 transmitter on a 10 MHz clock, and a bench that dumps it at 1 ps while it sends a line.
`timescale 1ns / 1ps

module uart_tx #(parameter CLOCKS_PER_BIT = 87) (
	input clk,
	input start,
	input [7:0] data,
	output tx,
	output busy
);
	reg [9:0] shift = ~10'b0;
	reg [3:0] bits_left = 0;
	reg [6:0] clocks = 0;

	assign tx = shift[0];
	assign busy = bits_left != 0;

	always @(posedge clk)
		if (!busy) begin
			if (start) begin
				shift <= {1'b1, data, 1'b0};
				bits_left <= 10;
			end
		end else if (clocks == CLOCKS_PER_BIT - 1) begin
			clocks <= 0;
			shift <= {1'b1, shift[9:1]};
			bits_left <= bits_left - 1;
		end else begin
			clocks <= clocks + 1;
		end
endmodule

module bench;
	localparam LENGTH = 13;
	localparam [8 * LENGTH - 1:0] TEXT = "Hello, sigrok";

	reg clk = 0, start = 0;
	reg [7:0] data;
	wire tx, busy;
	integer i;

	uart_tx dut(clk, start, data, tx, busy);

	always #50 clk = !clk;

	initial begin
		$dumpfile("uart.vcd");
		$dumpvars(0, bench);
		#20000;
		for (i = LENGTH - 1; i >= 0; i = i - 1) begin
			data = TEXT[8 * i +: 8];
			start = 1;
			wait (busy) start = 0;
			wait (!busy);
		end
		#20000 $finish;
	end
endmodule
