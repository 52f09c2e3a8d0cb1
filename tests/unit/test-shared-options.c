/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The options that every input has, and those of a simulation's dump. */
#include "import-case.h"
#include "input/csv/csv-input.h"
#include "input/vcd/vcd-input.h"

#define HEAD "$timescale 1 ms $end\n"
#define BODY "$enddefinitions $end\n"
#define REALS HEAD "$var real 64 a sig $end $var wire 1 ! w $end $var real 64 b rail $end " BODY
#define SWING REALS "#0 r0 a r3.3 b 1!\n#2 r3.3 a\n#4 r0.1 a 0!\n#6 r3.2 a r3.31 b\n#8\n"
#define BUS HEAD "$var wire 1 ! sda $end $var wire 3 \" bus $end " BODY
#define TIMED "time,a\n0,0\n0.001,1\n0.002,1\n0.003,0\n0.004,1\n0.005,0\n"
#define CHANGES "time,a\n1,0\n1.2,1\n1.5,0\n1.6,1\n"

static const ImportCase vcd_cases[] = {
	{ "threshold-for-all", "threshold=1.65", SWING,
	  "1000 Hz; sig=00110011; w=11110000; rail=11111111", "'rail'", NULL },
	{ "threshold-for-one", "threshold=sig=1650mV", SWING,
	  "1000 Hz; sig=00110011; w=11110000; rail=3.3,3.3,3.3,3.3,3.3,3.3,3.31,3.31", NULL, NULL },
	{ "threshold-auto", "threshold=auto", SWING,
	  "1000 Hz; sig=00110011; w=11110000; rail=3.3,3.3,3.3,3.3,3.3,3.3,3.31,3.31", "'sig'",
	  NULL },
	{ "threshold-for-no-channel", "threshold=CH9=1", SWING, "nothing", NULL, "'CH9'" },
	{ "threshold-in-a-window", "threshold=1.65:signals=sig:skip=3:stop=7", SWING,
	  "1000 Hz; sig=1001", NULL, NULL },
	{ "hysteresis", "threshold=1:hysteresis=1:signals=sig",
	  REALS "#0 r0 a #1 r1.2 a #2 r2 a #3 r0.8 a #4 r0 a #5", "1000 Hz; sig=00110", NULL,
	  NULL },
	{ "floating-is-low", "z_level=low", BUS "#0 z! b1 \" #1 0! #2 z! #3",
	  "1000 Hz; sda=000; bus[0]=111; bus[1]=000; bus[2]=000",
	  "read as low: 'sda'. If they have pull-ups, as on I2C, use z_level=high", NULL },
	{ "wires-that-float-again-come-first", "z_level=low",
	  BUS "#0 bz \" z! #1 0! b0 \" #2 z! #3",
	  "1000 Hz; sda=000; bus[0]=000; bus[1]=000; bus[2]=000", "'sda' and 'bus'", NULL },
	{ "floating-pulled-up", "z_level=high", BUS "#0 z! bz \" #1 0! bz0 \" #2 Z! b0z \" #3",
	  "1000 Hz; sda=101; bus[0]=101; bus[1]=110; bus[2]=110", NULL, NULL },
	{ "unknown-stays-low", "z_level=HIGH", BUS "#0 x! bxz \" #1",
	  "1000 Hz; sda=0; bus[0]=1; bus[1]=0; bus[2]=0", "read as low", NULL },
	{ "floating-port", "z_level=high",
	  HEAD "$var port 1 <0 p $end " BODY "#0 pZ 0 0 <0 #1 pD 6 0 <0 #2 pT 0 0 <0 #3",
	  "1000 Hz; p=101", NULL, NULL },
	{ "real-parameter", NULL, HEAD "$var parameter 0 p PERIOD $end " BODY "#0 r12.5 p #2",
	  "1000 Hz; PERIOD=12.5,12.5", NULL, NULL },
};

static const ImportCase csv_cases[] = {
	{ "window-in-samples", "skip=1:stop=4", TIMED, "1000 Hz; a=110", NULL, NULL },
	{ "window-in-time", "skip=2ms:stop=0,005s", TIMED, "1000 Hz; a=101", NULL, NULL },
	{ "downsampled-window", "skip=2:downsample=2", TIMED, "500 Hz; a=00", "downsample", NULL },
	{ "window-of-changes", "samplerate=10:skip=100ms:stop=600ms", CHANGES, "10 Hz; a=01110",
	  NULL, NULL },
	{ "samples-of-changes", "samplerate=10:skip=1:stop=6", CHANGES, "10 Hz; a=01110", NULL,
	  NULL },
	{ "damage-after-the-window", "samplerate=1k:stop=2:column_formats=l", "0\n1\n0\n1\n7\n",
	  "1000 Hz; 0=01", NULL, NULL },
	{ "skip-past-the-end", "skip=6", TIMED, "nothing", NULL, "after the file's end" },
	{ "time-without-a-rate", "skip=1ms", "a,b\n0,1\n1,0\n", "nothing", "no sample rate",
	  "must be numbers of samples" },
};

/* Past the first few, floating wires take the fast path. */
static void test_floating_in_a_long_dump(const void *level)
{
	g_autoptr(GString) text = g_string_new(BUS);
	g_autofree char *options = g_strconcat("z_level=", level, NULL);

	for (int time = 0; time < 300; time++)
		g_string_append_printf(text, "#%d\n%c!\n", time, "01z"[time % 3]);

	g_autoptr(Capture) capture = capture_import(
		&(ImportSetup){ .format = &vcd_input, .options = options }, text->str, text->len);

	g_assert_cmpuint(capture_samples(capture), ==, 300);
	for (size_t time = 0; time < 300; time++)
		g_assert_cmpint(capture_level(capture, time, 0), ==,
		                time % 3 == 2 ? g_str_equal(level, "high") : (int)(time % 3));
}

static void test_utf16_in_pieces(void)
{
	static const char utf16[] = "\xff\xfe"
				    "a\0\n\0"
				    "1\0\n\0";
	g_autoptr(Capture) capture = capture_import(
		&(ImportSetup){ .format = &csv_input, .chunk = 3 }, utf16, sizeof(utf16) - 1);

	assert_describes_as(capture, "0 Hz; a=1");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	add_import_cases("/options/vcd", &vcd_input, vcd_cases, G_N_ELEMENTS(vcd_cases));
	add_import_cases("/options/csv", &csv_input, csv_cases, G_N_ELEMENTS(csv_cases));
	g_test_add_data_func("/options/floating/low", "low", test_floating_in_a_long_dump);
	g_test_add_data_func("/options/floating/high", "high", test_floating_in_a_long_dump);
	g_test_add_func("/source/utf16", test_utf16_in_pieces);
	return g_test_run();
}
