/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/mark-sender.h"

#include <math.h>

#define NS_PER_SECOND 1e9L

/* A mark goes where an edge at its position would: to the group of samples that holds it. */
static uint64_t next_position(const MarkSender *sender)
{
	const MarkScale *scale = &sender->scale;
	uint64_t position = marks_first(sender->marks)->position;

	if (position == NO_MARK)
		return NO_MARK;
	return (position + scale->phase) / scale->downsample * scale->repeat;
}

/* Only the lead is scaled and rounded, so that frames which adjoined still do. */
static uint64_t true_start(const MarkSender *sender, const Mark *frame)
{
	const MarkScale *scale = &sender->scale;
	long double lead = ((long double)frame->lead - (long double)scale->phase) /
	                   (long double)scale->downsample * (long double)scale->repeat;

	return (uint64_t)fminl(fmaxl(0, (long double)sender->sent + roundl(lead)), 0x1p63L);
}

/* Frames keep the file's time 0. Without them, the time starts at the first sample. */
static void send_start_time(const MarkSender *sender, Path *path, bool has_frames)
{
	const StartTime *start = marks_start_time(sender->marks);
	const MarkScale *scale = &sender->scale;
	long double skipped = start->skipped;

	if (scale->rate > 0)
		skipped -= (long double)scale->phase / scale->rate;

	long double ns =
		(long double)start->ns + (has_frames ? 0 : roundl(skipped * NS_PER_SECOND));

	if (start->is_known && fabsl(ns) < 0x1p63L)
		path_set_start_time(path, (int64_t)ns);
}

static void begin_frame(MarkSender *sender, Path *path, const Mark *frame)
{
	if (sender->is_in_frame)
		path_end_frame(path);
	path_begin_frame(path, true_start(sender, frame));
	sender->is_in_frame = true;
}

/* A frame that is left with no samples is dropped, and so is its trigger mark. */
static void send_due_marks(MarkSender *sender, Path *path, bool samples_follow)
{
	bool has_frame = false, has_trigger = false;
	Mark frame = { 0 };

	for (; next_position(sender) <= sender->sent; marks_drop_first(sender->marks)) {
		const Mark *mark = marks_first(sender->marks);

		if (mark->kind == MARK_FRAME) {
			/* That mark follows the last sample of the frame before. */
			if (has_trigger && !has_frame && sender->sent)
				path_send_trigger(path);
			frame = *mark;
			has_frame = true;
		}
		has_trigger = mark->kind == MARK_TRIGGER;
	}
	if (!sender->sent)
		send_start_time(sender, path, has_frame);
	if (has_frame && !samples_follow)
		return;
	if (has_frame)
		begin_frame(sender, path, &frame);
	if (has_trigger)
		path_send_trigger(path);
}

/* The first sample is a stop too, since the start time must go before it. */
static uint64_t samples_before_stop(const MarkSender *sender)
{
	uint64_t position = next_position(sender);

	return sender->sent ? position - MIN(position, sender->sent) : 0;
}

bool mark_sender_passes(MarkSender *sender, uint64_t samples)
{
	if (sender->shape.has_marks || samples > samples_before_stop(sender))
		return false;
	sender->sent += samples;
	return true;
}

static bool counts_new_trigger(const MarkSender *sender, const uint64_t *run)
{
	return sender->shape.has_marks &&
	       run[shape_run_words(&sender->shape) - 1] != sender->counted_triggers;
}

/* Sends the runs that come before any mark, and returns their number. */
static size_t send_unmarked_runs(MarkSender *sender, Path *path, const uint64_t *runs, size_t count)
{
	uint64_t room = samples_before_stop(sender);
	size_t taken = 0;

	for (const uint64_t *run = runs;
	     taken < count && run[RUN_LENGTH] <= room && !counts_new_trigger(sender, run);
	     taken++, run += shape_run_words(&sender->shape)) {
		room -= run[RUN_LENGTH];
		sender->sent += run[RUN_LENGTH];
	}
	if (taken)
		path_send_runs(path, runs, taken);
	return taken;
}

static void send_marked_run(MarkSender *sender, Path *path, uint64_t *run)
{
	uint64_t left = run[RUN_LENGTH];

	do {
		send_due_marks(sender, path, true);
		if (counts_new_trigger(sender, run)) {
			sender->counted_triggers = run[shape_run_words(&sender->shape) - 1];
			path_send_trigger(path);
		}
		run[RUN_LENGTH] = MIN(left, next_position(sender) - sender->sent);
		left -= run[RUN_LENGTH];
		sender->sent += run[RUN_LENGTH];
		path_send_runs(path, run, 1);
	} while (left && !cancellation_poll(sender->cancellation));
}

void mark_sender_send_runs(MarkSender *sender, Path *path, uint64_t *runs, size_t count)
{
	size_t run_words = shape_run_words(&sender->shape);

	for (size_t done = 0; done < count; done++) {
		done += send_unmarked_runs(sender, path, runs + done * run_words, count - done);
		if (done == count || cancellation_poll(sender->cancellation))
			return;
		send_marked_run(sender, path, runs + done * run_words);
	}
}

void mark_sender_send_block(MarkSender *sender, Path *path, uint8_t *logic, float *const *analog,
                            size_t count)
{
	const SampleShape *shape = &sender->shape;
	g_autofree float **values = g_new(float *, shape->analog_channels);

	for (size_t done = 0, piece; done < count; done += piece) {
		send_due_marks(sender, path, true);
		piece = MIN(count - done, next_position(sender) - sender->sent);
		for (size_t i = 0; i < shape->analog_channels; i++)
			values[i] = analog[i] + done;
		bus_send_block(path_bus(path),
		               shape->logic_channels ? logic + done * shape_unitsize(shape) : NULL,
		               values, piece);
		sender->sent += piece;
	}
}

void mark_sender_end(MarkSender *sender, Path *path)
{
	if (!cancellation_poll(sender->cancellation))
		send_due_marks(sender, path, false);
	if (sender->is_in_frame)
		path_end_frame(path);
	sender->is_in_frame = false;
}
