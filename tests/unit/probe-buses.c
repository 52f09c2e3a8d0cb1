/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/words.h"
#include "can-encoder.h"
#include "probe-signals.h"

static void want(ProbeCase *probe, GString *argument)
{
	g_ptr_array_add(probe->wanted, g_string_free(argument, FALSE));
}

static void append_pin(GString *argument, const ProbeCase *probe, const char *id, uint64_t line)
{
	if (line)
		g_string_append_printf(argument, ":%s=%s", id, probe_case_name(probe, line));
}

typedef struct {
	unsigned rate, data_bits, parity; /* none, odd or even */
	double stop_bits, longest_pause;
	bool is_inverted;
} UartSetup;

static void draw_uart_line(ProbeCase *probe, const UartSetup *setup, uint64_t line, double delay)
{
	GRand *random = probe->random;
	double bit = (double)PROBE_RATE / setup->rate * g_rand_double_range(random, 0.995, 1.005);
	Wave wave = wave_new(0);

	wave_hold(&wave, line, !setup->is_inverted, delay + random_between(random, 12, 100) * bit);
	for (unsigned frames = 60 + random_below(random, 200); frames--;) {
		unsigned word = g_rand_int(random) & (unsigned)low_bits(setup->data_bits),
			 bits = setup->data_bits;

		if (setup->parity)
			word |= (unsigned)(__builtin_parity(word) ^ (setup->parity == 1)) << bits++;
		for (unsigned i = 0; i <= bits; i++)
			wave_hold(&wave, line, (word << 1 >> i & 1) != setup->is_inverted, bit);
		wave_hold(&wave, line, !setup->is_inverted,
		          (setup->stop_bits + g_rand_double(random) * setup->longest_pause) * bit);
	}
	wave_wait(&wave, 20 * bit);
	probe_case_add_wave(probe, wave);
}

void probe_uart(ProbeCase *probe, double delay)
{
	static const unsigned rates[] = { 9600, 31250, 57600, 115200, 250000, 921600, 3000000 };
	GRand *random = probe->random;
	UartSetup setup = { .rate = rates[random_below(random, G_N_ELEMENTS(rates))],
		            .data_bits = 5 + random_below(random, 5),
		            .parity = random_below(random, 3),
		            .stop_bits = 1 + 0.5 * random_below(random, 3),
		            .longest_pause =
		                    g_rand_boolean(random) ? 0 : random_between(random, 0.5, 40),
		            .is_inverted = g_rand_boolean(random) };
	uint64_t rx = probe_case_add_line(probe, "rx"),
		 tx = g_rand_boolean(random) ? probe_case_add_line(probe, "tx") : 0;
	GString *argument = g_string_new("uart");

	draw_uart_line(probe, &setup, rx, delay);
	if (tx)
		draw_uart_line(probe, &setup, tx, delay);
	append_pin(argument, probe, "rx", rx);
	append_pin(argument, probe, "tx", tx);
	g_string_append_printf(argument, ":baudrate=%u", setup.rate);
	if (setup.data_bits != 8)
		g_string_append_printf(argument, ":data_bits=%u", setup.data_bits);
	if (setup.parity)
		g_string_append(argument, setup.parity == 1 ? ":parity=odd" : ":parity=even");
	if (setup.is_inverted)
		g_string_append(argument, tx ? ":invert_rx=yes:invert_tx=yes" : ":invert_rx=yes");
	want(probe, argument);
}

typedef struct {
	uint64_t clock, mosi, miso, selects[2];
	bool cpol, cpha, is_active_high;
	double half_period, lag, word_pause;
} SpiSetup;

/* Half a period, early in which the data lines change. */
static void launch_bits(Wave *wave, GRand *random, const SpiSetup *setup)
{
	wave_hold(wave, setup->mosi, g_rand_boolean(random), setup->lag * setup->half_period);
	wave_hold(wave, setup->miso, g_rand_boolean(random), (1 - setup->lag) * setup->half_period);
}

