/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The VCD format, fixture by fixture. */
#include "import-case.h"
#include "input/vcd/vcd-input.h"

#define MS "$timescale 1 ms $end\n"
#define END "$enddefinitions $end\n"
#define WIRE_A MS "$var wire 1 ! a $end\n" END
#define TWO_SCOPES                                                                                 \
	MS "$scope module top $end $var wire 1 ! clk $end $scope module u $end $var wire 1 ! clk " \
	   "$end "                                                                                 \
	   "$var wire 2 \" d [1:0] $end $upscope $end $upscope $end " END "#0 1! b10 \" #1\n"
#define PULSES WIRE_A "#10 0! #12 1! #13 0! #16 1! #20\n"
#define UNKNOWN "read as low"

static const ImportCase syntax[] = {
	{ "plain", NULL, WIRE_A "#0\n0!\n#2\n1!\n#3\n", "1000 Hz; a=001", NULL, NULL },
	{ "crlf-and-no-last-newline", NULL,
	  "\xef\xbb\xbf$timescale\r\n1ms\r\n$end\r\n$var wire 1 ! a $end\r\n" END
	  "#0\r\n0!\r\n#1\r\n1!",
	  "1000 Hz; a=01", NULL, NULL },
	{ "codes-like-other-tokens", NULL,
	  MS "$var wire 1 0 a $end $var wire 2 #0 b $end $var wire 2 $a c $end $var wire 1 $ $d "
	     "$end " END "#0 00 b10 #0 b1 $a 1$ #1 10 #2",
	  "1000 Hz; a=01; b[0]=00; b[1]=11; c[0]=11; c[1]=00; $d=11", NULL, NULL },
	{ "long-codes", NULL,
	  MS "$var wire 1 n1234 a $end $var wire 1 a_very_long_code b $end " END
	     "#0 1n1234 #1 1a_very_long_code 0n1234",
	  "1000 Hz; a=10; b=01", NULL, NULL },
	{ "comment-among-values", NULL, WIRE_A "#0 0! $comment 1! #9 b1 $end #2", "1000 Hz; a=00",
	  NULL, NULL },
	{ "unknown-sections", NULL,
	  "$attrbegin misc 03 x $end " WIRE_A
	  "$dumpvars 1! #0 #1 $dumpoff 0! $end #2 $dumpon 1! $end $dumpall $end",
	  "1000 Hz; a=101", NULL, NULL },
	{ "nine-states", NULL, MS "$var logic 9 ! s $end " END "#0 bUXZWLH-h1 !",
	  "1000 Hz; s[0]=1; s[1]=1; s[2]=0; s[3]=1; s[4]=0; s[5]=0; s[6]=0; s[7]=0; s[8]=0",
	  "line 3: sigrok has only two", NULL },
	{ "short-vector", NULL, MS "$var reg 3 ! v $end " END "#0 b111 ! #1 b1 ! #2 bz1 !",
	  "1000 Hz; v[0]=111; v[1]=100; v[2]=100", UNKNOWN, NULL },
	{ "vector-for-a-wire", NULL, WIRE_A "#0 b1 ! #1 0 ! #2 B1 !", "1000 Hz; a=101", NULL,
	  NULL },
	{ "width-0", NULL, MS "$var wire 0 H z $end $var wire 1 ! a $end " END "#0 b H 1!",
	  "1000 Hz; a=1", NULL, NULL },
	{ "reals", NULL,
	  MS "$var real 1 ! v $end $var wire 1 \" a $end " END
	     "#0 r1.5 ! #1 R-2e3 ! 1\" #2 r1e-314 ! #3 rNaN !",
	  "1000 Hz; a=0111; v=1.5,-2000,0,nan", NULL, NULL },
	{ "strings", NULL,
	  MS "$var string 0 \" s $end $var wire 1 ! a $end " END "#0 sa\\040b \" 1! #1 s#5 \"",
	  "1000 Hz; a=11", "string variables such as 's'", NULL },
	{ "string-on-a-real", NULL, MS "$var real 1 ! v $end " END "#0 sIDLE ! #1", "1000 Hz; v=0",
	  "such as 'IDLE'", NULL },
	{ "events", NULL, MS "$var event 1 ! e $end " END "#0 #1 1! #3 1! 1! #4 1! #5",
	  "1000 Hz; e=01101", NULL, NULL },
	{ "listed-events-do-not-fire", NULL,
	  MS "$var event 1 ! e $end " END "#0 #1 1! #2 $dumpall 1! $end #3 $dumpon 1! $end 1! #4",
	  "1000 Hz; e=0110", NULL, NULL },
	{ "ports", NULL,
	  MS
	  "$var port 1 <0 a $end $var port [1:0] <1 d $end " END
	  "#0 $dumpports pD 6 0 <0 pHL 06 60 <1 $end #1 pU 0 6 <0 pu1 00 66 <1 $vcdclose #3 $end",
	  "1000 Hz; a=011; d[0]=011; d[1]=111", NULL, NULL },
	{ "pymtl-prefix", NULL, MS "$var reg 2 ! v $end " END "#0 b0b10 !",
	  "1000 Hz; v[0]=0; v[1]=1", "extra 0b", NULL },
};

