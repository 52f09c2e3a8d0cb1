// SPDX-License-Identifier: GPL-3.0-or-later
// A variable of every kind, with aliases, a floating bus, a pause and several blocks of values.
`timescale 1ns / 1ns

module leaf(input clk, input [7:0] data);
	reg [0:2] ascending = 1;
	always @(posedge clk) ascending <= data[2:0];
endmodule

module bench;
	parameter WIDTH = 8;
	reg clk = 0, twin_clk = 0, drives = 0, late;
	reg [WIDTH - 1:0] data = 0;
	reg [63:0] word = 1;
	reg [149:0] wide = 5;
	integer count = -3;
	real level = 0.5;
	event tick;
	wire sda = drives ? data[0] : 1'bz;
	wire [3:0] nibble = drives ? {data[1:0], 2'bxz} : 4'bz;
	reg [8 * 16:1] file;

	leaf inner(clk, data);

	always #5 {clk, twin_clk} = ~{clk, twin_clk};
	always @(posedge clk) begin
		data <= data * 5 + 3;
		word <= word * 77 + data;
		wide <= {wide, data[6:0]};
		count <= count + 1;
		level <= level * -1.25;
		drives <= data[2];
		if (data[1]) -> tick;
	end

	initial begin
		if ($value$plusargs("file=%s", file)) $dumpfile(file);
		$dumpvars(0, clk, twin_clk, drives, late, data, word, wide, count, level, tick, sda, nibble, inner);
		#62 $dumpflush;
		late = 1;
		#60 -> tick;
		$dumpoff;
		#20 $dumpon;
		#10 $dumpoff;
		#10 $dumpon;
		-> tick;
		#30 $dumpflush;
		#203 $finish;
	end
endmodule
