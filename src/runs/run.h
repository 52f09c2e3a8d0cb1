/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The common currency: a run is a state and how many samples it lasts.
 *
 * In memory a run is an array of 64-bit words: its length, then the state. A state is the logic
 * levels (channel 0 in the lowest bit), then a float for each analog channel, then, if the source
 * has trigger marks, how many it has had so far. Each part fills whole words.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
	size_t logic_channels;
	size_t analog_channels;
	bool has_marks;
} SampleShape;

enum { RUN_LENGTH = 0, RUN_STATE = 1 };

/* The words of a run of up to 64 logic channels and nothing else. */
enum { NARROW_RUN_WORDS = 2 };

/* The same two words by name, for code that only ever sees such runs. */
typedef struct {
	uint64_t length, levels;
} NarrowRun;

static inline size_t shape_unitsize(const SampleShape *shape)
{
	return (shape->logic_channels + 7) / 8;
}

/* What one sample costs a client. */
static inline size_t shape_sample_bytes(const SampleShape *shape)
{
	return shape_unitsize(shape) + shape->analog_channels * sizeof(float);
}

static inline size_t shape_logic_words(const SampleShape *shape)
{
	return (shape->logic_channels + 63) / 64;
}

static inline size_t shape_state_words(const SampleShape *shape)
{
	return shape_logic_words(shape) + (shape->analog_channels + 1) / 2 + shape->has_marks;
}

static inline size_t shape_run_words(const SampleShape *shape)
{
	return RUN_STATE + shape_state_words(shape);
}

/* How many runs to gather before passing them on: few enough to stay in the first-level cache. */
static inline size_t shape_batch_runs(const SampleShape *shape)
{
	return MAX(1, 2048 / shape_run_words(shape));
}

/* Where in a state the value of an analog channel starts, in bytes. */
static inline size_t shape_analog_offset(const SampleShape *shape, size_t channel)
{
	return shape_logic_words(shape) * sizeof(uint64_t) + channel * sizeof(float);
}

static inline float state_analog(const uint64_t *state, size_t offset)
{
	float value;

	memcpy(&value, (const char *)state + offset, sizeof(value));
	return value;
}

static inline void state_set_analog(uint64_t *state, size_t offset, float value)
{
	memcpy((char *)state + offset, &value, sizeof(value));
}

/* A stage that takes runs in order. It may overwrite them. */
typedef struct {
	bool (*take)(void *data, uint64_t *runs, size_t count, GError **error);
	void *data;
} RunSink;

/* Runs that a stage has made. They last until its next call, and may be overwritten. */
typedef struct {
	uint64_t *runs;
	size_t count;
} RunList;

/* For a stage's loop, which is then compiled a second time for the constant NARROW_RUN_WORDS. */
#define RUN_LOOP static inline __attribute__((always_inline))
