/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A bus that has been found: its decoder's settings, and the evidence. */
#pragma once

#include "output/inspect/identify/line.h"

enum { MOST_PINS = 4, MOST_OPTIONS = 6 };

/* In samples. With fewer, a clock that is not quite symmetric loses pulses. */
#define LEAST_CLOCK_PERIOD 3

/* One of a decoder's channels. */
typedef struct {
	const char *id; /* NULL if it is not connected */
	size_t channel;
	const char *name;
	double least_pulse;  /* the shortest that the bus should have here, in samples; 0: any */
	uint64_t deglitched; /* see Line */
	char *glimpse;       /* of the data on it, or NULL */
} Pin;

typedef struct {
	const char *id;
	GVariant *value; /* a string, an int64 or a double */
} DecoderOption;

typedef struct {
	const char *decoder, *title; /* "i2c", "I2C" */
	Pin pins[MOST_PINS];         /* in the decoder's own order */
	DecoderOption options[MOST_OPTIONS];
	size_t option_count;
	GString *settings;  /* for people: "9600 baud, 8E1" */
	GPtrArray *guesses; /* sentences */

	const char *unit; /* what is counted: "frame" */
	uint64_t count, errors;
	uint64_t flaws;  /* all that speaks against it, to choose between two readings */
	bool is_excerpt; /* the counts are of a part of the capture */
	/* In samples: its fastest bits as measured, and the least for a safe decode. */
	double bit_time, least_bit_time;
	uint64_t late_start; /* if not 0, the sample at which the decoder has to begin */
} Finding;

Finding *finding_new(const char *decoder, const char *title, const char *unit);
void finding_free(Finding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finding, finding_free)

Pin *finding_connect(Finding *finding, size_t pin, const char *id, const Line *line);

/* Sinks a floating `value`. */
void finding_set_option(Finding *finding, const char *id, GVariant *value);

void finding_add_guess(Finding *finding, const char *sentence);
const Pin *finding_first_pin(const Finding *finding);

/* NULL if it does not use that channel. */
const Pin *finding_pin_on(const Finding *finding, size_t channel);
bool findings_use(const GPtrArray *findings, size_t channel);
size_t finding_pin_count(const Finding *finding);

/* Appends "400 kHz", or "100 kHz to 400 kHz". */
void append_clock_rate(GString *text, const Beat *beat, uint64_t samplerate);

/* What is to be searched, and what has been found there. */
typedef struct {
	GPtrArray *lines;    /* Line, the likeliest clocks first: data may look like a clock too */
	GPtrArray *findings; /* Finding */
	uint64_t samplerate; /* or 0 */
} Search;

static inline const Line *search_line(const Search *search, size_t index)
{
	return g_ptr_array_index(search->lines, index);
}

/* The lines that are on no bus so far. */
GPtrArray *search_free_lines(const Search *search);

/* The other free lines, if this one is free and may be a clock. Otherwise NULL. */
GPtrArray *search_partners(const Search *search, const Line *clock);

/* More lines than an analyzer has, as in a simulation, are searched with less patience. */
enum { MANY_LINES = 40 };

/* The more lines there are, the likelier it is that some fit together for a few words by chance. */
static inline size_t least_words_among(size_t line_count)
{
	return CLAMP(line_count / 4, 1, 8);
}

/* Whether a name has that word in it, in any letter case. */
bool name_suggests(const char *name, const char *word);
