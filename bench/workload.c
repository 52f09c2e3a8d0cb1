/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Makes one seeded benchmark input: workload KIND BYTES FILE [SAMPLES]
 *
 * FILE gets about BYTES bytes, and the number of samples that it stands for is printed. SAMPLES,
 * if named, gets those samples as a .sr file holds them; it stays empty for analog data.
 */
#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

enum { SIM_WIRES = 192, SIM_BUSES = 96, SIM_BUS_BITS = 16, SIM_CHANGES_PER_TICK = 40 };
enum { MAX_CHANNELS = SIM_WIRES + SIM_BUSES * SIM_BUS_BITS };

struct workload {
	FILE *file;
	FILE *expected; /* May be NULL. */
	int64_t bytes_left;
	uint64_t samples;
	uint64_t random_state;
	unsigned channels;
	uint8_t levels[MAX_CHANNELS / 8];
};

/* SplitMix64, scaled to the range. */
static unsigned random_below(struct workload *w, unsigned limit)
{
	uint64_t z = w->random_state += 0x9e3779b97f4a7c15;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
	z = (z ^ z >> 27) * 0x94d049bb133111eb;
	return (z >> 32) * limit >> 32;
}

static void put_char(struct workload *w, int c)
{
	putc_unlocked(c, w->file);
	w->bytes_left--;
}

__attribute__((format(printf, 2, 3))) static void put(struct workload *w, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	w->bytes_left -= vfprintf(w->file, format, args);
	va_end(args);
}

static bool level(const struct workload *w, unsigned channel)
{
	return w->levels[channel / 8] >> channel % 8 & 1;
}

static void toggle(struct workload *w, unsigned channel)
{
	w->levels[channel / 8] ^= 1 << channel % 8;
}

static size_t unit_size(const struct workload *w)
{
	return (w->channels + 7) / 8;
}

/* Lets the present levels last for this many samples. */
static void hold(struct workload *w, unsigned samples)
{
	w->samples += samples;
	while (w->expected && samples--)
		fwrite_unlocked(w->levels, unit_size(w), 1, w->expected);
}

/* Identifiers count up in base 94, as a simulator's do. */
static void put_vcd_code(struct workload *w, unsigned variable)
{
	do {
		put_char(w, '!' + (int)(variable % 94));
		variable /= 94;
	} while (variable);
}

static void put_vcd_header(struct workload *w, unsigned wires, unsigned buses)
{
	w->channels = wires + buses * SIM_BUS_BITS;
	put(w, "$timescale 10 ns $end\n$scope module bench $end\n");
	for (unsigned i = 0; i < wires + buses; i++) {
		put(w, "$var wire %d ", i < wires ? 1 : SIM_BUS_BITS);
		put_vcd_code(w, i);
		if (i < wires)
			put(w, " wire%u $end\n", i);
		else
			put(w, " bus%u [%d:0] $end\n", i - wires, SIM_BUS_BITS - 1);
	}
	put(w, "$upscope $end\n$enddefinitions $end\n#0\n");
	for (unsigned i = 0; i < wires + buses; i++) {
		put(w, "%s", i < wires ? "0" : "b0 ");
		put_vcd_code(w, i);
		put_char(w, '\n');
	}
}

static void advance_vcd(struct workload *w, unsigned ticks)
{
	hold(w, ticks);
	put(w, "#%" PRIu64 "\n", w->samples);
}

static void change_vcd_wire(struct workload *w, unsigned wire)
{
	toggle(w, wire);
	put_char(w, '0' + level(w, wire));
	put_vcd_code(w, wire);
	put_char(w, '\n');
}

static void change_vcd_bus(struct workload *w, unsigned bus)
{
	unsigned value = random_below(w, 1 << SIM_BUS_BITS);
	unsigned first_channel = SIM_WIRES + bus * SIM_BUS_BITS;

	put_char(w, 'b');
	for (int bit = SIM_BUS_BITS - 1; bit >= 0; bit--) {
		bool high = value >> bit & 1;

		if (high != level(w, first_channel + bit))
			toggle(w, first_channel + bit);
		if (value >> bit || !bit)
			put_char(w, '0' + high);
	}
	put_char(w, ' ');
	put_vcd_code(w, SIM_WIRES + bus);
	put_char(w, '\n');
}

/* A logic analyzer's export: 16 wires, of which one changes every 1 to 40 ticks. */
static void make_vcd_wires(struct workload *w)
{
	put_vcd_header(w, 16, 0);
	while (w->bytes_left > 0) {
		advance_vcd(w, 1 + random_below(w, 40));
		change_vcd_wire(w, random_below(w, 16));
	}
	advance_vcd(w, 1);
}