static const ImportCase writer_faults[] = {
	{ "no-timescale", NULL, "$var wire 1 ! a $end " END "#0 1!", "1000000000 Hz; a=1",
	  "1 ns is assumed", NULL },
	{ "zero-timescale", NULL, "$timescale 0ps $end $var wire 1 ! a $end " END "#0 1!",
	  "1000000000 Hz; a=1", "1 ns is assumed", NULL },
	{ "odd-timescale", NULL, "$timescale 244ns$end $var wire 1 ! a $end " END "#0 1! #2",
	  "4098361 Hz; a=11", NULL, NULL },
	{ "slow-timescale", NULL, "$timescale 10 s $end $var wire 1 ! a $end " END "#0 1! #1 0! #2",
	  "1 Hz; a=11111111110000000000", NULL, NULL },
	{ "no-enddefinitions", NULL, MS "$var wire 1 ! a $end\n#3 1! #5", "1000 Hz; a=11",
	  "line 3: the values start", NULL },
	{ "litescope", "names=full",
	  MS "$scope top $end $var wire 1 ! a $end $unscope $end $var wire 1 \" b $end " END
	     "#0 1!",
	  "1000 Hz; top.a=1; b=0", "no kind", NULL },
	{ "no-kind-or-width", NULL, MS "$var ! a $end $var \" v [1:0] $end " END "#0 1! b10 \"",
	  "1000 Hz; a=1; v[0]=0; v[1]=1", "line 2: the $var of 'a'", NULL },
	{ "glued-width", NULL, MS "$var wire 1! a $end " END "#0 1!", "1000 Hz; a=1", "one word",
	  NULL },
	{ "glued-width-and-digit", NULL, MS "$var wire 1! a $end $var wire 10 b $end " END "#0 10",
	  "1000 Hz; a=0; b=1", "one word", NULL },
	{ "glued-end", NULL, "$comment hi$end " WIRE_A "#0 1! $comment ho$end #1 0!",
	  "1000 Hz; a=10", NULL, NULL },
	{ "comment-without-end", NULL, "$comment hi\n$var wire 1 \" b $end " WIRE_A "#0 1!",
	  "1000 Hz; a=1", "takes the '$var' of line 2", NULL },
	{ "real-in-a-locale", NULL, MS "$var real 1 ! v $end " END "#0 r1,5 !", "1000 Hz; v=1.5",
	  NULL, NULL },
	{ "stray-text", NULL, "META samplerate: 1\n$date \xe4 $end " WIRE_A "#0 1!", "1000 Hz; a=1",
	  "line 1: 'META'", NULL },
	{ "whole-fraction", NULL, WIRE_A "#0 0! #2.0 1!", "1000 Hz; a=001", NULL, NULL },
	{ "fraction", NULL, WIRE_A "#0 0!\n#2.5 1!", "1000 Hz; a=001", "line 5: the time '#2.5'",
	  NULL },
	{ "undeclared-code", NULL, WIRE_A "#0 1! 1? #1\n", "1000 Hz; a=1",
	  "line 4: no variable has the code '?'", NULL },
	{ "too-wide", NULL, WIRE_A "#0 b10 !", "1000 Hz; a=0", "wider than its variable", NULL },
};

static const ImportCase names[] = {
	{ "aliases-and-suffixes", NULL, TWO_SCOPES, "1000 Hz; clk=1; u.clk=1; d[0]=0; d[1]=1", NULL,
	  NULL },
	{ "full", "names=full", TWO_SCOPES,
	  "1000 Hz; top.clk=1; top.u.clk=1; top.u.d[0]=0; top.u.d[1]=1", NULL, NULL },
	{ "ranges", NULL,
	  MS "$var wire 2 ! up[0:1] $end $var wire 2 ! neg [0:-1] $end $var wire 2 ! m[3] $end "
	     "$var wire 2 ! n[1][5:4] $end $var wire 1 ! b [3] $end " END "#0 b01 !",
	  "1000 Hz; up[1]=1; up[0]=0; neg[-1]=1; neg[0]=0; m[3][0]=1; m[3][1]=0; n[1][4]=1; "
	  "n[1][5]=0; b[3]=1",
	  NULL, NULL },
	{ "same-path-twice", NULL,
	  MS
	  "$scope module t $end $var wire 1 ! a $end $var wire 1 ! a $end $var wire 1 ! a $end " END
	  "#0 1!",
	  "1000 Hz; a=1; t.a=1; t.a#2=1", NULL, NULL },
	{ "odd-scopes", "names=full",
	  MS "$scope module $end $scope module a.b $end $var wire 1 ! \\x/y[ $end $upscope $end "
	     "$var wire 1 ! z $end " END "#0 1!",
	  "1000 Hz; a.b.\\x/y[=1; z=1", NULL, NULL },
	{ "latin-1", NULL, MS "$var wire 1 ! gr\xfcn $end " END "#0 1!", "1000 Hz; gr\u00fcn=1",
	  NULL, NULL },
};

