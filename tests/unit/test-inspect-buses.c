/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Generated buses are found with their settings, and nothing else is taken for one. */
#include "output/inspect/report/glitches.h"
#include "probe-signals.h"

static SignalDrawer *const buses[] = { probe_uart, probe_spi, probe_i2c, probe_can };
static SignalDrawer *const bystanders[] = { probe_idle_line, probe_clock, probe_noise, probe_pwm };
static SignalDrawer *const lookalikes[] = { probe_clock,       probe_noise,      probe_pwm,
	                                    probe_pulse_code,  probe_manchester, probe_one_wire,
	                                    probe_usb,         probe_carrier,    probe_i2s,
	                                    probe_ps2,         probe_mdio,       probe_quadrature,
	                                    probe_parallel_bus };

/* `-m thorough` tries more seeds. */
static guint32 seeds(guint32 usual)
{
	return g_test_thorough() ? 5 * usual : usual;
}

static void add_bystanders(ProbeCase *probe)
{
	for (unsigned count = random_below(probe->random, 4); count--;)
		bystanders[random_below(probe->random, G_N_ELEMENTS(bystanders))](probe, 0);
}

static void test_one_bus(void)
{
	for (guint32 seed = 0; seed < seeds(120); seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);

		buses[seed % G_N_ELEMENTS(buses)](probe, 0);
		add_bystanders(probe);
		probe_case_check(probe);
	}
}

static void test_all_buses_at_once(void)
{
	for (guint32 seed = 0; seed < seeds(12); seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);

		for (size_t i = 0; i < G_N_ELEMENTS(buses); i++)
			buses[i](probe, g_rand_double(probe->random) * 1e5);
		add_bystanders(probe);
		probe_case_check(probe);
	}
}

static void test_lookalikes(void)
{
	for (guint32 seed = 0; seed < seeds(156); seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);

		lookalikes[seed % G_N_ELEMENTS(lookalikes)](probe, 0);
		probe_case_check(probe);
	}
}

static void check_no_bus(SignalDrawer *draw)
{
	for (guint32 seed = 0; seed < seeds(40); seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);

		draw(probe, 0);
		probe_case_check(probe);
	}
}

static void test_held_ps2_is_no_spi(void)
{
	check_no_bus(probe_held_ps2);
}

static void test_swd_is_no_spi(void)
{
	check_no_bus(probe_swd);
}

static void test_rc6_is_no_uart(void)
{
	check_no_bus(probe_rc6);
}

/* Draws on some of the lines of a bus, during its delay. Waves are merged by OR. */
static void add_early_pulses(ProbeCase *probe, uint64_t line, int count, double longest)
{
	Wave wave = wave_new(0);

	for (int i = 0; i < 2 * count; i++)
		wave_hold(&wave, line, i % 2 == 0, 1 + g_rand_double(probe->random) * longest);
	probe_case_add_wave(probe, wave);
}

static void test_bus_that_speaks_late(void)
{
	for (guint32 seed = 0; seed < 8; seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);

		add_early_pulses(probe, probe_case_add_line(probe, "busy"), 100000, 100);
		buses[seed % G_N_ELEMENTS(buses)](probe, 6e6);
		probe_case_check(probe);
	}
}

static void check_only_bus(ProbeCase *probe, Wave wave, const char *wanted)
{
	probe_case_add_wave(probe, wave);
	g_ptr_array_add(probe->wanted, g_strdup(wanted));
	probe_case_check(probe);
}

/* Bytes in mode 0, all of them in one selection. */
static void draw_transfer(Wave *wave, GRand *random, uint64_t select, int bytes, double half_period)
{
	enum { CLOCK = 1, MOSI = 2 };

	wave_hold(wave, select, false, 10);
	for (int i = 0; i < 8 * bytes; i++) {
		wave_hold(wave, MOSI, g_rand_boolean(random), half_period);
		wave_hold(wave, CLOCK, true, half_period);
		wave_set(wave, CLOCK, false);
	}
	wave_wait(wave, 10);
	wave_hold(wave, select, true, 100);
}

static void test_second_chip_in_the_middle_of_a_busy_clock(void)
{
	g_autoptr(ProbeCase) probe = probe_case_new(1);

	probe_case_add_line(probe, "clk");
	probe_case_add_line(probe, "mosi");

	uint64_t usual = probe_case_add_line(probe, "cs"), rare = probe_case_add_line(probe, "cs");
	Wave wave = wave_new(usual | rare);

	wave_wait(&wave, 100);
	for (int i = 0; i < 3000; i++)
		draw_transfer(&wave, probe->random, i >= 2500 && i < 2504 ? rare : usual, 4, 5);
	probe_case_add_wave(probe, wave);
	g_ptr_array_add(probe->wanted, g_strdup("spi:clk=clk0:mosi=mosi1:cs=cs2"));
	g_ptr_array_add(probe->wanted, g_strdup("spi:clk=clk0:mosi=mosi1:cs=cs3"));
	probe_case_check(probe);
}

