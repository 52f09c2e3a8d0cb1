/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decodes a line as a UART with one setting, and counts what speaks for and against that. */
#pragma once

#include "output/inspect/identify/glimpse.h"
#include "output/inspect/identify/pulses.h"
#include "protocols/uart/uart.h"

/* Between the start and the stop bit: nine data bits and a parity bit. */
enum { UART_MOST_BITS = 10 };

typedef struct {
	double bit_time;
	bool is_inverted;
	unsigned data_bits;
	UartParity parity;
} UartFormat;

typedef struct {
	UartFormat format;
	size_t frames, errors; /* as the decoder counts them, without breaks */
	size_t breaks;         /* but not those before a 0x55, with which LIN begins each message */
	/*
	 * A good frame has no error, and each edge in it lies between two bits. A capture may begin
	 * within a frame, so one that is not good is a flaw only after the line's first rest.
	 */
	size_t good, flaws;
	size_t good_edges, flawed_edges; /* those of breaks count as flawed */

	/* The rest is about the good frames. */
	BitCount bits;
	Glimpse glimpse;
	size_t distinct_words;
	size_t start_codes; /* zeros after a break, with which DMX begins each packet */
	size_t lone_words, lone_pulses[UART_MOST_BITS + 2]; /* with one low pulse; by its length */
	/* From here on a word counts only a few times, lest a filler drown the others. */
	size_t counted;
	size_t unsettled_words; /* before the line's first rest, and so perhaps read out of step */
	size_t odd_words, top_bit_words; /* with an odd number of ones; with the highest bit set */
	size_t patterned;                /* with more than one low pulse */
	/* By level, where 0 is that of the start bit, and by length in bits. */
	size_t pulses[2][UART_MOST_BITS + 2];
	size_t periods[UART_MOST_BITS + 2]; /* from one falling edge to the next */
} UartTrial;

/* Passes over what the capture has of a frame that it begins in. `most_edges` may be 0, for all. */
UartTrial uart_try(const Line *line, UartFormat format, size_t most_edges);

/* Whether the line ever keeps the format's idle level for longer than any frame does. */
bool uart_line_rests(const Line *line, const UartFormat *format);

/* The share of the edges that are in good frames. */
double uart_trial_fit(const UartTrial *trial);
