/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The search behind a decoder's wait(): the next sample at which one of some conditions holds.
 * In every mask here, bit n stands for the decoder's channel n.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "runs/change-scan.h"

enum { SEARCH_MAX_CHANNELS = 64 };

/*
 * A condition is a row of clauses, mostly of one. A skip ends a clause, because it counts only
 * the samples on which the terms before it hold.
 */
typedef struct {
	uint64_t high, low, edge, no_edge;
	uint64_t skip; /* how many more samples must fit the masks before the clause holds */
	bool is_never, is_last;
	bool has_matched; /* in the last clause: whether the condition held at the match */
} Clause;

typedef struct {
	uint64_t start, end; /* sample numbers */
	const uint8_t *samples;
	size_t unitsize;
	const uint32_t *run_ends; /* as in Samples, or NULL */
} Chunk;

typedef struct {
	Clause *clauses;
	size_t clause_count, clause_room;
	uint64_t position; /* the sample of the latest match, or the next to look at */
	uint64_t levels;   /* at the latest match */
	/* The levels before `position`. A channel in neither mask has no known level. */
	uint64_t was_high, was_low;

	Chunk chunk;
	size_t run; /* of the chunk; none before it holds `position` */
	const int *bit_of_channel;
	uint64_t connected, readable;
	uint64_t scanned; /* the channels that `scan` is set up for */
	ChangeScan scan;
} Search;

/* Starts at sample 0, with no levels known. */
void search_init(Search *search);
void search_clear(Search *search);

/* Appends a clause that always holds. Set `clause_count` to 0 to start anew. */
Clause *search_add_clause(Search *search);

/*
 * The chunk starts at `position`. `bit_of_channel` has -1 for a channel that is not connected;
 * that one, and any that the samples have no bit for, reads as low.
 */
void search_enter(Search *search, const Chunk *chunk, const int *bit_of_channel, size_t channels);

/* Goes to the next match in the chunk or, returning false, to the chunk's end. */
bool search_find(Search *search);

/* The levels at `position`, which is in the chunk. */
uint64_t search_read_levels(const Search *search);
