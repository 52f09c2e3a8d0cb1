/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Signals that are none of the four buses. Many have the bit time of a standard UART. */
#include "probe-signals.h"

static double random_unit(GRand *random)
{
	static const double rates[] = { 2400, 9600, 38400, 115200, 1000000, 3000000 };

	return g_rand_boolean(random)
	               ? PROBE_RATE / rates[random_below(random, G_N_ELEMENTS(rates))]
	               : random_between(random, 3, 5000);
}

static Wave resting_wave(uint64_t levels, double delay)
{
	Wave wave = wave_new(levels);

	wave_wait(&wave, delay + 100);
	return wave;
}

static uint64_t add_line(ProbeCase *probe)
{
	return probe_case_add_line(probe, "other");
}

static void toggle(Wave *wave, uint64_t lines, double samples)
{
	wave->levels ^= lines;
	wave_wait(wave, samples);
}

void probe_idle_line(ProbeCase *probe, double delay)
{
	uint64_t line = add_line(probe);

	probe_case_add_wave(probe, resting_wave(g_rand_boolean(probe->random) ? line : 0, delay));
}

void probe_clock(ProbeCase *probe, double delay)
{
	uint64_t line = add_line(probe);
	double period = 2 * random_unit(probe->random),
	       duty = g_rand_boolean(probe->random) ? 0.5
	                                            : g_rand_double_range(probe->random, 0.1, 0.9);
	Wave wave = resting_wave(0, delay);

	for (int i = 0; i < 2000; i++)
		toggle(&wave, line, period * (i % 2 ? 1 - duty : duty));
	probe_case_add_wave(probe, wave);
}

void probe_noise(ProbeCase *probe, double delay)
{
	uint64_t line = add_line(probe);
	double longest = random_between(probe->random, 3, 100000);
	Wave wave = resting_wave(0, delay);

	wave_add_noise(&wave, probe->random, line, 100 + (int)random_below(probe->random, 3000),
	               longest);
	probe_case_add_wave(probe, wave);
}

void probe_pwm(ProbeCase *probe, double delay)
{
	uint64_t line = add_line(probe);
	unsigned steps = 4 + random_below(probe->random, 20);
	double step = random_unit(probe->random);
	Wave wave = resting_wave(0, delay);

	for (int i = 0; i < 300; i++) {
		unsigned high = 1 + random_below(probe->random, steps - 1);

		toggle(&wave, line, high * step);
		toggle(&wave, line, (steps - high) * step);
	}
	probe_case_add_wave(probe, wave);
}

/* The bit is in the pulse, in the pause or in both, as with remote controls and LED strips. */
void probe_pulse_code(ProbeCase *probe, double delay)
{
	GRand *random = probe->random;
	uint64_t line = add_line(probe);
	unsigned kind = random_below(random, 3), longer = 2 + random_below(random, 2),
		 leader = 4 * random_below(random, 5), bits = 12 + random_below(random, 37);
	double unit = random_unit(random);
	Wave wave = resting_wave(g_rand_boolean(random) ? line : 0, delay + 50 * unit);

	for (unsigned messages = 1 + random_below(random, 12); messages--;) {
		toggle(&wave, line, leader * unit);
		toggle(&wave, line, leader * unit / 2);
		for (unsigned i = 0; i < bits; i++) {
			bool bit = g_rand_boolean(random);

			toggle(&wave, line, unit * (kind != 0 && bit ? longer : 1));
			toggle(&wave, line, unit * (kind != 1 && !bit ? longer : 1));
		}
		wave_wait(&wave, 60 * unit);
	}
	probe_case_add_wave(probe, wave);
}

void probe_manchester(ProbeCase *probe, double delay)
{
	GRand *random = probe->random;
	uint64_t line = add_line(probe);
	unsigned bits = 8 + random_below(random, 60);
	bool rest = g_rand_boolean(random);
	double unit = random_unit(random);
	Wave wave = resting_wave(rest ? line : 0, delay + 50 * unit);

	for (unsigned messages = 1 + random_below(random, 12); messages--;) {
		for (unsigned i = 0; i < bits; i++) {
			wave_hold(&wave, line, i ? g_rand_boolean(random) : !rest, unit);
			toggle(&wave, line, unit);
		}
		wave_hold(&wave, line, rest, 40 * unit);
	}
	probe_case_add_wave(probe, wave);
}