/* As that of a memory card does. */
static void test_clock_that_speeds_up(void)
{
	g_autoptr(ProbeCase) probe = probe_case_new(1);

	probe_case_add_line(probe, "clk");
	probe_case_add_line(probe, "mosi");

	uint64_t select = probe_case_add_line(probe, "cs");
	Wave wave = wave_new(select);

	wave_wait(&wave, 100);
	for (int i = 0; i < 100; i++)
		draw_transfer(&wave, probe->random, select, 8, i < 10 ? 125 : 4);
	check_only_bus(probe, wave, "spi:clk=clk0:mosi=mosi1:cs=cs2");
}

/* The fast chip's pulses are no glitches either. */
static void test_chips_of_two_speeds(void)
{
	for (guint32 seed = 0; seed < seeds(20); seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);
		double fast = random_between(probe->random, 2, 8),
		       slow = fast * random_between(probe->random, 2, 40);
		int slow_bytes = 1 + (int)random_below(probe->random, 8);

		probe_case_add_line(probe, "clk");
		probe_case_add_line(probe, "mosi");

		uint64_t one = probe_case_add_line(probe, "cs"),
			 other = probe_case_add_line(probe, "cs");
		Wave wave = wave_new(one | other);

		wave_wait(&wave, 100);
		for (int i = 0; i < 20; i++) {
			draw_transfer(&wave, probe->random, one, slow_bytes, slow);
			draw_transfer(&wave, probe->random, other, 9 - slow_bytes, fast);
		}
		probe_case_add_wave(probe, wave);
		g_ptr_array_add(probe->wanted, g_strdup("spi:clk=clk0:mosi=mosi1:cs=cs2"));
		g_ptr_array_add(probe->wanted, g_strdup("spi:clk=clk0:mosi=mosi1:cs=cs3"));
		probe_case_check(probe);

		g_autoptr(Survey) survey = probe_case_survey(probe);
		g_auto(Identification) identification = identify(survey, 0);
		g_autoptr(GArray) glitches = find_glitches(survey, identification.findings);

		g_assert_cmpuint(glitches->len, ==, 0);
	}
}

enum { SCL = 1, SDA = 2 };

/* From the start condition to the stop, with all bytes acknowledged. */
static void draw_message(Wave *wave, GRand *random, unsigned address, int bytes, double quarter)
{
	wave_hold(wave, SDA, false, quarter);
	for (int i = 0; i < 9 * (1 + bytes); i++) {
		wave_hold(wave, SCL, false, quarter);
		wave_hold(wave, SDA,
		          i < 9 ? address << 2 >> (8 - i) & 1 : i % 9 < 8 && g_rand_boolean(random),
		          quarter);
		wave_hold(wave, SCL, true, 2 * quarter);
	}
	wave_hold(wave, SCL, false, 2 * quarter);
	wave_hold(wave, SCL, true, quarter);
	wave_hold(wave, SDA, true, 20 * quarter);
}

static void check_i2c(ProbeCase *probe, Wave wave)
{
	probe_case_add_line(probe, "line");
	probe_case_add_line(probe, "line");
	check_only_bus(probe, wave, "i2c:scl=line0:sda=line1");
}

static void test_i2c_of_two_speeds(void)
{
	for (guint32 seed = 0; seed < seeds(10); seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);
		double ratio = random_between(probe->random, 1.5, 10);
		Wave wave = wave_new(SCL | SDA);

		wave_wait(&wave, 1000);
		for (int i = 0; i < 20; i++)
			draw_message(&wave, probe->random, 0x50, 3, i % 2 ? 10 : 10 * ratio);
		check_i2c(probe, wave);
	}
}

static void test_i2c_with_address_zero_only(void)
{
	for (guint32 seed = 0; seed < seeds(10); seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);
		Wave wave = wave_new(SCL | SDA);

		wave_wait(&wave, 1000);
		for (guint32 i = 0; i < 2 + seed; i++)
			draw_message(&wave, probe->random, 0, i % 2 ? 3 : 1, 10);
		check_i2c(probe, wave);
	}
}