static void draw_spi_byte(Wave *wave, GRand *random, const SpiSetup *setup)
{
	for (int i = 0; i < 8; i++) {
		wave_set(wave, setup->clock, setup->cpol != setup->cpha);
		launch_bits(wave, random, setup);
		wave_hold(wave, setup->clock, setup->cpol == setup->cpha, setup->half_period);
	}
	wave_hold(wave, setup->clock, setup->cpol, setup->word_pause * setup->half_period);
}

static void want_spi(ProbeCase *probe, const SpiSetup *setup, uint64_t select)
{
	GString *argument = g_string_new("spi");

	append_pin(argument, probe, "clk", setup->clock);
	append_pin(argument, probe, "miso", setup->miso);
	append_pin(argument, probe, "mosi", setup->mosi);
	append_pin(argument, probe, "cs", select);
	g_string_append(argument, setup->is_active_high ? ":cs_polarity=active-high" : "");
	g_string_append(argument, setup->cpol ? ":cpol=1" : "");
	g_string_append(argument, setup->cpha ? ":cpha=1" : "");
	want(probe, argument);
}

void probe_spi(ProbeCase *probe, double delay)
{
	GRand *random = probe->random;
	unsigned chips = random_below(random, 3);
	SpiSetup setup = { .clock = probe_case_add_line(probe, "line"),
		           .mosi = probe_case_add_line(probe, "mosi") };

	setup.miso = g_rand_boolean(random) ? probe_case_add_line(probe, "miso") : 0;
	for (unsigned i = 0; i < chips; i++)
		setup.selects[i] = probe_case_add_line(probe, "line");
	setup.cpol = g_rand_boolean(random);
	setup.cpha = g_rand_boolean(random);
	setup.is_active_high = chips == 1 && g_rand_boolean(random);
	setup.half_period = random_between(random, 2, 500);
	setup.lag = g_rand_double(random) * 0.4;
	setup.word_pause = g_rand_boolean(random) ? 0 : random_between(random, 0.2, 20);

	Wave wave = wave_new((setup.cpol ? setup.clock : 0) |
	                     (setup.is_active_high ? 0 : setup.selects[0] | setup.selects[1]));

	wave_wait(&wave, delay + 10 * setup.half_period);
	for (unsigned i = 0, count = 8 + random_below(random, 40); i < count; i++) {
		uint64_t select = setup.selects[i % MAX(1, chips)];

		wave_hold(&wave, select, setup.is_active_high,
		          random_between(random, 1, 8) * setup.half_period);
		for (unsigned bytes = 1 + random_below(random, 6); bytes--;)
			draw_spi_byte(&wave, random, &setup);
		wave_wait(&wave, setup.half_period);
		wave_hold(&wave, select, !setup.is_active_high,
		          random_between(random, 2, 200) * setup.half_period);
	}
	probe_case_add_wave(probe, wave);
	for (unsigned i = 0; i < MAX(1, chips); i++)
		want_spi(probe, &setup, setup.selects[i]);
}

typedef struct {
	uint64_t scl, sda;
	double quarter, longest_stretch;
} I2cSetup;

static void draw_i2c_byte(Wave *wave, GRand *random, const I2cSetup *setup, unsigned byte,
                          bool is_acknowledged)
{
	for (int i = 8; i >= 0; i--) {
		wave_hold(wave, setup->sda, (byte << 1 | !is_acknowledged) >> i & 1,
		          setup->quarter);
		wave_hold(wave, setup->scl, true, 2 * setup->quarter);
		wave_hold(wave, setup->scl, false, setup->quarter);
	}
	wave_wait(wave, g_rand_double(random) * setup->longest_stretch);
}

