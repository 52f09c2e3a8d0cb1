/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The side of the stages that faces import.c, which drives the reader and connects the client. */
#pragma once

#include "input/stages/cancellation.h"
#include "input/stages/pipeline.h"

/* In the order in which a pipeline goes through them. Until it flows, samples wait in a backlog. */
typedef enum {
	PIPELINE_UNDECLARED,
	PIPELINE_CHOOSING_CHANNELS, /* threshold=auto must see samples first */
	PIPELINE_AWAITING_CLIENT,
	PIPELINE_HOLDING, /* for the reader's timing, or the first runs that set the hysteresis */
	PIPELINE_FLOWING,
} PipelineState;

Pipeline *pipeline_new(const Options *options, const ClientLimits *limits, GError **error);
void pipeline_free(Pipeline *pipeline);

PipelineState pipeline_state(const Pipeline *pipeline);
double pipeline_file_rate(const Pipeline *pipeline);
bool pipeline_is_too_large(const Pipeline *pipeline);

/* Chooses the thresholds from the samples so far; if there are none, only if `must`. */
bool pipeline_choose_thresholds(Pipeline *pipeline, bool must, GError **error);

/* NULL until the channels are known. The caller takes the plan over, once. */
ChannelPlan *pipeline_take_plan(Pipeline *pipeline);

/* Lets samples flow. The channels must be known. */
bool pipeline_connect(Pipeline *pipeline, const BusOutlet *outlet, GError **error);

/* Sends the samples that are ready, though they do not fill a packet. */
void pipeline_flush(Pipeline *pipeline);

/* Delivers all that is held, and then the end packet. It must be connected. */
bool pipeline_finish(Pipeline *pipeline, GError **error);

/* Whether all samples before stop=, or the client's limit, have gone through without a failure. */
bool pipeline_has_whole_window(const Pipeline *pipeline);

void pipeline_set_interrupt_effect(Pipeline *pipeline, InterruptEffect effect);

/* Drops all further samples. Any thread may call it. */
void pipeline_cancel(Pipeline *pipeline);
