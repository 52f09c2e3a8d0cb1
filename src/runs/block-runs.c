/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/block-runs.h"

#include "base/words.h"
#include "runs/run-batch.h"

/* How many of `count` items, from the first on, equal the first. */
static size_t count_equal(const void *items, size_t item_bytes, size_t count)
{
	const char *bytes = items;
	size_t at = 0, end = (count - 1) * item_bytes;

	/* Comparing each byte with its twin in the next item works a word at a time, at any size.
	 */
	while (at + sizeof(uint64_t) <= end &&
	       load_word(bytes + at) == load_word(bytes + at + item_bytes))
		at += sizeof(uint64_t);
	while (at < end && bytes[at] == bytes[at + item_bytes])
		at++;
	return at / item_bytes + 1;
}

static size_t run_length(const SampleShape *shape, const uint8_t *logic, float *const *analog,
                         size_t at, size_t most)
{
	size_t unitsize = shape_unitsize(shape);

	if (!shape->analog_channels)
		return count_equal(logic + at * unitsize, unitsize, most);

	/* Without a bound, a quiet channel would be scanned to its end for each change of another.
	 */
	most = MIN(most, 64);
	for (size_t i = 0; i < shape->analog_channels && most > 1; i++)
		most = count_equal(analog[i] + at, sizeof(float), most);
	return unitsize ? count_equal(logic + at * unitsize, unitsize, most) : most;
}

bool block_send_as_runs(const SampleShape *shape, const uint8_t *logic, float *const *analog,
                        size_t count, RunSink sink, GError **error)
{
	g_autofree uint64_t *state = g_new0(uint64_t, shape_state_words(shape));
	size_t unitsize = shape_unitsize(shape);
	g_auto(RunBatch) batch = { 0 };

	run_batch_init(&batch, shape, sink);
	for (size_t at = 0, length; at < count; at += length) {
		length = run_length(shape, logic, analog, at, count - at);
		if (unitsize)
			memcpy(state, logic + at * unitsize, unitsize);
		for (size_t i = 0; i < shape->analog_channels; i++)
			state_set_analog(state, shape_analog_offset(shape, i), analog[i][at]);
		if (!run_batch_add(&batch, length, state, error))
			return false;
	}
	return run_batch_flush(&batch, error);
}
