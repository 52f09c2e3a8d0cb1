/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/find-i2c.h"

#include "output/inspect/identify/clocking.h"
#include "output/inspect/identify/glimpse.h"
#include "protocols/i2c/i2c.h"

enum { SCL_PIN, SDA_PIN };
enum { SCREENED_EDGES = 1024, EDGES_OF_BYTE = 18, ADDRESSES = 128, MOST_SHOWN_ADDRESSES = 8 };
/* One message in nine has the right length by chance. With fewer, the acknowledges must fit too. */
enum { CONVINCING_MESSAGES = 4, CONVINCING_BYTES = 4 };
/* By chance, one high bit in nine would fall on an acknowledge. */
enum { CONVINCING_HIGH_BITS = 64 };

typedef struct {
	bool is_open, is_answered, was_refused;
	bool has_pattern; /* SDA has come back to low within a byte, or for its acknowledge */
	uint8_t address;
	size_t bytes;
	size_t unheeded_nacks; /* after which the master went on */
	size_t high_bits;      /* in its bytes */
	size_t even_bytes;     /* whose clock pulses come at a steady pace */
} Message;

typedef struct {
	Message message;
	const Scene *scene;
	uint64_t first_start; /* in that scene */
	bool has_rest;
	size_t whole, broken, empty;
	size_t bytes, unheeded_nacks, even_bytes, high_bits; /* of the messages not broken */
	size_t addressed; /* of those, the ones that a line which only rests would not give */
	size_t clock_edges, late_clock_edges; /* all, and those from each scene's first start on */
	bool answers[ADDRESSES];
	Glimpse data;
} Trial;

static void count_bytes(Trial *trial)
{
	const Message *message = &trial->message;

	trial->bytes += message->bytes;
	trial->even_bytes += message->even_bytes;
	trial->high_bits += message->high_bits;
	trial->unheeded_nacks += message->unheeded_nacks;
	trial->addressed +=
		message->address ? message->address != ADDRESSES - 1 : message->has_pattern;
	trial->answers[message->address] |= message->is_answered;
}

/*
 * A stop or a repeated start has one clock pulse of its own. Some masters stop within the last
 * acknowledge, but so does SPI with words of nine bits seem to do.
 */
static bool is_broken(const Message *message, const I2cEvent *end)
{
	if (end->clock_count || !message->bytes)
		return end->clock_count > 1;
	return end->kind != I2C_STOP || message->bytes < 2 || message->unheeded_nacks;
}
static void end_message(Trial *trial, const I2cEvent *event)
{
	if (!trial->message.is_open)
		return;
	if (is_broken(&trial->message, event)) {
		trial->broken++;
	} else if (trial->message.bytes) {
		trial->whole++;
		count_bytes(trial);
	} else {
		trial->empty++;
	}
}

/* Before a first start and after a last stop, the clock rests high for longer than in a bit. */
static void note_condition(Trial *trial, const I2cEvent *event)
{
	const Trace *clock = &trial->scene->traces[SCL_PIN];
	uint64_t time = trial->scene->span.from + event->at;
	size_t before = trace_edges_until(clock, time);
	double least_rest = 0.75 * trial->scene->lines[SCL_PIN]->beat.period;

	if (event->kind != I2C_STOP) {
		trial->first_start = MIN(trial->first_start, event->at);
		trial->has_rest |=
			!before || (double)(time - clock->edges[before - 1]) > least_rest;
	} else if (trial->whole) {
		trial->has_rest |= before == clock->count ||
		                   (double)(clock->edges[before] - time) > least_rest;
	}
}

static bool is_even(const I2cEvent *byte, uint64_t grain)
{
	uint64_t shortest = UINT64_MAX, longest = 0;

	/* A slave may hold the clock before the first bit. */
	for (size_t i = 2; i < I2C_BYTE_BITS; i++) {
		shortest = MIN(shortest, byte->clocks[i] - byte->clocks[i - 1]);
		longest = MAX(longest, byte->clocks[i] - byte->clocks[i - 1]);
	}
	return longest <= 2 * shortest + (shortest > 2 * grain ? 0 : grain);
}

static void take_acknowledge(Message *message, const I2cEvent *event)
{
	unsigned bits = (unsigned)event->byte << 1 | (event->kind == I2C_NACK);

	if (!message->bytes++) {
		message->address = event->byte >> 1;
		message->is_answered = event->kind == I2C_ACK;
	} else {
		message->has_pattern |= message->is_answered && (bits & (bits + 1));
	}
	message->high_bits += (size_t)__builtin_popcount(event->byte);
	message->unheeded_nacks += message->was_refused;
	message->was_refused = event->kind == I2C_NACK;
}

static void take_event(void *data, const I2cEvent *event)
{
	Trial *trial = data;
	Message *message = &trial->message;

	if (event->kind & (I2C_START | I2C_REPEATED_START | I2C_STOP)) {
		end_message(trial, event);
		*message = (Message){ .is_open = event->kind != I2C_STOP };
		note_condition(trial, event);
	} else if (event->kind & (I2C_ADDRESS | I2C_DATA)) {
		message->even_bytes += is_even(event, trial->scene->lines[SCL_PIN]->grain);
		if (event->kind == I2C_DATA)
			glimpse_add(&trial->data, event->byte);
	} else {
		take_acknowledge(message, event);
	}
}