void probe_one_wire(ProbeCase *probe, double delay)
{
	GRand *random = probe->random;
	uint64_t line = add_line(probe);
	double us = PROBE_RATE / 1e6, slot = g_rand_double_range(random, 62, 90),
	       one = g_rand_double_range(random, 1, 12);
	Wave wave = resting_wave(line, delay);

	for (unsigned messages = 1 + random_below(random, 6); messages--;) {
		static const double reset[] = { 480, 30, 120, 330 };

		for (size_t i = 0; i < G_N_ELEMENTS(reset); i++)
			toggle(&wave, line, reset[i] * us);
		for (int i = 0; i < 80; i++) {
			double low = g_rand_boolean(random) ? one : i < 16 ? 60 : 28;

			toggle(&wave, line, low * us);
			toggle(&wave, line, (slot - low) * us);
		}
	}
	probe_case_add_wave(probe, wave);
}

void probe_usb(ProbeCase *probe, double delay)
{
	GRand *random = probe->random;
	uint64_t plus = add_line(probe), pair = plus | add_line(probe);
	double bit = PROBE_RATE / (g_rand_boolean(random) ? 1.5e6 : 12e6);
	Wave wave = resting_wave(plus, delay + 50 * bit);

	for (unsigned packets = 6 + random_below(random, 30); packets--;) {
		for (unsigned i = 0, ones = 0, bits = 16 + 8 * random_below(random, 10); i < bits;
		     i++) {
			bool is_one = i < 8 ? i == 7 : ones < 6 && g_rand_boolean(random);

			toggle(&wave, is_one ? 0 : pair, bit);
			ones = is_one ? ones + 1 : 0;
		}
		wave_hold(&wave, pair, false, 2 * bit);
		wave_hold(&wave, plus, true, random_between(random, 3, 1000) * bit);
	}
	probe_case_add_wave(probe, wave);
}

/* An infrared carrier in bursts of 16 or 32 cycles, beside the late output of its demodulator. */
void probe_carrier(ProbeCase *probe, double delay)
{
	uint64_t carrier = add_line(probe), output = add_line(probe);
	double cycle = PROBE_RATE / 36e3;
	Wave wave = resting_wave(carrier | output, delay + 50 * cycle);

	for (int burst = 0; burst < 30; burst++) {
		for (unsigned i = 0, cycles = 16U << random_below(probe->random, 2); i < cycles;
		     i++) {
			toggle(&wave, carrier | (i == 5 ? output : 0), 0.3 * cycle);
			toggle(&wave, carrier, 0.7 * cycle);
		}
		wave_wait(&wave, 5 * cycle);
		toggle(&wave, output, (11 + 16 * random_below(probe->random, 2)) * cycle);
	}
	probe_case_add_wave(probe, wave);
}

/* The data changes as the clock falls. */
static void clock_out(Wave *wave, uint64_t clock, uint64_t data, uint64_t word, unsigned bits,
                      double half_period)
{
	for (; bits--; word >>= 1) {
		wave_set(wave, clock, false);
		wave_hold(wave, data, word & 1, half_period);
		wave_hold(wave, clock, true, half_period);
	}
}

void probe_i2s(ProbeCase *probe, double delay)
{
	uint64_t clock = add_line(probe), side = add_line(probe), data = add_line(probe);
	double half_period = random_between(probe->random, 2, 100);
	unsigned bits = 16U << random_below(probe->random, 2);
	Wave wave = resting_wave(0, delay);

	for (int i = 0; i < 100; i++) {
		wave.levels ^= side;
		clock_out(&wave, clock, data, g_rand_int(probe->random), bits, half_period);
	}
	probe_case_add_wave(probe, wave);
}

static void draw_ps2(ProbeCase *probe, double delay, bool is_held)
{
	uint64_t clock = add_line(probe), data = add_line(probe);
	double quarter = PROBE_RATE / random_between(probe->random, 1e4, 1.67e4) / 4;
	Wave wave = resting_wave(clock | data, delay + 100 * quarter);

	for (unsigned frames = 3 + random_below(probe->random, 40); frames--;) {
		unsigned byte = random_below(probe->random, 256),
			 frame = byte << 1 | !__builtin_parity(byte) << 9 | 1 << 10;

		for (int i = 0; i < 11; i++) {
			wave_hold(&wave, data, frame >> i & 1, quarter);
			wave_hold(&wave, clock, false, 2 * quarter);
			wave_hold(&wave, clock, true, quarter);
		}
		if (is_held) {
			wave_wait(&wave, quarter);
			wave_hold(&wave, clock, false, 20 * quarter);
			wave_set(&wave, clock, true);
		}
		wave_wait(&wave, random_between(probe->random, is_held ? 100 : 10, 1000) * quarter);
	}
	probe_case_add_wave(probe, wave);
}

void probe_ps2(ProbeCase *probe, double delay)
{
	draw_ps2(probe, delay, false);
}

