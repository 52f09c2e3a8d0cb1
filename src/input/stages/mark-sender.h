/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sends an import's samples on their path, with its frames and trigger marks between them. */
#pragma once

#include "bus/path.h"
#include "input/stages/cancellation.h"
#include "input/stages/marks.h"

/* How the samples that the marks count become those that are sent. */
typedef struct {
	double rate;         /* before the downsampling; 0 if unknown */
	uint64_t downsample; /* at least 1 */
	uint64_t phase;      /* how many samples the first group lacks */
	uint64_t repeat;
} MarkScale;

/* Starts with the first four set. */
typedef struct {
	Marks *marks;
	SampleShape shape;
	MarkScale scale;
	Cancellation *cancellation;
	uint64_t sent;
	uint64_t counted_triggers; /* of those that the runs themselves count; see SampleShape */
	bool is_in_frame;
} MarkSender;

/* Whether that many samples have no mark among them. If so, the caller is to send them itself. */
bool mark_sender_passes(MarkSender *sender, uint64_t samples);

/* The runs may be overwritten. */
void mark_sender_send_runs(MarkSender *sender, Path *path, uint64_t *runs, size_t count);

/* For a path on which the client has no request. */
void mark_sender_send_block(MarkSender *sender, Path *path, uint8_t *logic, float *const *analog,
                            size_t count);

/* Sends a trigger mark that follows the last sample, and ends the frame. */
void mark_sender_end(MarkSender *sender, Path *path);
