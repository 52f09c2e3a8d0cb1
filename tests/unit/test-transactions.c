/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where rows begin and end in the rarer cases, and what a trigger pattern may say. */
#include "bus-case.h"
#include "output/tables/row-order.h"

/* A bit has 10 samples, and a frame 100. */
#define UART "uart rx=0 baudrate=100000"

enum { BIT_SAMPLES = 10, SPLITS = 20, RECORD_BYTES = 8192 };

static void send_word(Wave *wave, unsigned word, unsigned width)
{
	hold_wire(wave, WIRE_RX, false, BIT_SAMPLES);
	for (unsigned place = 0; place < width; place++)
		hold_wire(wave, WIRE_RX, word >> place & 1, BIT_SAMPLES);
	hold_wire(wave, WIRE_RX, true, BIT_SAMPLES);
}

/* From sample 100 on. A bar is a pause. */
static Wave serial_wave(const char *text)
{
	Wave wave = wave_new(1);

	wave_wait(&wave, 100);
	for (; *text; text++)
		if (*text == '|')
			wave_wait(&wave, 1000);
		else
			send_word(&wave, (uint8_t)*text, 8);
	return wave;
}

static void send_clocks(Wave *wave, unsigned count)
{
	while (count--) {
		hold_wire(wave, WIRE_CLK, false, 1);
		hold_wire(wave, WIRE_CLK, true, 1);
	}
}

static void assert_rows(const Wave *wave, const char *bus, const char *wanted)
{
	for (guint32 seed = 0; seed < SPLITS; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		g_autofree char *got = transactions_of(wave, bus, random);

		g_assert_cmpstr(got, ==, wanted);
	}
}

static void assert_firings(const Wave *wave, const char *pattern, const char *wanted)
{
	for (guint32 seed = 0; seed < SPLITS; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		g_autofree char *got = firings_of(wave, pattern, NULL, random);

		g_assert_cmpstr(got, ==, wanted);
	}
}