/* The host holds the clock low after each frame, until it has dealt with the byte. */
void probe_held_ps2(ProbeCase *probe, double delay)
{
	draw_ps2(probe, delay, true);
}

static uint64_t with_parity(uint32_t value, unsigned bits)
{
	return value | (uint64_t)__builtin_parity(value) << bits;
}

/* Idle cycles fill each packet up to whole bytes, as with an adapter that is made for SPI. */
void probe_swd(ProbeCase *probe, double delay)
{
	uint64_t clock = add_line(probe), data = add_line(probe);
	double half_period = random_between(probe->random, 3, 100);
	Wave wave = resting_wave(0, delay + 10 * half_period);
	bool only_connects = g_rand_boolean(probe->random);

	if (only_connects) {
		clock_out(&wave, clock, data, UINT64_MAX, 56, half_period);
		clock_out(&wave, clock, data, 0xe79e, 16, half_period);
		clock_out(&wave, clock, data, UINT64_MAX >> 8, 64, half_period);
		wave_hold(&wave, clock, false, 50 * half_period);
	}
	for (unsigned packets = only_connects ? 2 : 5 + random_below(probe->random, 40);
	     packets--;) {
		uint32_t request = random_below(probe->random, 16);
		uint64_t word = with_parity(g_rand_int(probe->random), 32);

		clock_out(&wave, clock, data, 0x381 | with_parity(request, 4) << 1, 12,
		          half_period);
		clock_out(&wave, clock, data, request & 2 ? word : word << 1, 36, half_period);
		wave_hold(&wave, clock, false, 50 * half_period);
	}
	probe_case_add_wave(probe, wave);
}

/* A key of a remote control: a leader, and Manchester bits of which the fifth is twice as wide. */
void probe_rc6(ProbeCase *probe, double delay)
{
	uint64_t line = add_line(probe);
	uint32_t key = random_below(probe->random, 1 << 16);
	double unit = PROBE_RATE * 444e-6;
	Wave wave = resting_wave(line, delay + 50 * unit);

	for (uint32_t press = 0; press < 6; press++) {
		toggle(&wave, line, 6 * unit);
		toggle(&wave, line, 2 * unit);
		for (uint32_t i = 0, bits = 1 | press % 2 << 4 | key << 5; i < 21; i++) {
			wave_hold(&wave, line, !(bits >> i & 1), i == 4 ? 2 * unit : unit);
			toggle(&wave, line, i == 4 ? 2 * unit : unit);
		}
		wave_hold(&wave, line, true, 180 * unit);
	}
	probe_case_add_wave(probe, wave);
}

void probe_mdio(ProbeCase *probe, double delay)
{
	uint64_t clock = add_line(probe), data = add_line(probe);
	double half_period = random_between(probe->random, 3, 100);
	Wave wave = resting_wave(data, delay + 10 * half_period);

	for (unsigned frames = 3 + random_below(probe->random, 20); frames--;) {
		clock_out(&wave, clock, data, UINT32_MAX, 32, half_period);
		clock_out(&wave, clock, data, g_rand_int(probe->random) << 2 | 2, 32, half_period);
		wave_set(&wave, data, true);
		wave_hold(&wave, clock, false, 50 * half_period);
	}
	probe_case_add_wave(probe, wave);
}

void probe_quadrature(ProbeCase *probe, double delay)
{
	uint64_t lines[2] = { add_line(probe), add_line(probe) };
	double step = random_unit(probe->random);
	Wave wave = resting_wave(0, delay);

	for (int turn = 0; turn < 12; turn++) {
		for (unsigned i = 0, first = random_below(probe->random, 2); i < 96; i++)
			toggle(&wave, lines[(first + i) % 2], step);
		wave_wait(&wave, 50 * step);
	}
	probe_case_add_wave(probe, wave);
}

void probe_parallel_bus(ProbeCase *probe, double delay)
{
	uint64_t strobe = add_line(probe), select = add_line(probe), data = 0;
	double half_period = random_between(probe->random, 3, 100);

	for (int i = 0; i < 8; i++)
		data |= add_line(probe);

	Wave wave = resting_wave(strobe | select, delay);

	for (int block = 0; block < 10; block++) {
		wave_hold(&wave, select, false, 2 * half_period);
		for (int i = 0; i < 16; i++) {
			wave.levels ^= data & (uint64_t)g_rand_int(probe->random) * (select << 1);
			toggle(&wave, strobe, half_period);
			toggle(&wave, strobe, half_period);
		}
		wave_hold(&wave, select, true, 20 * half_period);
	}
	probe_case_add_wave(probe, wave);
}
