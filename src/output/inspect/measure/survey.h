/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * One pass over a capture: measures every channel, and keeps some of the edges of each.
 * Times count the samples that were delivered, so that frames follow each other without their gaps.
 */
#pragma once

#include "output/inspect/measure/analog-meter.h"
#include "output/inspect/measure/edge-log.h"
#include "output/inspect/measure/pulse-meter.h"
#include "output/writer.h"

/* A logic channel. */
typedef struct {
	EdgeLog log;
	PulseMeter *meter; /* NULL if its level never changes */
	bool first_level;
	size_t measured; /* how many of the log's edges the meter has had */
} Track;

typedef struct {
	const Recording *recording;
	Track *tracks;        /* in the order of the recording's logic channels */
	AnalogMeter *analog;  /* in the order of its analog ones */
	uint64_t length;      /* of the logic samples */
	uint64_t frame_count; /* 1 for a capture that is not in frames */
	GArray *frames;       /* Span: the first of them, up to a limit */
	struct SurveyReader *reader;
} Survey;

Survey *survey_new(const Recording *recording);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

void survey_add_logic(Survey *survey, const Samples *samples);

/* At a gap, and at the end. The results are whole only after this. */
void survey_end_frame(Survey *survey);

/* How many samples the longest channel has, logic or analog. */
uint64_t survey_sample_count(const Survey *survey);
