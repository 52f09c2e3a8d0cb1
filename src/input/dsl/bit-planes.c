/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/dsl/bit-planes.h"

#include "base/words.h"

enum { STEP_WORDS = 128, STEP_BYTES = STEP_WORDS * sizeof(uint64_t) };

/* The planes that may change within one step. */
typedef struct {
	size_t count;
	unsigned channels[MOST_LEVEL_CHANNELS];
	uint64_t words[MOST_LEVEL_CHANNELS][STEP_WORDS];
} Step;

/* For how many bytes the plane is known to stay at `level`. */
static uint64_t flat_bytes(SampleStream *plane, bool level)
{
	Stretch next = sample_stream_peek(plane);

	return next.is_constant && *next.samples == (level ? UINT8_MAX : 0) ? next.count : 0;
}

/* Returns how many bytes of every plane it has read or passed over. */
static uint64_t read_step(Step *step, SampleStream *const *planes, size_t count, uint64_t levels,
                          uint64_t most)
{
	uint64_t flat[MOST_LEVEL_CHANNELS], size = most;

	for (size_t i = 0; i < count; i++) {
		flat[i] = flat_bytes(planes[i], levels >> i & 1);
		size = MIN(size, MAX(flat[i], STEP_BYTES));
	}

	uint64_t got = size;

	step->count = 0;
	for (unsigned i = 0; i < count; i++) {
		if (flat[i] >= size) {
			sample_stream_advance(planes[i], size);
			continue;
		}

		size_t read = sample_stream_read(planes[i], step->words[step->count], size);

		step->channels[step->count++] = i;
		got = MIN(got, read);
	}
	return got;
}

/* The word at `index` of each plane holds the samples from `position` on, of which `valid` count.
 */
static bool send_word(const Step *step, size_t index, uint64_t position, uint64_t valid,
                      LevelRuns *runs, uint64_t *flips_at, GError **error)
{
	uint64_t any = 0;

	for (size_t i = 0; i < step->count; i++) {
		uint64_t word = step->words[i][index], channel = UINT64_C(1) << step->channels[i];
		uint64_t edges = (word ^ (word << 1 | !!(runs->levels & channel))) & valid;

		any |= edges;
		for (; edges; edges &= edges - 1)
			flips_at[__builtin_ctzll(edges)] |= channel;
	}
	for (; any; any &= any - 1) {
		unsigned bit = (unsigned)__builtin_ctzll(any);
		uint64_t flips = flips_at[bit];

		flips_at[bit] = 0;
		/* The changes before the first wanted sample only make up its levels. */
		if (!level_runs_flip(runs, MAX(position + bit, runs->position), flips, error))
			return false;
	}
	return true;
}

bool bit_planes_send(SampleStream *const *planes, size_t count, Pipeline *pipeline, LevelRuns *runs,
                     uint64_t *position, uint64_t end, GError **error)
{
	g_autofree Step *step = g_new0(Step, 1);
	uint64_t flips_at[64] = { 0 }; /* the channels that change at each sample of a word */

	for (bool is_whole = true; is_whole && *position < end && pipeline_wants_more(pipeline);) {
		uint64_t most = (end - *position + 7) / 8;
		uint64_t bytes = read_step(step, planes, count, runs->levels, most);
		uint64_t samples = MIN(8 * bytes, end - *position);

		for (uint64_t done = 0; step->count && done < samples; done += 64)
			if (!send_word(step, done / 64, *position + done, low_bits(samples - done),
			               runs, flips_at, error))
				return false;
		*position += samples;
		is_whole = bytes >= MIN(most, STEP_BYTES);
	}
	return true;
}
