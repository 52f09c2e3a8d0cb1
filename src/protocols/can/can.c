/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A receiver, and the one case in which it cannot read a bit from the timing alone: see
 * can_receiver_feed(). The runs are then held back while a copy tries whether the CRC comes out
 * right with the edge taken for ESI.
 */
#include "protocols/can/can.h"

#include "protocols/can/can-receiver.h"

/* Sample numbers are worked out in doubles, which are exact well past this. */
#define MAX_BIT_SAMPLES 1e12

/* Only noise makes this many in one frame. */
enum { MOST_HELD_RUNS = 1024 };

struct Can {
	CanReceiver receiver, trial;
	bool has_verdict, is_edge_esi;
	uint64_t verdict_at;
	NarrowRun held[MOST_HELD_RUNS];
	size_t held_count; /* 0 unless there is a trial */
};

static bool is_bit_length(double samples)
{
	return samples > 0 && samples < MAX_BIT_SAMPLES;
}

bool can_settings_are_valid(const CanSettings *settings)
{
	return settings->line && is_bit_length(settings->samples_per_bit) &&
	       is_bit_length(settings->samples_per_fast_bit) && settings->sample_point >= 0 &&
	       settings->sample_point <= 100;
}

Can *can_new(const CanSettings *settings, unsigned wanted, CanSink *sink, void *data)
{
	g_assert(can_settings_are_valid(settings));

	Can *can = g_new0(Can, 1);

	can_receiver_init(&can->receiver, settings, wanted, sink, data);
	return can;
}

void can_free(Can *can)
{
	g_free(can);
}

static void give_verdict(Can *can, bool is_edge_esi, uint64_t at)
{
	if (can->has_verdict)
		return;
	can->has_verdict = true;
	can->is_edge_esi = is_edge_esi;
	can->verdict_at = at;
}

static void judge_trial(void *can, const CanEvent *event)
{
	if (event->kind == CAN_ERROR || event->field == CAN_CRC_DELIMITER)
		give_verdict(can, event->kind != CAN_ERROR, event->at);
}

static void begin_trial(Can *can)
{
	can->has_verdict = false;
	can->trial = can->receiver;
	can->trial.parser.wanted = CAN_FIELD | CAN_ERROR;
	can->trial.parser.sink = judge_trial;
	can->trial.parser.data = can;
	can_receiver_settle_esi(&can->trial, true);
}

/* If the trial has failed, the held runs may reach into further frames. Those get no trial. */
static void end_trial(Can *can)
{
	const NarrowRun *run = can->held, *end = run + can->held_count;

	can->held_count = 0;
	can->receiver.parser.known_from = can->verdict_at;
	for (bool is_edge_esi = can->is_edge_esi; run < end; is_edge_esi = false) {
		can_receiver_settle_esi(&can->receiver, is_edge_esi);
		run = can_receiver_feed(&can->receiver, run, end);
	}
}

static void try_run(Can *can, NarrowRun run)
{
	run.levels &= can->receiver.settings.line;
	if (!run.length)
		return;
	if (!can->held_count)
		begin_trial(can);
	if (can->held_count && can->held[can->held_count - 1].levels == run.levels)
		can->held[can->held_count - 1].length += run.length;
	else
		can->held[can->held_count++] = run;
	if (can->held_count == MOST_HELD_RUNS)
		give_verdict(can, false, can->trial.position);
	can_receiver_feed(&can->trial, &run, &run + 1);
	if (can->has_verdict)
		end_trial(can);
}

void can_feed(Can *can, const NarrowRun *runs, size_t count)
{
	for (const NarrowRun *run = runs, *end = runs + count; run < end;) {
		if (!can->held_count)
			run = can_receiver_feed(&can->receiver, run, end);
		if (run < end)
			try_run(can, *run++);
	}
}

void can_finish(Can *can)
{
	if (!can->held_count)
		return;
	/* The trial has met no error, and a dominant ESI is by far the more common. */
	give_verdict(can, true, can->trial.position - 1);
	end_trial(can);
}

uint64_t can_position(const Can *can)
{
	return can->held_count ? can->trial.position : can->receiver.position;
}

const CanFrame *can_unfinished_frame(const Can *can)
{
	return can->receiver.phase == CAN_IN_FRAME ? &can->receiver.parser.frame : NULL;
}