static void test_lines_of_text(void)
{
	static const char *const cases[][2] = {
		{ "ab\ncd", "100-400 rx data=61620A text\n400-600 rx data=6364 text\n" },
		{ "\n\na",
		  "100-200 rx data=0A text\n200-300 rx data=0A text\n300-400 rx data=61 text\n" },
		{ "\xc3\xa4\n\x01", "100-400 rx data=C3A40A text\n400-500 rx data=01\n" },
		{ "\n\x03\n\x01", "100-500 rx data=0A030A01\n" },
		{ "\001ab\ncd", "100-700 rx data=0161620A6364\n" },
		{ "\377aaaaaaaaaaaaaaa\nb",
		  "100-1800 rx data=FF6161616161616161616161616161610A\n1800-1900 rx data=62 "
		  "text\n" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_auto(Wave) wave = serial_wave(cases[i][0]);

		assert_rows(&wave, UART, cases[i][1]);
	}
}

static void test_packet_options(void)
{
	g_auto(Wave) wave = serial_wave("\1\2\3");

	assert_rows(&wave, UART " rx_packet_delim=1", "100-200 rx data=01\n200-400 rx data=0203\n");
	assert_rows(&wave, UART " rx_packet_len=2", "100-300 rx data=0102\n300-400 rx data=03\n");
}

static void test_breaks(void)
{
	g_auto(Wave) wave = serial_wave("");

	hold_wire(&wave, WIRE_RX, false, 900);
	hold_wire(&wave, WIRE_RX, true, 20);
	send_word(&wave, 0x55, 8);
	wave_wait(&wave, 880);
	hold_wire(&wave, WIRE_RX, false, BUS_CASE_RATE);
	hold_wire(&wave, WIRE_RX, true, 1000);
	assert_rows(&wave, UART,
	            "100-1120 rx data=0055 framing break\n2000-2100 rx data=00 framing break\n");
	assert_firings(&wave, UART " when error=break", "1000 102099 ");
}

static void test_wide_words(void)
{
	g_auto(Wave) wave = serial_wave("");

	send_word(&wave, 0x101, 9);
	send_word(&wave, 0x001, 9);
	assert_rows(&wave, UART " data_bits=9", "100-320 rx data=01010001\n");
	assert_firings(&wave, UART " data_bits=9 when data=001", "315 ");
	assert_firings(&wave, UART " data_bits=9 when data=1??001", "315 ");
	assert_firings(&wave, UART " data_bits=9 when data=0x101, 0x1", "315 ");
	assert_firings(&wave, UART " data_bits=9 when data=100", "");
}

static void test_spi_without_select(void)
{
	g_auto(Wave) wave = wave_new(1 << WIRE_MOSI);

	send_clocks(&wave, 8);
	wave_wait(&wave, 62);
	send_clocks(&wave, 8);
	wave_wait(&wave, 63);
	send_clocks(&wave, 11);
	wave_wait(&wave, 1000);
	send_clocks(&wave, 5);
	wave_wait(&wave, 1000);
	assert_rows(&wave, "spi clk=0 mosi=2",
	            "1-95 transfer mosi=FFFF\n158-174 transfer mosi=FF partial\n174-1190 transfer "
	            "mosi=FF\n");
	assert_firings(&wave, "spi clk=0 mosi=2 when error", "242 ");
}

static void test_a_long_transaction(void)
{
	g_auto(Wave) wave = wave_new(0);
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autofree char *zeros = g_strnfill(2 * (size_t)RECORD_BYTES, '0');
	g_autofree char *wanted = g_strdup_printf(
		"0-131073 transfer mosi=%s\n131073-131094 transfer mosi=FF partial continued\n",
		zeros);

	send_clocks(&wave, 8 * RECORD_BYTES);
	hold_wire(&wave, WIRE_MOSI, true, 0);
	send_clocks(&wave, 11);

	g_autofree char *rows = transactions_of(&wave, "spi clk=0 mosi=2 cs=3", random);
	g_autofree char *across =
		firings_of(&wave, "spi clk=0 mosi=2 cs=3 when mosi=00FF", NULL, random);
	g_autofree char *once =
		firings_of(&wave, "spi clk=0 mosi=2 cs=3 when mosi=??", NULL, random);

	g_assert_cmpstr(rows, ==, wanted);
	g_assert_cmpstr(across, ==, "131087 ");
	g_assert_cmpstr(once, ==, "15 ");
}

static void test_cut_off_and_broken_frames(void)
{
	const char *can = "can can_rx=0 nominal_bitrate=10000 sample_point=50";
	g_auto(Wave) wave = wave_new(1);
	Sent sent = { .type = "data", .number = 0x555, .bytes = { 0x55, 0x55 }, .size = 2 };

	wave_wait(&wave, 100);
	draw_can(&wave, &sent, 100);
	wave_cut(&wave, 3100);
	assert_rows(&wave, can, "100-3100 data id=1365 data=55 partial\n");
	hold_wire(&wave, WIRE_CAN, false, 600);
	hold_wire(&wave, WIRE_CAN, true, 2000);
	assert_rows(&wave, can, "100-3700 error id=1365 data=55 stuff\n");
}

static void test_spellings(void)
{
	static const char *const patterns[] = {
		UART " when text=\"a: b\"",
		UART " when text='a\\x3A b'",
		UART " when text=a:\\ b type=RX",
		UART " when data=613A2062",
		UART " when data=61 3a ?? 6? and type=rx",
		UART " when data=\"0x61, 0x3A, 0x20, 0x62\"",
		"uart, rx= 0, baudrate==100000 when type=rx, text= ' b', data=61, 3a",
		"  UART  RX = 0  Baudrate=1e5  WHEN  Text = \" b\" text=a",
	};
	g_auto(Wave) wave = serial_wave("A: b|a: b");

	for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
		assert_firings(&wave, patterns[i], "1895 ");
}

static void test_only_text_goes_on_across_a_pause(void)
{
	g_auto(Wave) wave = serial_wave("pan|ic panic|ok\n> ");

	assert_firings(&wave, UART " when text=panic", "1595 ");
	assert_firings(&wave, UART " when data=70616E6963", "2195 ");
	assert_firings(&wave, UART " when text=k\\n>", "3595 ");
}

static void test_refusals(void)
{
	static const char *const cases[][2] = {
		{ "uart rx=0", "'when'" },
		{ "uart:rx=0 when error", "'uart:rx' is none of the protocols" },
		{ "when error", "'when' is none of the protocols" },
		{ "uart when error", "needs rx=CHANNEL" },
		{ "uart rx=9 when error", "no channel '9'" },
		{ "uart rx=0 baud=1 when error", "'baud' is no setting" },
		{ "uart rx=0 baudrate=fast when error", "'fast' is no whole number" },
		{ "uart rx=0 baudrate=2000000 when error", "bits a second" },
		{ "uart rx=0 parity=E when error", "none, odd, even" },
		{ "uart rx=0 when txet=a", "'txet' is no condition" },
		{ "uart rx=0 when text=a b", "needs quotes" },
		{ "uart rx=0 when text= error", "'text' needs a value" },
		{ "uart rx=0 when text=\"a", "no closing quote" },
		{ "uart rx=0 when text=\\x4", "backslash" },
		{ "uart rx=0 when data=123", "2 hex digits" },
		{ "uart rx=0 when data=0xZZ", "is not hex" },
		{ "uart rx=0 when type=tx", "without tx=CHANNEL" },
		{ "uart rx=0 data_bits=9 when text=a", "no text" },
		{ "spi clk=0 mosi=1 when miso=00", "without miso=CHANNEL" },
		{ "spi clk=0 when error", "mosi=CHANNEL" },
		{ "i2c scl=2 when error", "needs sda=CHANNEL" },
		{ "i2c scl=0 sda=1 when address=0xA0", "direction bit" },
		{ "i2c scl=0 sda=1 when address=1 address=2", "only one" },
		{ "i2c scl=0 sda=1 when error=crc", "'crc' is not one of" },
		{ "i2c scl=0 sda=1 when address=3C", "in hex after 0x" },
		{ "uart rx=0 when text==a", "second =" },
		{ "uart rx=0 when text=a, error", "comma" },
		{ "uart rx=0 data_bits=7 when data=80", "words of 7 bits" },
		{ "uart rx=0 data_bits=7 when text=\\xe4", "words of 7 bits" },
		{ "uart rx=0 data_bits=9 when data=1FF200", "words of 9 bits" },
		{ "can can_rx=0 when length=8", "type=remote" },
		{ "can can_rx=0 when extended=no id=0x800", "always extended" },
		{ "can can_rx=0 when data=01 fd", "a byte or a condition" },
	};
	g_auto(Wave) wave = serial_wave("");
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *said = firings_of(&wave, cases[i][0], NULL, random);

		if (!strstr(said, cases[i][1]))
			g_test_fail_printf("%s: %s", cases[i][0], said);
	}
}

