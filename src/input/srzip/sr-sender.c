/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/srzip/sr-sender.h"

#include <math.h>

#include "base/words.h"
#include "runs/block-runs.h"
#include "runs/run-batch.h"

enum {
	/* A packet costs a decoder about as much as this many bytes do, so less is gathered. */
	LEAST_RUN_BYTES = 32 << 10,
	LEAST_DIRECT_BYTES = 256 << 10,
	GATHERED_BYTES = 2 << 20,
	MOST_DIRECT_BYTES = 4 << 20,
	/* Less than this is mostly an edge or two between long runs, unless it is this busy. */
	LEAST_BLOCK_BYTES = 16 << 10,
	LEAST_BUSY_WORDS = 256,
};

struct SrSender {
	Pipeline *pipeline;
	SampleShape file_shape;
	size_t stream_count, unitsize;
	const GArray *bits;

	uint8_t **gathered; /* a buffer for each stream */
	float **analog;     /* those of the analog streams */
	size_t count, capacity;

	RunBatch batch;
	uint64_t *file_run; /* scratch, in the file's shape */
	uint64_t *state;    /* scratch, in the declared shape */
	uint64_t *open_run; /* the latest run, which the next may lengthen */
};

static size_t unit_of(const SrSender *sender, size_t stream)
{
	return stream == 0 && sender->unitsize ? sender->unitsize : sizeof(float);
}

SrSender *sr_sender_new(Pipeline *pipeline, size_t unitsize, const GArray *bits)
{
	SrSender *sender = g_new0(SrSender, 1);
	const SampleShape *shape = pipeline_shape(pipeline);
	size_t first_analog = unitsize != 0;

	sender->pipeline = pipeline;
	sender->file_shape = (SampleShape){ 8 * unitsize, shape->analog_channels, false };
	sender->stream_count = first_analog + shape->analog_channels;
	sender->unitsize = unitsize;
	sender->bits = bits;
	sender->capacity = GATHERED_BYTES / shape_sample_bytes(&sender->file_shape);
	sender->gathered = g_new(uint8_t *, sender->stream_count);
	sender->analog = g_new(float *, shape->analog_channels);
	for (size_t i = 0; i < sender->stream_count; i++) {
		void *buffer = sender->gathered[i] =
			g_malloc(sender->capacity * unit_of(sender, i));

		if (i >= first_analog)
			sender->analog[i - first_analog] = buffer;
	}
	run_batch_init(&sender->batch, shape, pipeline_sink(pipeline));
	sender->file_run = g_new0(uint64_t, shape_run_words(&sender->file_shape));
	sender->state = g_new0(uint64_t, shape_state_words(shape));
	sender->open_run = g_new0(uint64_t, shape_run_words(shape));
	return sender;
}

void sr_sender_free(SrSender *sender)
{
	if (!sender)
		return;
	for (size_t i = 0; i < sender->stream_count; i++)
		g_free(sender->gathered[i]);
	g_free(sender->gathered);
	g_free(sender->analog);
	run_batch_clear(&sender->batch);
	g_free(sender->file_run);
	g_free(sender->state);
	g_free(sender->open_run);
	g_free(sender);
}

static const uint64_t *declared_state(SrSender *sender, const uint64_t *file_state)
{
	if (!sender->bits)
		return file_state;

	const SampleShape *shape = pipeline_shape(sender->pipeline);
	size_t logic_words = shape_logic_words(shape);
	uint64_t *state = memset(sender->state, 0, logic_words * sizeof(uint64_t));

	for (size_t i = 0; i < sender->bits->len; i++) {
		size_t bit = g_array_index(sender->bits, size_t, i);

		state[i / 64] |= (file_state[bit / 64] >> bit % 64 & 1) << i % 64;
	}
	memcpy(state + logic_words, file_state + shape_logic_words(&sender->file_shape),
	       shape->analog_channels * sizeof(float));
	return state;
}

static bool close_run(SrSender *sender, GError **error)
{
	uint64_t *run = sender->open_run, length = run[RUN_LENGTH];

	run[RUN_LENGTH] = 0;
	return !length || run_batch_add(&sender->batch, length, run + RUN_STATE, error);
}

/* Takes runs of the file's shape. Equal ones are joined, so an idle hour is one run. */
static bool take_runs(void *data, uint64_t *runs, size_t count, GError **error)
{
	SrSender *sender = data;
	size_t state_bytes = (sender->batch.run_words - RUN_STATE) * sizeof(uint64_t);
	size_t run_words = shape_run_words(&sender->file_shape);
	uint64_t *open = sender->open_run;

	for (; count; count--, runs += run_words) {
		const uint64_t *state = declared_state(sender, runs + RUN_STATE);

		if (memcmp(open + RUN_STATE, state, state_bytes) != 0) {
			if (!close_run(sender, error))
				return false;
			memcpy(open + RUN_STATE, state, state_bytes);
		}
		open[RUN_LENGTH] += runs[RUN_LENGTH];
	}
	return true;
}

