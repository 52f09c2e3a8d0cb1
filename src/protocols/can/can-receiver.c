/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/can/can-receiver.h"

#define NEVER UINT64_MAX

/* Stuffing allows five recessive bits in a frame, and at least eight come between two frames. */
enum { BITS_OF_FREE_BUS = 7 };

void can_receiver_init(CanReceiver *receiver, const CanSettings *settings, unsigned wanted,
                       CanSink *sink, void *data)
{
	*receiver = (CanReceiver){ .settings = *settings,
		                   .parser = { .wanted = wanted, .sink = sink, .data = data },
		                   .is_recessive = true,
		                   .due = NEVER };
}

static void set_rate(CanReceiver *receiver, bool is_fast)
{
	receiver->bit_samples = can_bit_samples(&receiver->settings, is_fast);
	receiver->delay = can_sample_delay(&receiver->settings, is_fast);
}

static inline uint64_t sample_point(const CanReceiver *receiver)
{
	double offset = receiver->bit_samples * receiver->bits_since;

	return (uint64_t)(int64_t)(receiver->anchor + offset + receiver->delay);
}

static void end_frame(CanReceiver *receiver, uint64_t at, CanProgress progress)
{
	if (progress != CAN_FRAME_WAS_SPIKE)
		can_parser_end(&receiver->parser, at,
		               at + (uint64_t)(receiver->bit_samples - receiver->delay));
	receiver->phase = progress == CAN_FRAME_IS_BROKEN ? CAN_AFTER_ERROR : CAN_BUS_FREE;
	receiver->due = NEVER;
}

/* The rate changes at a sample point, so the next one is a whole bit of the new rate away. */
static void switch_rate(CanReceiver *receiver, uint64_t at, bool is_fast)
{
	set_rate(receiver, is_fast);
	receiver->anchor = (double)at + 0.5 - receiver->delay;
	receiver->bits_since = 1;
	receiver->due = sample_point(receiver);
	if (is_fast) {
		receiver->esi_deadline = at + (uint64_t)receiver->settings.samples_per_bit;
		receiver->due = receiver->esi_deadline =
			MAX(receiver->esi_deadline, receiver->due) + 1;
	}
}

static inline void read_bit(CanReceiver *receiver)
{
	uint64_t at = receiver->due;
	bool was_fast = receiver->parser.is_fast;
	CanProgress progress = can_parser_take(&receiver->parser, at, receiver->is_recessive);

	if (progress != CAN_FRAME_GOES_ON) {
		end_frame(receiver, at, progress);
	} else if (receiver->parser.is_fast != was_fast) {
		switch_rate(receiver, at, !was_fast);
	} else {
		receiver->bits_since++;
		receiver->due = sample_point(receiver);
	}
}

static void stop_awaiting_esi(CanReceiver *receiver, uint64_t at)
{
	receiver->parser.known_from = MAX(receiver->parser.known_from, at);
	receiver->esi_deadline = 0;
	receiver->due = sample_point(receiver);
}

static inline void read_due_bits(CanReceiver *receiver)
{
	while (receiver->due < receiver->position) {
		if (G_UNLIKELY(receiver->esi_deadline))
			stop_awaiting_esi(receiver, receiver->esi_deadline);
		read_bit(receiver);
	}
}

void can_receiver_settle_esi(CanReceiver *receiver, bool is_edge_esi)
{
	stop_awaiting_esi(receiver, receiver->position);
	if (is_edge_esi)
		receiver->due = NEVER;
	read_due_bits(receiver);
}

/* An edge to dominant starts a frame, or else the bit that is read next. */
static inline void take_falling_edge(CanReceiver *receiver)
{
	uint64_t at = receiver->position;
	bool is_due = receiver->due == at && !receiver->esi_deadline;

	if (receiver->phase == CAN_AFTER_ERROR &&
	    (double)(at - receiver->rose_at) <
	            BITS_OF_FREE_BUS * receiver->settings.samples_per_bit)
		return;
	if (receiver->phase != CAN_IN_FRAME) {
		receiver->phase = CAN_IN_FRAME;
		can_parser_begin(&receiver->parser, at);
		set_rate(receiver, false);
	}
	receiver->anchor = (double)(int64_t)at;
	receiver->bits_since = 0;
	receiver->esi_deadline = 0;
	if (!is_due)
		receiver->due = sample_point(receiver);
}

const NarrowRun *can_receiver_feed(CanReceiver *receiver, const NarrowRun *run,
                                   const NarrowRun *end)
{
	for (; run < end; run++) {
		bool is_recessive = run->levels & receiver->settings.line;

		if (!run->length)
			continue;
		if (is_recessive && !receiver->is_recessive) {
			receiver->rose_at = receiver->position;
		} else if (!is_recessive && receiver->is_recessive) {
			if (receiver->esi_deadline && receiver->position > sample_point(receiver))
				break;
			take_falling_edge(receiver);
		}
		receiver->is_recessive = is_recessive;
		receiver->position += run->length;
		read_due_bits(receiver);
	}
	return run;
}