/* The capture begins just before the start condition, and ends before the stop. */
static void test_i2c_that_never_rests(void)
{
	g_autoptr(ProbeCase) probe = probe_case_new(1);
	Wave wave = wave_new(SDA);

	wave_wait(&wave, 20);
	wave_hold(&wave, SCL, true, 10);
	draw_message(&wave, probe->random, 0x50, 100, 10);
	wave_cut(&wave, wave.length / 2);
	check_i2c(probe, wave);
}

typedef struct {
	double bit, stop_bits;
	unsigned bits;
	bool is_inverted;
} Framing;

static void draw_frame(Wave *wave, const Framing *framing, unsigned word)
{
	for (unsigned i = 0; i <= framing->bits; i++)
		wave_hold(wave, 1, (word << 1 >> i & 1) != framing->is_inverted, framing->bit);
	wave_hold(wave, 1, !framing->is_inverted, framing->stop_bits * framing->bit);
}

static void draw_uart_bytes(Wave *wave, GRand *random, double bit, int count)
{
	for (int i = 0; i < 10 * count; i++)
		wave_hold(wave, 1, i % 10 == 9 || (i % 10 && g_rand_boolean(random)), bit);
	wave_wait(wave, 20 * bit);
}

static void test_line_that_floats_at_first(void)
{
	g_autoptr(ProbeCase) probe = probe_case_new(1);
	Wave wave = wave_new(0);

	wave_add_noise(&wave, probe->random, probe_case_add_line(probe, "rx"), 100000, 5000);
	wave_hold(&wave, 1, true, 1e5);
	draw_uart_bytes(&wave, probe->random, PROBE_RATE / 115200.0, 1000);
	check_only_bus(probe, wave, "uart:rx=rx0:baudrate=115200");
}

static void test_dmx_with_lamps_off_or_fully_on(void)
{
	for (guint32 seed = 0; seed < 6; seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);
		double bit = PROBE_RATE / 250000.0;
		bool rest = seed % 2;
		uint64_t line = probe_case_add_line(probe, "rx");
		Wave wave = wave_new(rest ? line : 0);

		wave_wait(&wave, 30 * bit);
		for (int slot = 0; slot < 3 * 513; slot++) {
			bool is_on = slot % 513 && random_below(probe->random, 2) < seed / 2;

			if (slot % 513 == 0) {
				wave_hold(&wave, line, !rest, 25 * bit);
				wave_hold(&wave, line, rest, 3 * bit);
			}
			wave_hold(&wave, line, !rest, bit);
			wave_hold(&wave, line, is_on == rest, 8 * bit);
			wave_hold(&wave, line, rest, 2 * bit);
		}
		probe_case_add_wave(probe, wave);
		g_ptr_array_add(probe->wanted, g_strconcat("uart:rx=rx0:baudrate=250000",
		                                           rest ? "" : ":invert_rx=yes", NULL));
		probe_case_check(probe);
	}
}

/* Text has many short pulses too, but is no Manchester code. */
static void test_short_text_at_an_odd_rate(void)
{
	g_autoptr(ProbeCase) probe = probe_case_new(1);
	Framing framing = { PROBE_RATE / 50000.0, 1, 8, false };
	Wave wave = wave_new(probe_case_add_line(probe, "rx"));

	wave_wait(&wave, 50 * framing.bit);
	for (const char *letter = "temperature: 23.5 C\n"; *letter; letter++)
		draw_frame(&wave, &framing, (unsigned char)*letter);
	check_only_bus(probe, wave, "uart:rx=rx0:baudrate=50000");
}

/* Leaves out the first samples. */
static Wave wave_from(Wave whole, double start)
{
	Wave rest = wave_new(0);
	uint64_t skipped = (uint64_t)start;

	for (guint i = 0; i < whole.runs->len; i++) {
		NarrowRun run = g_array_index(whole.runs, NarrowRun, i);

		rest.levels = run.levels;
		wave_wait(&rest, (double)(run.length - MIN(run.length, skipped)));
		skipped -= MIN(run.length, skipped);
	}
	wave_clear(&whole);
	return rest;
}

static void check_uart(ProbeCase *probe, Wave wave, const Framing *framing, const char *options)
{
	probe_case_add_line(probe, "rx");
	probe_case_add_wave(probe, wave);
	g_ptr_array_add(probe->wanted,
	                g_strdup_printf("uart:rx=rx0:baudrate=%.0f%s%s", PROBE_RATE / framing->bit,
	                                options, framing->is_inverted ? ":invert_rx=yes" : ""));
	probe_case_check(probe);
}