/* A simulator's dump: many wires and buses, with changes at every tick. */
static void make_vcd_buses(struct workload *w)
{
	put_vcd_header(w, SIM_WIRES, SIM_BUSES);
	while (w->bytes_left > 0) {
		advance_vcd(w, 1);
		for (int i = 0; i < SIM_CHANGES_PER_TICK; i++) {
			unsigned variable = random_below(w, SIM_WIRES + SIM_BUSES);

			if (variable < SIM_WIRES)
				change_vcd_wire(w, variable);
			else
				change_vcd_bus(w, variable - SIM_WIRES);
		}
	}
	advance_vcd(w, 1);
}

static void put_csv_levels(struct workload *w)
{
	for (unsigned i = 0; i < w->channels; i++) {
		put_char(w, '0' + level(w, i));
		put_char(w, i + 1 < w->channels ? ',' : '\n');
	}
}

/* A row for each sample of 8 channels; one row in eight differs from the one before. */
static void make_csv_logic(struct workload *w)
{
	w->channels = 8;
	put(w, "clk,cs,mosi,miso,scl,sda,rx,tx\n");
	while (w->bytes_left > 0) {
		if (!random_below(w, 8))
			toggle(w, random_below(w, w->channels));
		put_csv_levels(w);
		hold(w, 1);
	}
}

/* An oscilloscope's export at 1 MHz: four noisy sawtooth waves between -2 V and 2 V. */
static void make_csv_analog(struct workload *w)
{
	put(w, "Time,CH1,CH2,CH3,CH4\n");
	for (; w->bytes_left > 0; w->samples++) {
		put(w, "%.9f", (double)w->samples / 1e6);
		for (unsigned period = 1000; period <= 4000; period += 1000) {
			double noise = random_below(w, 100000) / 1e7;

			put(w, ",%.6e",
			    4.0 * (double)(w->samples % period) / (double)period - 2 + noise);
		}
		put_char(w, '\n');
	}
}

/* A row for each change of 8 channels, 1 to 40 samples apart at 10 MHz, as Saleae Logic writes. */
static void make_csv_changes(struct workload *w)
{
	w->channels = 8;
	put(w, "Time [s],clk,cs,mosi,miso,scl,sda,rx,tx\n0.000000000,");
	put_csv_levels(w);
	while (w->bytes_left > 0) {
		hold(w, 1 + random_below(w, 40));
		toggle(w, random_below(w, w->channels));
		put(w, "%" PRIu64 ".%07" PRIu64 "00,", w->samples / 10000000,
		    w->samples % 10000000);
		put_csv_levels(w);
	}
	hold(w, 1);
}

/* Bare samples of 9 channels, with an edge every 1 to 200 samples. */
static void make_raw(struct workload *w)
{
	w->channels = 9;
	while (w->bytes_left > 0) {
		unsigned run = 1 + random_below(w, 200);

		toggle(w, random_below(w, w->channels));
		for (size_t i = 0; i < run * unit_size(w); i++)
			put_char(w, w->levels[i % unit_size(w)]);
		hold(w, run);
	}
}

static const struct kind {
	const char *name;
	void (*make)(struct workload *w);
} kinds[] = {
	{ "vcd-wires", make_vcd_wires },     { "vcd-buses", make_vcd_buses },
	{ "csv-logic", make_csv_logic },     { "csv-analog", make_csv_analog },
	{ "csv-changes", make_csv_changes }, { "raw", make_raw },
};

static const struct kind *find_kind(const char *name)
{
	for (size_t i = 0; i < COUNT(kinds); i++)
		if (!strcmp(name, kinds[i].name))
			return &kinds[i];
	return NULL;
}

static int usage(void)
{
	fputs("Usage: workload KIND BYTES FILE [SAMPLES]\nKinds:", stderr);
	for (size_t i = 0; i < COUNT(kinds); i++)
		fprintf(stderr, " %s", kinds[i].name);
	fputc('\n', stderr);
	return 2;
}

static FILE *create_or_exit(const char *path)
{
	FILE *file = fopen(path, "wb");

	if (!file) {
		perror(path);
		exit(EXIT_FAILURE);
	}
	return file;
}

static void close_or_exit(FILE *file, const char *path)
{
	if (ferror(file) || fclose(file)) {
		perror(path);
		exit(EXIT_FAILURE);
	}
}

int main(int argc, char **argv)
{
	const struct kind *kind = argc == 4 || argc == 5 ? find_kind(argv[1]) : NULL;
	struct workload w = { .random_state = 1 };
	char *end;

	if (!kind)
		return usage();
	w.bytes_left = strtoll(argv[2], &end, 10);
	if (*end || w.bytes_left <= 0)
		return usage();
	w.file = create_or_exit(argv[3]);
	w.expected = argc == 5 ? create_or_exit(argv[4]) : NULL;

	kind->make(&w);

	close_or_exit(w.file, argv[3]);
	if (w.expected)
		close_or_exit(w.expected, argv[4]);
	printf("%" PRIu64 "\n", w.samples);
	return EXIT_SUCCESS;
}