static const ImportCase times[] = {
	{ "values-before-the-first", NULL, WIRE_A "1! #2 0! #3", "1000 Hz; a=110", NULL, NULL },
	{ "late-start", NULL, WIRE_A "#9000000000 1! #9000000002 0!", "1000 Hz; a=110", NULL,
	  NULL },
	{ "repeated", NULL, WIRE_A "#0 1! #0 0! #1 1! #1", "1000 Hz; a=01", NULL, NULL },
	{ "femtoseconds", NULL,
	  "$timescale 1 fs $end $var wire 1 ! a $end " END "#0 0! #5000000000 1! #15000000000",
	  "2000000 Hz; a=000000000011111111111111111111", "grid of 5 us", NULL },
	{ "sigrok-clock", NULL,
	  "$comment Acquisition with 1/1 channels at 3 Hz $end $timescale 1 ns $end $var wire 1 ! "
	  "a $end " END "#0 0! #333333333 1! #666666667 0! #1000000000",
	  "30 Hz; a=000000000011111111110000000000", "clock of 3 Hz", NULL },
	{ "past-the-limit", NULL, WIRE_A "#0 0! #1 1! #2 0! #9000000000000000", "nothing", NULL,
	  "Use downsample=100000000 " },
};

static const ImportCase options[] = {
	{ "skip", "skip=13", PULSES, "1000 Hz; a=0001111", NULL, NULL },
	{ "skip-before-the-start", "skip=8", PULSES, "1000 Hz; a=000010001111", NULL, NULL },
	{ "skip-minus-one", "skip=-1", PULSES, "1000 Hz; a=0010001111", NULL, NULL },
	{ "window-with-units", "skip=12ms:stop=0.017s", PULSES "damage", "1000 Hz; a=10001", NULL,
	  NULL },
	{ "window-in-a-long-file", "skip=9000000000000000:stop=9000000000000003",
	  WIRE_A "#0 0! #1 1! #9000000000000001 0! #9100000000000000", "1000 Hz; a=100", NULL,
	  NULL },
	{ "empty-window", "skip=30", PULSES, "nothing", NULL, "after the file's end at tick 20" },
	{ "downsample", "downsample=2", PULSES, "500 Hz; a=00011", "downsample swallows pulses",
	  NULL },
	{ "downsample-without-loss", "downsample=2", WIRE_A "#0 0! #2 1! #6 0!", "500 Hz; a=0110",
	  NULL, NULL },
	{ "compress", "compress=2", PULSES, "1000 Hz; a=0010011", NULL, NULL },
	{ "compress-counts-samples", "compress=1:downsample=2", WIRE_A "#0 0! #8 1! #16",
	  "500 Hz; a=01", NULL, NULL },
	{ "samplerate-overwrite", "samplerate_overwrite=24M", WIRE_A "#0 1!", "24000000 Hz; a=1",
	  NULL, NULL },
	{ "numchannels", "numchannels=3", TWO_SCOPES, "1000 Hz; clk=1; u.clk=1", NULL, NULL },
	{ "signals", "signals=top.u.*", TWO_SCOPES, "1000 Hz; clk=1; d[0]=0; d[1]=1", NULL, NULL },
	{ "signals-by-suffix-and-bit", "signals=d[1],nope", TWO_SCOPES, "1000 Hz; d[1]=1",
	  "'nope' matches no signal", NULL },
	{ "signals-matching-nothing", "signals=nope", TWO_SCOPES, "nothing", NULL,
	  "matches no signal" },
	{ "integers", "integers=analog",
	  MS "$var integer 32 ! i [31:0] $end " END
	     "#0 b101 ! #1 b11111111111111111111111111111110 !",
	  "1000 Hz; i[31:0]=5,-2", NULL, NULL },
	{ "bad-value", "skip=soon", PULSES, "nothing", NULL, "skip='soon'" },
};