static void note_start(void *starts, G_GNUC_UNUSED size_t lane, const Transaction *row)
{
	g_string_append_c(starts, (char)('0' + row->start));
}

static void test_order_of_rows(void)
{
	g_autoptr(GString) starts = g_string_new(NULL);
	g_autofree char *long_text = g_strnfill(1 << 20, 'a');
	RowOrder *order = row_order_new(2, note_start, starts);

	row_order_add(order, 0, &(Transaction){ .start = 2 }, 10);
	row_order_add(order, 0, &(Transaction){ .start = 4 }, 20);
	row_order_release(order, 0);
	g_assert_cmpstr(starts->str, ==, "");
	row_order_add(order, 1, &(Transaction){ .start = 1 }, 30);
	row_order_promise(order, 1, 3);
	row_order_release(order, 19);
	g_assert_cmpstr(starts->str, ==, "12");
	row_order_release(order, 20);
	g_assert_cmpstr(starts->str, ==, "124");
	for (int i = 0; i < 20; i++)
		row_order_add(order, 0,
		              &(Transaction){ .start = 5, .text = long_text, .text_size = 1 << 20 },
		              40);
	row_order_release(order, 0);
	g_assert_cmpstr(starts->str, ==, "12455555");
	row_order_free(order);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/transactions/lines-of-text", test_lines_of_text);
	g_test_add_func("/transactions/packet-options", test_packet_options);
	g_test_add_func("/transactions/breaks", test_breaks);
	g_test_add_func("/transactions/wide-words", test_wide_words);
	g_test_add_func("/transactions/spi-without-select", test_spi_without_select);
	g_test_add_func("/transactions/a-long-transaction", test_a_long_transaction);
	g_test_add_func("/transactions/cut-off-and-broken-frames", test_cut_off_and_broken_frames);
	g_test_add_func("/transactions/order-of-rows", test_order_of_rows);
	g_test_add_func("/content-trigger/spellings", test_spellings);
	g_test_add_func("/content-trigger/only-text-goes-on-across-a-pause",
	                test_only_text_goes_on_across_a_pause);
	g_test_add_func("/content-trigger/refusals", test_refusals);
	return g_test_run();
}