/* Without pauses, it has good frames in both polarities. */
static void test_text_that_begins_within_a_frame(void)
{
	static const char *const texts[] = { "Hello World!\r\n",
		                             "$GPGSV,4,2,14,11,34,303,46*74\r\n",
		                             "the quick brown fox jumps over the lazy dog\n" };

	for (guint32 seed = 0; seed < seeds(60); seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);
		const char *text = texts[seed % G_N_ELEMENTS(texts)];
		Framing framing = { PROBE_RATE / 115200.0, 1, 8, seed % 2 };
		Wave wave = wave_new(0);

		for (size_t i = 0; i < 80; i++)
			draw_frame(&wave, &framing, (unsigned char)text[i % strlen(text)]);
		wave_wait(&wave, g_rand_boolean(probe->random) ? 100 * framing.bit : 0);
		check_uart(probe, wave_from(wave, g_rand_double(probe->random) * 300 * framing.bit),
		           &framing, "");
	}
}

static void test_dmx_that_begins_within_a_packet(void)
{
	static const unsigned levels[] = { 1, 85, 170 };

	for (guint32 seed = 0; seed < seeds(24); seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);
		Framing framing = { PROBE_RATE / 250000.0, seed % 8 < 4 ? 2 : 2.3, 8, false };
		Wave wave = wave_new(0);

		for (unsigned slot = 1; slot < 2 * 513; slot++) {
			if (slot == 513) {
				wave_hold(&wave, 1, false, 25 * framing.bit);
				wave_hold(&wave, 1, true, 3 * framing.bit);
			}
			draw_frame(&wave, &framing,
			           slot == 513    ? 0
			           : seed % 4 < 3 ? levels[seed % 4]
			                          : slot % 256);
		}
		check_uart(probe,
		           wave_from(wave, g_rand_double(probe->random) * 4000 * framing.bit),
		           &framing, "");
	}
}

/* As in Modbus: small numbers and a checksum. Out of step, those give frames without an error. */
static void test_parity_that_begins_within_a_frame(void)
{
	for (guint32 seed = 0; seed < seeds(100); seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);
		Framing framing = { PROBE_RATE / 19200.0, 1, 9, false };
		Wave wave = wave_new(0);

		for (int i = 1; i <= 64; i++) {
			unsigned byte = random_below(probe->random, (i - 1) % 8 < 6 ? 4 : 256);

			draw_frame(&wave, &framing, byte | (unsigned)__builtin_parity(byte) << 8);
			wave_wait(&wave, i % 8 ? 0 : 50 * framing.bit);
		}
		check_uart(probe, wave_from(wave, g_rand_double(probe->random) * 66 * framing.bit),
		           &framing, ":parity=even");
	}
}

static void test_few_characters_of_seven_bits(void)
{
	static const char *const texts[] = { "DC  0.000   V\r", "OH  O.L MOhm \r" };

	for (guint32 seed = 0; seed < 4; seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);
		Framing framing = { PROBE_RATE / 9600.0, seed < 2 ? 1 : 2, 7, false };
		Wave wave = wave_new(1);

		for (int i = 0; i < 5; i++) {
			wave_wait(&wave, 100 * framing.bit);
			for (const char *letter = texts[seed % 2]; *letter; letter++)
				draw_frame(&wave, &framing, (unsigned char)*letter);
		}
		check_uart(probe, wave, &framing, ":data_bits=7");
	}
}

/* Its selections of one to nine bytes are all whole numbers of bits at 115200 baud. */
static void test_select_line_is_no_uart(void)
{
	enum { CLOCK = 2 };
	g_autoptr(ProbeCase) probe = probe_case_new(1);
	double half_period = PROBE_RATE / 115200.0 / 18;
	Wave wave = wave_new(probe_case_add_line(probe, "cs"));

	probe_case_add_line(probe, "clk");
	wave_wait(&wave, 1e5);
	for (int i = 0; i < 1000; i++) {
		bool is_idle = i % 10 == 9 || (i % 10 && g_rand_boolean(probe->random));

		wave_hold(&wave, 1, is_idle, half_period);
		for (int edge = 0; edge < 17; edge++)
			wave_hold(&wave, CLOCK, !is_idle && edge % 2, half_period);
	}
	probe_case_add_wave(probe, wave);
	probe_case_check(probe);
}

static void test_odd_rates_are_measured(void)
{
	for (guint32 seed = 0; seed < seeds(30); seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);
		double bit = random_between(probe->random, 3, 20);
		Wave wave = wave_new(probe_case_add_line(probe, "rx"));

		wave_wait(&wave, 100);
		draw_uart_bytes(&wave, probe->random, bit, 100);
		probe_case_add_wave(probe, wave);

		g_autoptr(Survey) survey = probe_case_survey(probe);
		g_auto(Identification) identification = identify(survey, 0);

		g_assert_cmpuint(identification.findings->len, ==, 1);

		const Finding *finding = g_ptr_array_index(identification.findings, 0);

		g_assert_cmpfloat_with_epsilon(finding->bit_time, bit, 0.02 * bit);
		g_assert_cmpuint(finding->count, ==, 100);
		g_assert_cmpuint(finding->errors, ==, 0);
	}
}