void probe_i2c(ProbeCase *probe, double delay)
{
	GRand *random = probe->random;
	I2cSetup setup = { .scl = probe_case_add_line(probe, "line"),
		           .quarter = random_between(random, 1, 300) };
	GString *argument = g_string_new("i2c");

	setup.sda = probe_case_add_line(probe, "line");
	setup.longest_stretch = g_rand_boolean(random) ? 0 : 100 * setup.quarter;

	Wave wave = wave_new(setup.scl | setup.sda);

	wave_wait(&wave, delay + 10 * setup.quarter);
	for (unsigned messages = 1 + random_below(random, 30); messages--;) {
		unsigned address = 16 + random_below(random, 220);
		bool restarts = messages && g_rand_boolean(random);

		wave_hold(&wave, setup.sda, false, setup.quarter);
		wave_hold(&wave, setup.scl, false, setup.quarter);
		draw_i2c_byte(&wave, random, &setup, address, true);
		for (unsigned bytes = 5 + random_below(random, 6); bytes--;)
			draw_i2c_byte(&wave, random, &setup, random_below(random, 256),
			              bytes || address % 2 == 0);
		wave_hold(&wave, setup.sda, restarts, setup.quarter);
		wave_hold(&wave, setup.scl, true, setup.quarter);
		wave_hold(&wave, setup.sda, true,
		          restarts ? 0 : random_between(random, 2, 500) * setup.quarter);
	}
	probe_case_add_wave(probe, wave);
	append_pin(argument, probe, "scl", setup.scl);
	append_pin(argument, probe, "sda", setup.sda);
	want(probe, argument);
}

/* The rate switches at the sample points of BRS and of the CRC delimiter. */
static void draw_can_frame(Wave *wave, GRand *random, uint64_t line, double bit, double fast_bit)
{
	bool is_fd = fast_bit < bit, is_extended = g_rand_boolean(random);
	CanFrame frame = { .id = random_below(random, is_extended ? 1 << 29 : 1 << 11),
		           .is_extended = is_extended,
		           .is_fd = is_fd,
		           .switches_rate = is_fd };
	CanBits bits;

	frame.dlc = frame.data_count = 2 + random_below(random, 7);
	for (unsigned i = 0; i < frame.data_count; i++)
		frame.data[i] = (uint8_t)g_rand_int(random);
	can_encode(&bits, &frame, (CanDamage){ 0 });
	for (size_t i = 0; i < bits.count; i++)
		wave_hold(wave, line, bits.levels[i],
		          !is_fd || i < bits.brs ? bit
		          : i > bits.brs         ? fast_bit
		                                 : 0.7 * bit + 0.3 * fast_bit);
	wave_hold(wave, line, true, 0.7 * fast_bit + 0.3 * bit);
	wave_hold(wave, line, false, bit);
	wave_hold(wave, line, true, random_between(random, 11, 300) * bit);
}

void probe_can(ProbeCase *probe, double delay)
{
	static const unsigned rates[] = { 125000, 250000, 500000, 1000000 },
			      fast_rates[] = { 0, 0, 2000000, 4000000 };
	GRand *random = probe->random;
	unsigned rate = rates[random_below(random, G_N_ELEMENTS(rates))],
		 fast_rate = fast_rates[random_below(random, G_N_ELEMENTS(fast_rates))];
	double second = PROBE_RATE * g_rand_double_range(random, 0.998, 1.002);
	uint64_t line = probe_case_add_line(probe, "line");
	GString *argument = g_string_new("can");
	Wave wave = wave_new(line);

	wave_wait(&wave, delay + 12 * second / rate);
	for (unsigned frames = 1 + random_below(random, 20); frames--;)
		draw_can_frame(&wave, random, line, second / rate, second / MAX(rate, fast_rate));
	probe_case_add_wave(probe, wave);
	append_pin(argument, probe, "can_rx", line);
	g_string_append_printf(argument, ":nominal_bitrate=%u", rate);
	if (fast_rate)
		g_string_append_printf(argument, ":fast_bitrate=%u", fast_rate);
	want(probe, argument);
}
