/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/frames.h"

void frames_feed(Frames *frames, const uint64_t *runs, size_t count)
{
	frames->runs = runs;
	frames->runs_end = runs + count * NARROW_RUN_WORDS;
	frames->used = 0;
}

bool frames_has_samples(Frames *frames)
{
	while (frames->runs < frames->runs_end && !frames->runs[RUN_LENGTH])
		frames->runs += NARROW_RUN_WORDS;
	return frames->runs < frames->runs_end;
}

static bool take(Frames *frames, Bus *bus, const uint64_t *runs, size_t count, uint64_t samples,
                 GError **error)
{
	frames->position += samples;
	if (frames->is_open) {
		bus_send_runs(bus, runs, count);
		frames->samples_sent += samples;
	}
	return !frames->history || history_add(frames->history, runs, count, error);
}

static bool take_from_first_run(Frames *frames, Bus *bus, uint64_t room, GError **error)
{
	const uint64_t *run = frames->runs;
	uint64_t piece[NARROW_RUN_WORDS] = { MIN(room, run[RUN_LENGTH] - frames->used),
		                             run[RUN_STATE] };

	frames->used += piece[RUN_LENGTH];
	if (frames->used == run[RUN_LENGTH]) {
		frames->runs += NARROW_RUN_WORDS;
		frames->used = 0;
	}
	return take(frames, bus, piece, 1, piece[RUN_LENGTH], error);
}

static bool take_whole_runs(Frames *frames, Bus *bus, uint64_t room, GError **error)
{
	const uint64_t *first = frames->runs, *run = first;
	uint64_t left = room;

	for (; run < frames->runs_end && run[RUN_LENGTH] <= left; run += NARROW_RUN_WORDS)
		left -= run[RUN_LENGTH];
	frames->runs = run;
	return take(frames, bus, first, (size_t)(run - first) / NARROW_RUN_WORDS, room - left,
	            error);
}

bool frames_advance(Frames *frames, Bus *bus, uint64_t position, GError **error)
{
	while (frames->position < position && frames_has_samples(frames)) {
		uint64_t room = (frames->is_open ? MIN(position, frames->end) : position) -
		                frames->position;
		bool must_cut = frames->used || frames->runs[RUN_LENGTH] > room;

		if (!(must_cut ? take_from_first_run : take_whole_runs)(frames, bus, room, error))
			return false;
		if (frames->position == frames->end)
			frames_end(frames, bus);
	}
	return true;
}

uint64_t frames_next_start(const Frames *frames)
{
	return frames->position - (frames->history ? history_samples(frames->history) : 0);
}

bool frames_begin(Frames *frames, Bus *bus, bool has_trigger, GError **error)
{
	frames->begun++;
	frames->is_open = true;
	frames->start = frames_next_start(frames);
	frames->end = frames->start + MIN(frames->length, UINT64_MAX - frames->start);
	if (frames->is_marked)
		bus_begin_frame(bus, frames->start);
	if (frames->history && !history_send(frames->history, bus, error))
		return false;
	frames->samples_sent += frames->position - frames->start;
	if (has_trigger)
		bus_send_trigger(bus);
	if (frames->position == frames->end)
		frames_end(frames, bus);
	return true;
}

void frames_end(Frames *frames, Bus *bus)
{
	if (!frames->is_open)
		return;
	frames->is_open = false;
	frames->whole += frames->position == frames->end;
	if (frames->is_marked)
		bus_end_frame(bus);
}
