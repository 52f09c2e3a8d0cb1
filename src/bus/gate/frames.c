/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/gate/frames.h"

void frames_feed(Frames *frames, const uint64_t *runs, size_t count)
{
	frames->runs = runs;
	frames->run_count = count;
	frames->used = 0;
}

static bool take(Frames *frames, const uint64_t *runs, size_t count, uint64_t samples,
                 GError **error)
{
	frames->position += samples;
	if (frames->is_open) {
		bus_send_runs(frames->bus, runs, count);
		frames->samples_sent += samples;
	}
	return !frames->history || history_add(frames->history, runs, count, error);
}

static void leave_runs(Frames *frames, size_t count)
{
	frames_feed(frames, frames->runs + count * shape_run_words(&frames->shape),
	            frames->run_count - count);
}

static bool take_from_first_run(Frames *frames, uint64_t room, GError **error)
{
	uint64_t *piece = memcpy(frames->piece, frames->runs,
	                         shape_run_words(&frames->shape) * sizeof(*piece));

	piece[RUN_LENGTH] = MIN(room, piece[RUN_LENGTH] - frames->used);
	frames->used += piece[RUN_LENGTH];
	if (frames->used == frames->runs[RUN_LENGTH])
		leave_runs(frames, 1);
	return take(frames, piece, 1, piece[RUN_LENGTH], error);
}

static bool take_whole_runs(Frames *frames, uint64_t room, GError **error)
{
	const uint64_t *first = frames->runs, *run = first;
	size_t run_words = shape_run_words(&frames->shape), count = 0;
	uint64_t left = room;

	for (; count < frames->run_count && run[RUN_LENGTH] <= left; count++, run += run_words)
		left -= run[RUN_LENGTH];
	leave_runs(frames, count);
	return take(frames, first, count, room - left, error);
}

bool frames_advance(Frames *frames, uint64_t position, GError **error)
{
	while (frames->position < position && frames->run_count) {
		uint64_t room = (frames->is_open ? MIN(position, frames->end) : position) -
		                frames->position;
		bool must_cut = frames->used || frames->runs[RUN_LENGTH] > room;

		if (!(must_cut ? take_from_first_run : take_whole_runs)(frames, room, error))
			return false;
		if (frames->position == frames->end)
			frames_end(frames);
	}
	return true;
}

uint64_t frames_next_start(const Frames *frames)
{
	return frames->position - (frames->history ? history_samples(frames->history) : 0);
}

static void mark_begin(Frames *frames, uint64_t position)
{
	bus_begin_frame(frames->bus, frames->origin + position);
	frames->is_bus_in_frame = true;
}

static void mark_end(Frames *frames)
{
	if (frames->is_bus_in_frame)
		bus_end_frame(frames->bus);
	frames->is_bus_in_frame = false;
}

static bool send_history(void *bus, uint64_t *runs, size_t count, G_GNUC_UNUSED GError **error)
{
	bus_send_runs(bus, runs, count);
	return true;
}

bool frames_begin(Frames *frames, bool has_trigger, GError **error)
{
	frames->begun++;
	frames->is_open = true;
	frames->start = frames_next_start(frames);
	frames->end = frames->start + MIN(frames->length, UINT64_MAX - frames->start);
	if (frames->is_marked || frames->is_in_source_frame)
		mark_begin(frames, frames->start);
	if (frames->history &&
	    !history_replay(frames->history, (RunSink){ send_history, frames->bus }, error))
		return false;
	frames->samples_sent += frames->position - frames->start;
	if (has_trigger)
		bus_send_trigger(frames->bus);
	if (frames->position == frames->end)
		frames_end(frames);
	return true;
}

void frames_end(Frames *frames)
{
	if (!frames->is_open)
		return;
	frames->is_open = false;
	frames->whole += frames->position == frames->end;
	mark_end(frames);
}

void frames_follow_source(Frames *frames, bool is_in_frame)
{
	frames->is_in_source_frame = is_in_frame;
	if (frames->is_marked || !frames->is_open)
		return;
	mark_end(frames);
	if (is_in_frame)
		mark_begin(frames, frames->position);
}

void frames_pass_gap(Frames *frames, uint64_t origin)
{
	if (frames->is_marked) {
		frames->end = frames->position;
		frames_end(frames);
	}
	frames->end = frames->is_open ? frames->end - frames->position : 0;
	frames->start = frames->position = 0;
	frames->origin = origin;
	if (frames->history)
		history_forget(frames->history);
}
