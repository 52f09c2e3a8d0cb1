/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The signals that a file offers, and the parts of them that are picked as channels. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* How the bits of a vector are numbered. Bit 0 is the least significant. */
typedef struct {
	int64_t first_index;
	int step; /* 1 or -1; 0 for a signal that is no vector */
} BitNumbering;

static inline int64_t bit_index(BitNumbering numbering, size_t bit)
{
	return numbering.first_index + numbering.step * (int64_t)bit;
}

typedef struct {
	uint32_t width; /* 0: nothing to show; 1 for an analog signal */
	BitNumbering numbering;
	uint32_t depth;  /* of its scope */
	uint32_t source; /* below the number of signals; aliases share it */
	bool is_analog, is_constant;
} Signal;

/* Some adjoining bits of one signal. */
typedef struct {
	size_t signal;
	uint32_t first_bit, width;
} Pick;

/* All the signals of a file. */
typedef struct {
	const Signal *signals;
	size_t count;
	uint64_t most_channels; /* the numchannels option; 0: all */
	/* Appends a signal's full path, without its range. */
	void (*append_path)(const void *data, size_t signal, GString *path);
	const void *data;
} SignalList;
