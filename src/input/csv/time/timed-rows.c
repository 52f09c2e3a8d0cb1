/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/time/timed-rows.h"

bool timed_rows_add(CsvTiming *timing, const uint64_t *added, size_t count, GError **error)
{
	size_t words = timing->rows->run_words;
	RowFigures figures = timing->figures;
	const uint64_t *before = figures.count ? timing->last_row : added,
		       *end = added + count * words;

	if (!backlog_add(timing->rows, added, count, error))
		return false;
	figures.are_samples |= timing->axis->shape.analog_channels > 0;
	for (const uint64_t *row = figures.count ? added : added + words; row < end;
	     before = row, row += words) {
		uint64_t step = row[ROW_TIME] - before[ROW_TIME], differences = 0;

		figures.greatest_step = MAX(figures.greatest_step, step);
		/* Taking 1 away makes a step of 0 the greatest of all, so that it does not count.
		 */
		figures.least_step = MIN(figures.least_step - 1, step - 1) + 1;
		figures.empty_steps += !step;
		figures.are_samples |= figures.last_repeats;
		for (size_t i = RUN_STATE; i < words && !figures.are_samples; i++)
			differences |= row[i] ^ before[i];
		figures.last_repeats = !differences;
	}
	memmove(timing->last_row, before, words * sizeof(*before));
	figures.count += count;
	figures.span = before[ROW_TIME];
	timing->figures = figures;
	return true;
}
