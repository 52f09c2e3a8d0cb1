/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/rows/fast-path.h"

#include "input/csv/rows/piece-converter.h"

/* A piece and its rows stay in the second-level cache. */
enum { PIECE_BYTES = 128 << 10, PIECE_ROW_WORDS = 1 << 17, RING_PIECES = 6 };

struct FastPath {
	Schema *schema;
	Workers *workers;
	Block *blocks[2]; /* one for each thread */
	const char *uncut, *end;
	Piece ring[RING_PIECES];
	size_t oldest, newest; /* counts of pieces */
};

static void do_job(void *fast, Job *piece, unsigned thread)
{
	convert_piece(((FastPath *)fast)->blocks[thread], (Piece *)piece);
}

FastPath *fast_path_new(Schema *schema)
{
	FastPath *fast = g_new(FastPath, 1);

	*fast = (FastPath){ schema, workers_new(do_job, fast), .blocks[0] = block_new(schema) };
	return fast;
}

void fast_path_free(FastPath *fast)
{
	workers_free(fast->workers);
	for (Piece *piece = fast->ring; piece < fast->ring + RING_PIECES; piece++) {
		g_free(piece->rows);
		g_free(piece->clocks);
	}
	g_clear_pointer(&fast->blocks[0], block_free);
	g_clear_pointer(&fast->blocks[1], block_free);
	g_free(fast);
}

void fast_path_begin(FastPath *fast, const char *start, const char *end)
{
	size_t size = fast->blocks[0] ? (size_t)MAX(0, end - start - BLOCK_SLACK) : 0;
	const char *last = memrchr(start, fast->schema->line_end, size);

	fast->uncut = start;
	fast->end = last ? last + 1 : start;
	if (!fast->blocks[1] && size > (size_t)2 * PIECE_BYTES && g_get_num_processors() > 1) {
		fast->blocks[1] = block_new(fast->schema);
		workers_hire(fast->workers, 1);
	}
}

static void reset_piece(const TimeAxis *axis, Piece *piece, const char *start, unsigned remarks)
{
	g_free(piece->clocks);
	piece->clocks = g_memdup2(axis->clocks, axis->clock_count * sizeof(CsvClock));
	piece->start = start;
	piece->told_remarks = remarks;
}

/* Returns whether it has any pieces. */
static bool fill_ring(FastPath *fast, unsigned told_remarks)
{
	size_t words = axis_row_words(&fast->schema->axis);

	while (fast->uncut < fast->end && fast->newest - fast->oldest < RING_PIECES) {
		Piece *piece = &fast->ring[fast->newest++ % RING_PIECES];
		const char *least = fast->uncut + MIN(fast->end - fast->uncut, PIECE_BYTES);

		reset_piece(&fast->schema->axis, piece, fast->uncut, told_remarks);
		fast->uncut = piece->end = (char *)rawmemchr(least - 1, fast->schema->line_end) + 1;
		piece->room = MIN(PIECE_ROW_WORDS / words + 1, (size_t)(piece->end - piece->start));
		piece->rows = g_renew(uint64_t, piece->rows, piece->room * words + 1);
		workers_add(fast->workers, &piece->job);
	}
	return fast->oldest < fast->newest;
}

/* The piece that `at` is in, once it is done; or NULL. Earlier ones are dropped. */
static Piece *wait_for_piece(FastPath *fast, const char *at, unsigned told_remarks)
{
	for (; fill_ring(fast, told_remarks); fast->oldest++) {
		Piece *oldest = &fast->ring[fast->oldest % RING_PIECES];

		workers_wait(fast->workers, &oldest->job, true);
		if (at < oldest->end)
			return oldest;
	}
	return NULL;
}

void fast_path_end(FastPath *fast)
{
	fast->uncut = fast->end;
	wait_for_piece(fast, fast->end, 0);
}

const Piece *fast_path_convert(FastPath *fast, const char *at, unsigned told_remarks)
{
	TimeAxis *axis = &fast->schema->axis;
	Piece *piece = wait_for_piece(fast, at, told_remarks);
	/*
	 * The piece was converted ahead of time, on the guess that it starts at a row and that its
	 * times follow on from those before it.
	 */
	bool fits = piece && piece->start == at && piece->count;

	for (size_t i = 0; fits && i < axis->clock_count; i++) {
		const CsvClock *clock = &axis->clocks[i], *ahead = &piece->clocks[i];

		fits = clock->first == ahead->first &&
		       clock->wrapped_seconds == ahead->wrapped_seconds &&
		       clock->first + piece->rows[axis_time_word(axis, i)] >= clock->latest;
	}
	if (piece && !fits) {
		reset_piece(axis, piece, at, told_remarks);
		convert_piece(fast->blocks[0], piece);
	}
	if (!piece || !piece->count)
		return NULL;

	const uint64_t *last = piece->rows + (piece->count - 1) * axis_row_words(axis);

	for (size_t i = 0; i < axis->clock_count; i++) {
		CsvClock *clock = &axis->clocks[i];

		clock->latest = clock->first + last[axis_time_word(axis, i)];
		clock->finest_exponent =
			MIN(clock->finest_exponent, piece->clocks[i].finest_exponent);
		clock->most_digits = MAX(clock->most_digits, piece->clocks[i].most_digits);
	}
	return piece;
}
