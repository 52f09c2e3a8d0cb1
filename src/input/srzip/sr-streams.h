/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The streams of a .sr file: its logic samples and each analog channel are a series of chunks of
 * their own. They need not be of one length.
 */
#pragma once

#include "input/stages/pipeline.h"
#include "input/zip/archive.h"

typedef struct SrStreams SrStreams;

SrStreams *sr_streams_new(Archive *archive);
void sr_streams_free(SrStreams *streams);

/* The logic comes first, if it is read. See sr_sender_new() for `bits`, which outlives them. */
void sr_streams_add_logic(SrStreams *streams, const char *member, size_t unitsize,
                          const GArray *bits);

/* `channel` is its place among all of the file's. The name outlives the streams. */
void sr_streams_add_analog(SrStreams *streams, size_t channel, const char *name);

/* That of the longest, as stated. */
uint64_t sr_streams_length(const SrStreams *streams);

bool sr_streams_send(SrStreams *streams, Pipeline *pipeline, double rate, GError **error);
