/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/window.h"

#include <inttypes.h>

#include "base/error.h"

bool window_init(Window *window, const SharedOptions *options, long double per_second,
                 uint64_t position, const char *unit, GError **error)
{
	const GivenTime *skip = &options->skip, *stop = &options->stop;

	*window = (Window){
		.start = skip->is_given ? given_time_ticks(skip, per_second) : position,
		.stop = stop->is_given ? given_time_ticks(stop, per_second) : UINT64_MAX,
		.position = position,
		.is_limited = skip->is_given || stop->is_given,
		.unit = unit,
	};
	if (per_second <= 0 && (given_time_has_unit(skip) || given_time_has_unit(stop)))
		return fail(error, ERROR_ARGUMENT,
		            "the file gives no sample rate, so skip= and stop= must be numbers of "
		            "samples");
	if (stop->is_given && window->stop <= window->start)
		return fail(error, ERROR_ARGUMENT,
		            "stop=%" PRIu64 " is not after the start at %s %" PRIu64, window->stop,
		            unit, window->start);
	return true;
}

uint64_t window_advance(Window *window, uint64_t length, uint64_t *before)
{
	uint64_t from = window->position, to = from + MIN(length, UINT64_MAX - from);
	uint64_t first = MAX(from, window->start), end = MIN(to, window->stop);

	*before = 0;
	if (!window->is_limited)
		return length;
	window->position = to;
	if (first >= end)
		return 0;
	window->has_begun = true;
	*before = first - from;
	return end - first;
}

size_t window_cut_runs(Window *window, uint64_t **runs, size_t count, size_t run_words)
{
	size_t inside = 0;
	uint64_t before;

	if (!window->is_limited)
		return count;
	for (uint64_t *run = *runs; count && !window_is_past(window); count--, run += run_words) {
		run[RUN_LENGTH] = window_advance(window, run[RUN_LENGTH], &before);
		if (window->has_begun)
			inside++;
		else
			*runs = run + run_words;
	}
	return inside;
}

bool window_check_end(const Window *window, GError **error)
{
	return window->has_begun || !window->is_limited ||
	       fail(error, ERROR_ARGUMENT,
	            "skip=%" PRIu64 " is after the file's end at %s %" PRIu64, window->start,
	            window->unit, window->position);
}
