/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The bit timing of a CAN receiver: where frames start, and where their bits are read. */
#include "protocols/can/can.h"

#include "protocols/can/can-parser.h"

#define NEVER UINT64_MAX

/* Sample numbers are worked out in doubles, which are exact well past this. */
#define MAX_BIT_SAMPLES 1e12

/* Stuffing allows five recessive bits in a frame, and at least eight come between two frames. */
enum { BITS_OF_FREE_BUS = 7 };

typedef enum { BUS_FREE, IN_FRAME, AFTER_ERROR } Phase;

struct Can {
	CanSettings settings;
	CanParser parser;
	Phase phase;
	bool is_recessive;
	uint64_t position, rose_at;
	/* The next bit is read `bits_since` bit times and a delay after `anchor`. */
	double anchor, bit_samples, delay;
	unsigned bits_since;
	uint64_t due;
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

	Can *can = g_new(Can, 1);

	*can = (Can){ .settings = *settings,
		      .parser = { .wanted = wanted, .sink = sink, .data = data },
		      .is_recessive = true,
		      .due = NEVER };
	return can;
}

void can_free(Can *can)
{
	g_free(can);
}

static void set_rate(Can *can, bool is_fast)
{
	can->bit_samples =
		is_fast ? can->settings.samples_per_fast_bit : can->settings.samples_per_bit;
	can->delay = can_sample_delay(&can->settings, is_fast);
}

static inline void await_bit(Can *can)
{
	double offset = can->bit_samples * can->bits_since;

	can->due = (uint64_t)(int64_t)(can->anchor + offset + can->delay);
}

static void end_frame(Can *can, uint64_t at, CanProgress progress)
{
	if (progress != CAN_FRAME_WAS_SPIKE)
		can_parser_end(&can->parser, at, at + (uint64_t)(can->bit_samples - can->delay));
	can->phase = progress == CAN_FRAME_IS_BROKEN ? AFTER_ERROR : BUS_FREE;
	can->due = NEVER;
}

static inline void read_bit(Can *can, uint64_t at)
{
	bool was_fast = can->parser.is_fast;
	CanProgress progress = can_parser_take(&can->parser, at, can->is_recessive);

	if (progress != CAN_FRAME_GOES_ON) {
		end_frame(can, at, progress);
		return;
	}
	/* The rate changes at a sample point, so the next one is a whole bit of the new rate away.
	 */
	if (can->parser.is_fast != was_fast) {
		set_rate(can, !was_fast);
		can->anchor = (double)at + 0.5 - can->delay;
		can->bits_since = 0;
	}
	can->bits_since++;
	await_bit(can);
}

/* An edge to dominant starts a frame, or else the bit that is read next. */
static inline void take_falling_edge(Can *can, uint64_t at)
{
	bool is_due = can->due == at;

	if (can->phase == AFTER_ERROR &&
	    (double)(at - can->rose_at) < BITS_OF_FREE_BUS * can->settings.samples_per_bit)
		return;
	if (can->phase != IN_FRAME) {
		can->phase = IN_FRAME;
		can_parser_begin(&can->parser, at);
		set_rate(can, false);
	}
	can->anchor = (double)(int64_t)at;
	can->bits_since = 0;
	if (!is_due)
		await_bit(can);
}

void can_feed(Can *can, const NarrowRun *runs, size_t count)
{
	for (const NarrowRun *run = runs; run < runs + count; run++) {
		bool is_recessive = run->levels & can->settings.line;

		if (!run->length)
			continue;
		if (is_recessive && !can->is_recessive)
			can->rose_at = can->position;
		else if (!is_recessive && can->is_recessive)
			take_falling_edge(can, can->position);
		can->is_recessive = is_recessive;
		for (can->position += run->length; can->due < can->position;)
			read_bit(can, can->due);
	}
}

uint64_t can_position(const Can *can)
{
	return can->position;
}

const CanFrame *can_unfinished_frame(const Can *can)
{
	return can->phase == IN_FRAME ? &can->parser.frame : NULL;
}
