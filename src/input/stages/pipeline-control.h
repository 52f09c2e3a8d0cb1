/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The side of the stages that faces import.c, which drives the reader and connects the client. */
#pragma once

#include "input/stages/pipeline.h"

Pipeline *pipeline_new(const Options *options, const ClientLimits *limits, GError **error);
void pipeline_free(Pipeline *pipeline);

bool pipeline_is_declared(const Pipeline *pipeline);
double pipeline_file_rate(const Pipeline *pipeline);
bool pipeline_is_too_large(const Pipeline *pipeline);

/* The client's channels are known with the declaration, unless threshold=auto must see samples. */
bool pipeline_has_channels(const Pipeline *pipeline);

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

/* Whether all samples before stop= have been handed on, and have not failed to go through. */
bool pipeline_has_whole_window(const Pipeline *pipeline);

/* For a reader that fetches its own bytes; a stream is broken off by whoever feeds it. */
void pipeline_end_reading_on_interrupt(Pipeline *pipeline);

/* Drops all further samples. Any thread may call it. */
void pipeline_cancel(Pipeline *pipeline);

/* From now on, an interrupt also ends the delivery, if that goes on for long. */
void pipeline_cancel_on_interrupt(Pipeline *pipeline);
