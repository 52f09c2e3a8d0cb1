/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides which of a source's samples make up the capture: the rate, the trigger and the limits. */
#pragma once

#include "bus/bus.h"
#include "bus/capture-request.h"
#include "bus/source-mark.h"

typedef struct Gate Gate;

/* Refuses a request that could never give a capture. `source_rate` is 0 if there is none. */
Gate *gate_new(const SampleShape *shape, uint64_t source_rate, const CaptureRequest *request,
               GError **error);
void gate_free(Gate *gate);

/* Before any runs or marks are passed. */
void gate_connect(Gate *gate, Bus *bus);

/* Takes runs at the source's rate, none of which is empty. */
bool gate_pass(Gate *gate, const uint64_t *runs, size_t count, GError **error);

/* A trigger and the history never reach across a gap between two of the source's frames. */
void gate_take_mark(Gate *gate, SourceMark mark);

void gate_set_start_time(Gate *gate, int64_t start_ns);

/* For when no more runs come, whatever the cause: ends the frame, or sends the last moments. */
bool gate_finish(Gate *gate, GError **error);

typedef enum {
	GATE_AWAITS_TRIGGER,
	GATE_AWAITS_STOP,
	GATE_PASSES,
	GATE_HAS_ENOUGH,
} GateState;

typedef struct {
	GateState state;
	uint64_t samplerate;    /* of the capture */
	uint64_t limit;         /* of each frame; 0: none */
	uint64_t wanted_frames; /* 0 for one capture that is no frame */
	uint64_t samples_sent, whole_frames;
	/* How many of the source's samples complete the capture; 0 if a trigger decides. */
	uint64_t samples_needed;
	/* At a lower rate: the source's samples that a kept sample which has begun still needs. */
	uint64_t short_of_whole_sample;
} GateFigures;

GateFigures gate_figures(const Gate *gate);