static bool flush_runs(SrSender *sender, GError **error)
{
	return close_run(sender, error) && run_batch_flush(&sender->batch, error);
}

static bool is_worth_a_packet(const SrSender *sender, const uint8_t *logic, size_t count)
{
	size_t unit = sender->unitsize, busy_words = 0;

	if (count * shape_sample_bytes(&sender->file_shape) >= LEAST_BLOCK_BYTES)
		return true;
	for (size_t at = unit; at + sizeof(uint64_t) <= count * unit; at += sizeof(uint64_t))
		busy_words += load_word(logic + at) != load_word(logic + at - unit);
	return busy_words >= LEAST_BUSY_WORDS;
}

static bool send_samples(SrSender *sender, uint8_t *logic, size_t count, GError **error)
{
	if (sender->bits || !is_worth_a_packet(sender, logic, count))
		return !count || block_send_as_runs(&sender->file_shape, logic, sender->analog,
		                                    count, (RunSink){ take_runs, sender }, error);
	return flush_runs(sender, error) &&
	       pipeline_send_block(sender->pipeline, logic, sender->analog, count, error);
}

static bool send_gathered(SrSender *sender, GError **error)
{
	size_t count = sender->count;

	sender->count = 0;
	return send_samples(sender, sender->gathered[0], count, error);
}

/* For a stream that has ended before the others. */
static void fill_with_no_value(const SrSender *sender, size_t stream, void *samples, size_t count)
{
	if (stream == 0 && sender->unitsize) {
		memset(samples, 0, count * sender->unitsize);
		return;
	}
	for (size_t i = 0; i < count; i++)
		memcpy((float *)samples + i, &(float){ NAN }, sizeof(float));
}

static bool send_constant(SrSender *sender, SampleStream *const *streams, uint64_t count,
                          GError **error)
{
	const SampleShape *shape = &sender->file_shape;
	uint64_t *run = memset(sender->file_run, 0, shape_run_words(shape) * sizeof(uint64_t));
	size_t first_analog = sender->unitsize != 0;

	run[RUN_LENGTH] = count;
	for (size_t i = 0; i < sender->stream_count; i++) {
		size_t offset = i < first_analog ? 0 : shape_analog_offset(shape, i - first_analog);
		char *to = (char *)(run + RUN_STATE) + offset;

		if (!streams[i]) {
			fill_with_no_value(sender, i, to, 1);
			continue;
		}
		memcpy(to, sample_stream_peek(streams[i]).samples, unit_of(sender, i));
		sample_stream_advance(streams[i], count);
	}
	return send_gathered(sender, error) && take_runs(sender, run, 1, error);
}

static bool gather(SrSender *sender, SampleStream *const *streams, size_t count, GError **error)
{
	for (size_t i = 0; i < sender->stream_count; i++) {
		uint8_t *to = sender->gathered[i] + sender->count * unit_of(sender, i);

		if (streams[i])
			sample_stream_read(streams[i], to, count);
		else
			fill_with_no_value(sender, i, to, count);
	}
	sender->count += count;
	return sender->count < sender->capacity || send_gathered(sender, error);
}

/* What all the streams have next, as far as none changes its kind. */
static Stretch peek_all(const SrSender *sender, SampleStream *const *streams, uint64_t most)
{
	Stretch all = { .count = most, .is_constant = true };

	for (size_t i = 0; i < sender->stream_count; i++) {
		Stretch one = streams[i] ? sample_stream_peek(streams[i]) : all;

		all = (Stretch){ one.samples, MIN(all.count, one.count),
			         all.is_constant && one.is_constant, one.is_shared };
	}
	return all;
}

/* Sets `next->count` to how many it has taken. */
static bool send_stretch(SrSender *sender, SampleStream *const *streams, Stretch *next,
                         GError **error)
{
	uint64_t bytes = next->count * shape_sample_bytes(&sender->file_shape);

	if (next->is_constant && bytes >= LEAST_RUN_BYTES)
		return send_constant(sender, streams, next->count, error);
	if (!sender->analog && !next->is_shared && bytes >= LEAST_DIRECT_BYTES) {
		next->count = MIN(next->count, MOST_DIRECT_BYTES / sender->unitsize);
		sample_stream_advance(streams[0], next->count);
		return send_gathered(sender, error) &&
		       send_samples(sender, next->samples, next->count, error);
	}
	next->count = MIN(next->count, sender->capacity - sender->count);
	return gather(sender, streams, next->count, error);
}

bool sr_sender_send(SrSender *sender, SampleStream *const *streams, uint64_t *position,
                    uint64_t end, GError **error)
{
	while (*position < end && pipeline_wants_more(sender->pipeline)) {
		Stretch next = peek_all(sender, streams, end - *position);

		if (!next.count)
			break;
		if (!send_stretch(sender, streams, &next, error))
			return false;
		*position += next.count;
	}
	return send_gathered(sender, error) && flush_runs(sender, error);
}
