/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/time/timed-rows.h"

enum { MEMORY_BYTES = 4 << 20, FETCHED_BYTES = 64 << 10 };

TimedRows *timed_rows_new(size_t row_words, const SampleShape *shape)
{
	TimedRows *rows = g_new(TimedRows, 1);

	*rows = (TimedRows){ row_words, spool_new(MEMORY_BYTES), .figures.least_step = UINT64_MAX,
		             .last = g_new0(uint64_t, row_words) };
	rows->figures.are_samples = shape->analog_channels;
	return rows;
}

void timed_rows_free(TimedRows *rows)
{
	if (!rows)
		return;
	spool_free(rows->spool);
	g_clear_error(&rows->read_error);
	g_free(rows->last);
	g_free(rows);
}

/* A state is mostly one word, for which this is faster than memcmp. */
bool rows_have_same_state(const uint64_t *row, const uint64_t *other, size_t row_words)
{
	uint64_t differences = 0;

	for (size_t i = RUN_STATE; i < row_words; i++)
		differences |= row[i] ^ other[i];
	return !differences;
}

bool timed_rows_add(TimedRows *rows, const uint64_t *added, size_t count, GError **error)
{
	size_t words = rows->row_words;
	RowFigures figures = rows->figures;
	const uint64_t *before = figures.count ? rows->last : added, *end = added + count * words;
	bool last_repeats = rows->last_repeats;

	if (!spool_append(rows->spool, added, count * words * sizeof(*added), error))
		return false;
	for (const uint64_t *row = figures.count ? added : added + words; row < end;
	     before = row, row += words) {
		uint64_t step = row[ROW_TIME] - before[ROW_TIME];

		figures.greatest_step = MAX(figures.greatest_step, step);
		figures.least_step = MIN(figures.least_step - 1, step - 1) + 1;
		figures.empty_steps += !step;
		figures.are_samples |= last_repeats;
		last_repeats = figures.are_samples || rows_have_same_state(row, before, words);
	}
	memmove(rows->last, before, words * sizeof(*before));
	figures.count += count;
	figures.span = rows->last[ROW_TIME];
	rows->figures = figures;
	rows->last_repeats = last_repeats;
	return true;
}

size_t row_cursor_fetch(RowCursor *cursor)
{
	TimedRows *rows = cursor->rows;
	size_t words = rows->row_words, bytes = words * sizeof(uint64_t);
	size_t most = FETCHED_BYTES / bytes + 1,
	       count = MIN(most, rows->figures.count - cursor->fetched);
	size_t overlap = cursor->fetched > 0;

	if (!cursor->buffer)
		cursor->buffer = g_malloc((most + 1) * bytes);
	if (!count || rows->read_error ||
	    !spool_read(rows->spool, (cursor->fetched - overlap) * bytes,
	                cursor->buffer + !overlap * words, (count + overlap) * bytes,
	                &rows->read_error))
		return 0;
	cursor->next = cursor->buffer + words;
	cursor->end = cursor->next + count * words;
	if (!overlap)
		memcpy(cursor->buffer, cursor->next, bytes);
	cursor->fetched += count;
	return count;
}