static const ImportCase damage[] = {
	{ "empty", NULL, "", "nothing", NULL, "empty" },
	{ "cut-in-the-header", NULL, MS "$var wire 1", "nothing", NULL,
	  "line 2: the file ends before" },
	{ "missing-end", NULL, MS "$var wire 1 ! a\n$var wire 1 \" b $end " END, "nothing", NULL,
	  "line 2: a declaration has no $end" },
	{ "no-values", NULL, WIRE_A, "nothing", NULL, "no values" },
	{ "nothing-to-show", NULL, MS "$var string 0 ! s $end " END "#0 sx !", "nothing", NULL,
	  "no signal" },
	{ "bad-timescale", NULL, "$timescale 1 lightyear $end $var wire 1 ! a $end " END, "nothing",
	  NULL, "line 1: the timescale" },
	{ "too-wide", NULL, MS "$var wire 99999999999 ! a $end " END, "nothing", NULL,
	  "line 2: 'a' is wider than the limit" },
	{ "garbage", NULL, WIRE_A "#0 1! #2 0!\n#3 ?!\n#9", "1000 Hz; a=110", NULL,
	  "line 5: '?!' is neither" },
	{ "bad-vector", NULL, WIRE_A "#0 1! #2\nb12 !", "1000 Hz; a=11", NULL,
	  "line 5: '12' is not a value" },
	{ "backwards", NULL, WIRE_A "#0 1! #3 0!\n#2 1!", "1000 Hz; a=1110", NULL,
	  "line 5: '#2' takes the time backwards" },
	{ "beyond-64-bits", NULL, WIRE_A "#0 1! #18446744073709551616", "1000 Hz; a=1", NULL,
	  "64 bits" },
	{ "cut-after-a-value", NULL, WIRE_A "#0 1! #2 b0", "1000 Hz; a=11", NULL,
	  "line 4: the file is cut short" },
	{ "cut-in-a-code", NULL, MS "$var wire 1 ab a $end " END "#0 1ab #2 0a", "1000 Hz; a=11",
	  NULL, "seems to be cut short" },
	{ "cut-in-a-comment", NULL, WIRE_A "#0 1! #2\n$comment x\n\n", "1000 Hz; a=11", NULL,
	  "line 5: the file ends before the $end" },
};

static void test_pulseview_gets_the_most_useful(void)
{
	static const char text[] = MS "$scope module t $end $var parameter 2 p p $end $var wire 8 "
				      "w wide $end $var wire 2 v v $end "
				      "$scope module u $end $var wire 1 ! alias $end $var wire 1 i "
				      "inner $end $upscope $end "
				      "$var wire 1 ! clk $end " END "#0 1! b11111111 w";
	ClientLimits limits = { .logic_channels = 6, .sample_bytes = 1000, .keeps_samples = true };
	g_autoptr(Capture) capture = capture_import(
		&(ImportSetup){ .format = &vcd_input, .limits = &limits }, text, strlen(text));

	assert_describes_as(capture,
	                    "1000 Hz; wide[0]=1; wide[1]=1; v[0]=0; v[1]=0; inner=0; clk=1");
	assert_contains(capture->said->str, "signals=");
	g_assert_cmpuint(capture->plan->groups->len, ==, 2);
}

static void assert_refused(const char *start, const char *repeated, size_t count, const char *cause)
{
	g_autoptr(GString) text = g_string_new(start);

	while (count--)
		g_string_append(text, repeated);
	g_string_append(text, END "#0\n");

	g_autoptr(Capture) capture =
		capture_import(&(ImportSetup){ .format = &vcd_input }, text->str, text->len);

	assert_contains(capture->error ? capture->error->message : NULL, cause);
}

static void test_limits(void)
{
	assert_refused(MS, "$scope module m $end\n", 1025, "line 1026: scopes are nested deeper");
	assert_refused(MS, "$var wire 1000000 ! v $end\n", 2, "2000000 channels");
	assert_refused(WIRE_A "#0\nb", "01", 1 << 20, "line 5: a word is longer");
	assert_refused("", "not a dump\n", 10000, "not a VCD file");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	add_import_cases("/vcd/syntax", &vcd_input, syntax, G_N_ELEMENTS(syntax));
	add_import_cases("/vcd/writer-faults", &vcd_input, writer_faults,
	                 G_N_ELEMENTS(writer_faults));
	add_import_cases("/vcd/names", &vcd_input, names, G_N_ELEMENTS(names));
	add_import_cases("/vcd/times", &vcd_input, times, G_N_ELEMENTS(times));
	add_import_cases("/vcd/options", &vcd_input, options, G_N_ELEMENTS(options));
	add_import_cases("/vcd/damage", &vcd_input, damage, G_N_ELEMENTS(damage));
	g_test_add_func("/vcd/pulseview-gets-the-most-useful", test_pulseview_gets_the_most_useful);
	g_test_add_func("/vcd/limits", test_limits);
	return g_test_run();
}