/* Turns a sample over, here and there, within each long run of the latest wave. */
static void add_glitches(ProbeCase *probe)
{
	Wave *clean = &g_array_index(probe->waves, Wave, probe->waves->len - 1),
	     spoiled = wave_new(0);

	for (guint i = 0; i < clean->runs->len; i++) {
		NarrowRun run = g_array_index(clean->runs, NarrowRun, i);
		uint64_t line = UINT64_C(1)
		                << random_below(probe->random, probe->recording.logic->len);
		uint64_t before =
			run.length >= 24 && !random_below(probe->random, 10)
				? 8 + random_below(probe->random, (unsigned)run.length - 16)
				: 0;

		spoiled.levels = run.levels;
		wave_wait(&spoiled, (double)before);
		spoiled.levels = before ? run.levels ^ line : run.levels;
		wave_wait(&spoiled, 1);
		spoiled.levels = run.levels;
		wave_wait(&spoiled, (double)(run.length - before - 1));
	}
	wave_clear(clean);
	*clean = spoiled;
}

/* A glitch of one sample can be told only from true pulses that are several times as long. */
static bool has_short_pulses(ProbeCase *probe)
{
	g_autoptr(Survey) survey = probe_case_survey(probe);

	for (guint i = 0; i < probe->recording.logic->len; i++)
		if (count_below(survey->tracks[i].meter->pulses, 6))
			return true;
	return false;
}

static void test_glitches(void)
{
	for (guint32 seed = 0; seed < seeds(48); seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);

		buses[seed % G_N_ELEMENTS(buses)](probe, 0);
		if (has_short_pulses(probe))
			continue;
		add_glitches(probe);
		probe_case_check(probe);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	if (g_test_thorough())
		g_test_set_nonfatal_assertions();
	g_test_add_func("/inspect/one-bus", test_one_bus);
	g_test_add_func("/inspect/all-buses-at-once", test_all_buses_at_once);
	g_test_add_func("/inspect/lookalikes", test_lookalikes);
	g_test_add_func("/inspect/held-ps2-is-no-spi", test_held_ps2_is_no_spi);
	g_test_add_func("/inspect/swd-is-no-spi", test_swd_is_no_spi);
	g_test_add_func("/inspect/rc6-is-no-uart", test_rc6_is_no_uart);
	g_test_add_func("/inspect/dmx-with-lamps-off-or-fully-on",
	                test_dmx_with_lamps_off_or_fully_on);
	g_test_add_func("/inspect/bus-that-speaks-late", test_bus_that_speaks_late);
	g_test_add_func("/inspect/second-chip-in-the-middle-of-a-busy-clock",
	                test_second_chip_in_the_middle_of_a_busy_clock);
	g_test_add_func("/inspect/clock-that-speeds-up", test_clock_that_speeds_up);
	g_test_add_func("/inspect/line-that-floats-at-first", test_line_that_floats_at_first);
	g_test_add_func("/inspect/odd-rates-are-measured", test_odd_rates_are_measured);
	g_test_add_func("/inspect/short-text-at-an-odd-rate", test_short_text_at_an_odd_rate);
	g_test_add_func("/inspect/chips-of-two-speeds", test_chips_of_two_speeds);
	g_test_add_func("/inspect/i2c-of-two-speeds", test_i2c_of_two_speeds);
	g_test_add_func("/inspect/i2c-with-address-zero-only", test_i2c_with_address_zero_only);
	g_test_add_func("/inspect/i2c-that-never-rests", test_i2c_that_never_rests);
	g_test_add_func("/inspect/text-that-begins-within-a-frame",
	                test_text_that_begins_within_a_frame);
	g_test_add_func("/inspect/dmx-that-begins-within-a-packet",
	                test_dmx_that_begins_within_a_packet);
	g_test_add_func("/inspect/parity-that-begins-within-a-frame",
	                test_parity_that_begins_within_a_frame);
	g_test_add_func("/inspect/few-characters-of-seven-bits", test_few_characters_of_seven_bits);
	g_test_add_func("/inspect/select-line-is-no-uart", test_select_line_is_no_uart);
	g_test_add_func("/inspect/glitches", test_glitches);
	return g_test_run();
}
