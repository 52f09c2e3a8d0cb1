/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/downsampler.h"

typedef struct {
	uint64_t number;
	uint64_t missing; /* samples until it is whole */
	uint64_t levels;  /* of its latest sample */
	uint64_t changed, changed_again;
} Group;

struct Downsampler {
	uint64_t group_samples;
	bool has_begun;
	Group group;
	size_t room;
	uint64_t *runs;
	LostPulse *losses;
};

Downsampler *downsampler_new(uint64_t group_samples)
{
	Downsampler *downsampler = g_new0(Downsampler, 1);

	downsampler->group_samples = downsampler->group.missing = group_samples;
	return downsampler;
}

void downsampler_free(Downsampler *downsampler)
{
	if (!downsampler)
		return;
	g_free(downsampler->runs);
	g_free(downsampler->losses);
	g_free(downsampler);
}

static void prepare(Downsampler *downsampler, const uint64_t *runs, size_t count)
{
	if (count > downsampler->room) {
		downsampler->room = count;
		downsampler->runs = g_renew(uint64_t, downsampler->runs, count * NARROW_RUN_WORDS);
		downsampler->losses = g_renew(LostPulse, downsampler->losses, count);
	}
	/* The stream's first sample is no change. */
	for (; count && !downsampler->has_begun; count--, runs += NARROW_RUN_WORDS) {
		downsampler->has_begun = runs[RUN_LENGTH];
		downsampler->group.levels = runs[RUN_STATE];
	}
}

Downsampled downsampler_take(Downsampler *downsampler, const uint64_t *runs, size_t count,
                             uint64_t watched)
{
	prepare(downsampler, runs, count);

	Downsampled out = { .runs = downsampler->runs, .losses = downsampler->losses };
	uint64_t size = downsampler->group_samples;
	Group group = downsampler->group;

	g_assert(size);
	for (; count; count--, runs += NARROW_RUN_WORDS) {
		uint64_t length = runs[RUN_LENGTH];
		uint64_t change = length ? runs[RUN_STATE] ^ group.levels : 0;

		group.levels ^= change;
		group.changed_again |= group.changed & change;
		group.changed |= change;
		if (length < group.missing) {
			group.missing -= length;
			continue;
		}

		uint64_t beyond = length - group.missing;
		uint64_t further_groups = beyond < size ? 0 : beyond / size;
		uint64_t *kept = downsampler->runs + out.count++ * NARROW_RUN_WORDS;

		kept[RUN_LENGTH] = 1 + further_groups;
		kept[RUN_STATE] = group.levels;
		if (group.changed_again & watched)
			downsampler->losses[out.loss_count++] =
				(LostPulse){ group.number, group.changed_again & watched };
		group = (Group){ .number = group.number + 1 + further_groups,
			         .missing = size - (beyond - further_groups * size),
			         .levels = group.levels };
	}
	downsampler->group = group;
	return out;
}