static Trial try_pair(const Line *scl, const Line *sda, size_t most_edges)
{
	static const I2cSettings settings = { .scl = 1 << SCL_PIN, .sda = 1 << SDA_PIN };
	Trial trial = { 0 };

	for (Scene scene = { .lines = { scl, sda }, .most_edges = most_edges };
	     scene_next(&scene);) {
		g_autoptr(I2c) i2c = i2c_new(&settings, UINT_MAX, take_event, &trial);
		g_autoptr(GArray) runs = scene_runs(&scene);
		const Trace *clock = &scene.traces[SCL_PIN];

		trial.message = (Message){ 0 };
		trial.scene = &scene;
		trial.first_start = scene.span.to - scene.span.from;
		i2c_feed(i2c, (const void *)runs->data, runs->len);
		trial.scene = NULL;
		count_bytes(&trial);
		trial.clock_edges += clock->count;
		trial.late_clock_edges +=
			clock->count -
			trace_edges_until(clock, scene.span.from + trial.first_start);
	}
	return trial;
}

static bool is_hopeless(const Trial *trial)
{
	return trial->broken + trial->empty > 2 * trial->whole + 8;
}

/* A capture within a long read shows no idle bus, but one acknowledge after the other. */
static bool is_long_transfer(const Trial *trial)
{
	return trial->high_bits >= CONVINCING_HIGH_BITS && !trial->broken && !trial->empty;
}

static bool is_convincing(const Trial *trial, size_t line_count)
{
	if (2 * trial->even_bytes < trial->bytes || !trial->addressed ||
	    2 * trial->addressed < trial->whole || trial->broken > trial->whole ||
	    2 * trial->bytes * EDGES_OF_BYTE < trial->late_clock_edges)
		return false;
	if (trial->whole >= CONVINCING_MESSAGES + trial->broken)
		return true;
	if (line_count > MANY_LINES &&
	    (!trial->whole || trial->broken || trial->empty || trial->even_bytes < trial->bytes))
		return false;
	return (trial->has_rest || is_long_transfer(trial)) && !trial->unheeded_nacks &&
	       trial->bytes >= least_words_among(line_count) &&
	       8 * trial->bytes * EDGES_OF_BYTE >= trial->clock_edges &&
	       trial->bytes >= (trial->whole && !trial->broken ? 2 : CONVINCING_BYTES);
}

/* Where the clock rests low, a line that has nothing to do with it can change unpunished. */
static bool follows_clock(const Line *sda, const Line *scl)
{
	Clocking clocking = clocking_of(sda, scl, NULL, false);

	return clocking.stray <= clocking.clocked;
}

static bool is_better(const Trial *trial, const Trial *other)
{
	return trial->bytes - trial->unheeded_nacks + trial->addressed >
	       other->bytes - other->unheeded_nacks + other->addressed;
}

static void append_addresses(GString *text, const Trial *trial)
{
	size_t count = 0;

	for (unsigned address = 0; address < ADDRESSES; address++)
		if (trial->answers[address] && count++ < MOST_SHOWN_ADDRESSES)
			g_string_append_printf(text, "%s0x%02X",
			                       count == 1 ? ", answers from " : " ", address);
	g_string_append(text, !count                         ? ", no device answers"
	                      : count > MOST_SHOWN_ADDRESSES ? " ..."
	                                                     : "");
}

static Finding *describe(const Line *scl, const Line *sda, const Trial *trial, uint64_t samplerate)
{
	Finding *finding = finding_new("i2c", "I2C", "message");

	finding_connect(finding, SCL_PIN, "scl", scl)->least_pulse = beat_least_pulse(&scl->beat);
	finding_connect(finding, SDA_PIN, "sda", sda)->glimpse =
		trial->data.count ? glimpse_describe(&trial->data, I2C_BYTE_BITS) : NULL;
	append_clock_rate(finding->settings, &scl->beat, samplerate);
	append_addresses(finding->settings, trial);
	finding->count = MAX(1, trial->whole + trial->broken);
	finding->errors = trial->broken;
	finding->flaws = trial->broken + trial->empty;
	finding->bit_time = scl->beat.fastest;
	finding->least_bit_time = LEAST_CLOCK_PERIOD;
	return finding;
}

static Finding *find_for_clock(const Line *scl, const GPtrArray *lines, uint64_t samplerate)
{
	const Line *best = NULL;
	Trial best_trial = { 0 };

	for (guint i = 0; i < lines->len; i++) {
		const Line *sda = g_ptr_array_index(lines, i);

		/* The data line has fewer edges, but for the spikes as it changes hands. */
		if (sda->count < 4 || sda->meter->edges > 2 * scl->meter->edges)
			continue;

		Trial trial = try_pair(
			scl, sda, lines->len > MANY_LINES ? SCREENED_EDGES / 8 : SCREENED_EDGES);

		if (is_hopeless(&trial) || (lines->len > MANY_LINES && !trial.addressed))
			continue;
		trial = try_pair(scl, sda, 0);
		if (is_convincing(&trial, lines->len) && is_better(&trial, &best_trial) &&
		    follows_clock(sda, scl)) {
			best = sda;
			best_trial = trial;
		}
	}
	return best ? describe(scl, best, &best_trial, samplerate) : NULL;
}

void find_i2c(Search *search)
{
	for (guint i = 0; i < search->lines->len; i++) {
		const Line *scl = search_line(search, i);
		g_autoptr(GPtrArray) lines = search_partners(search, scl);
		Finding *finding = lines ? find_for_clock(scl, lines, search->samplerate) : NULL;

		if (finding)
			g_ptr_array_add(search->findings, finding);
	}
}
