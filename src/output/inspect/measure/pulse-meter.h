/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The measurements of one logic channel, over all of its edges. Times are in samples. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Pulses are counted by their width, in two classes to an octave: 1, 2, 3, 4-5, 6-7, 8-11, ... */
enum { WIDTH_CLASSES = 48 };

typedef struct {
	uint64_t count, length, high;
} PeriodSum;

/* Starts as all zeros. The arrays of two have an entry for each level. */
typedef struct {
	uint64_t edges;
	uint64_t time_at[2], longest[2];
	uint64_t shortest[2]; /* of whole pulses; 0 if there is none */
	uint64_t pulses[WIDTH_CLASSES];
	/* Those no longer than their neighbours, as a glitch is and the pieces beside it are not.
	 */
	uint64_t dips[WIDTH_CLASSES];
	/* From one rising edge to the next. A regular period is about as long as the one before. */
	PeriodSum periods, regular_periods;
	uint64_t fingerprint; /* of the edges' times */

	bool level;
	uint64_t since;       /* the latest edge, or the start of the frame */
	uint64_t frame_edges; /* so far in this frame */
	uint64_t last_high, last_period;
	uint64_t last_width; /* of the latest whole pulse, as the next two are */
	unsigned last_class;
	bool may_be_dip;
} PulseMeter;

/* No pulse and no period reaches from one frame into the next. */
void pulse_meter_begin_frame(PulseMeter *meter, uint64_t time, bool level);
void pulse_meter_add(PulseMeter *meter, const uint64_t *edges, size_t count);
void pulse_meter_end_frame(PulseMeter *meter, uint64_t time);

/* The least width in a class, which is one more than the greatest in the class before. */
uint64_t width_class_start(unsigned width_class);

/* The sum of the classes that lie entirely below this width. */
uint64_t count_below(const uint64_t classes[WIDTH_CLASSES], uint64_t width);

typedef enum { RHYTHM_NONE, RHYTHM_STEADY, RHYTHM_BURSTS, RHYTHM_IRREGULAR } RhythmKind;

typedef struct {
	RhythmKind kind; /* none without a whole period */
	double period;   /* the mean; of bursts, without their pauses */
	double duty;     /* in the same periods, or without any in the whole capture */
} Rhythm;

Rhythm pulse_meter_rhythm(const PulseMeter *meter);

/* A steady clock does not. */
bool pulse_meter_rests(const PulseMeter *meter);

/* The level that lasts longest at a stretch. */
bool pulse_meter_resting_level(const PulseMeter *meter);
