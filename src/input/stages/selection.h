/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses which of a file's signals become channels: by the user's wish, then by what fits. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/client.h"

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
	uint32_t source; /* below the number of candidates; aliases share it */
	bool is_analog, is_constant;
} Candidate;

typedef struct {
	size_t candidate;
	uint32_t first_bit, width;
} Pick;

typedef struct {
	const char *patterns;   /* the signals option */
	uint64_t most_channels; /* the numchannels option; 0: all */
	const ClientLimits *limits;
	/* Appends a candidate's full path, without its range. */
	void (*append_path)(const void *data, size_t candidate, GString *path);
	const void *data;
} SelectionRules;

/* Returns the Picks, in the candidates' order. There may be none, if there was none to show. */
GArray *select_channels(const Candidate *candidates, size_t count, const SelectionRules *rules,
                        GError **error);
