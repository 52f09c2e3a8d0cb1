/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/downsampler.h"

struct Downsampler {
	size_t run_words, logic_words;
	uint64_t group_samples;
	uint64_t group, missing; /* the present group's number, and the samples until it is whole */
	bool has_begun;
	uint64_t *latest;                  /* state */
	uint64_t *changed, *changed_again; /* logic channels, within the group */
	/* A loss is laid out as a run, with its sample in place of the length. */
	uint64_t *kept, *losses;
	size_t room, loss_count;
};

Downsampler *downsampler_new(const SampleShape *shape, uint64_t group_samples, uint64_t start)
{
	size_t words = shape_run_words(shape);
	Downsampler downsampler = { .run_words = words,
		                    .logic_words = shape_logic_words(shape),
		                    .group_samples = group_samples,
		                    .missing = group_samples - start % group_samples,
		                    .latest = g_new0(uint64_t, words),
		                    .changed = g_new0(uint64_t, words),
		                    .changed_again = g_new0(uint64_t, words) };

	return g_memdup2(&downsampler, sizeof(downsampler));
}

void downsampler_free(Downsampler *downsampler)
{
	if (!downsampler)
		return;
	g_free(downsampler->latest);
	g_free(downsampler->changed);
	g_free(downsampler->changed_again);
	g_free(downsampler->kept);
	g_free(downsampler->losses);
	g_free(downsampler);
}

/* Notes the pulses that the group has lost, if there are any, and forgets its changes. */
RUN_LOOP void close_group(Downsampler *downsampler, size_t run_words, size_t logic_words)
{
	uint64_t *loss = downsampler->losses + downsampler->loss_count * run_words, any = 0;

	loss[RUN_LENGTH] = downsampler->group;
	for (size_t i = 0; i < logic_words; i++) {
		any |= loss[RUN_STATE + i] = downsampler->changed_again[i];
		downsampler->changed[i] = downsampler->changed_again[i] = 0;
	}
	downsampler->loss_count += any != 0;
}

RUN_LOOP size_t take_runs(Downsampler *downsampler, const uint64_t *runs, size_t count,
                          size_t run_words, size_t logic_words)
{
	uint64_t size = downsampler->group_samples, missing = downsampler->missing;
	const uint64_t *before = downsampler->latest;
	uint64_t *kept = downsampler->kept;

	g_assert(size);
	for (; count; count--, before = runs + RUN_STATE, runs += run_words) {
		for (size_t i = 0; i < logic_words; i++) {
			uint64_t change = runs[RUN_STATE + i] ^ before[i];

			downsampler->changed_again[i] |= downsampler->changed[i] & change;
			downsampler->changed[i] |= change;
		}
		if (runs[RUN_LENGTH] < missing) {
			missing -= runs[RUN_LENGTH];
			continue;
		}

		uint64_t beyond = runs[RUN_LENGTH] - missing;
		uint64_t further_groups = beyond < size ? 0 : beyond / size;

		memcpy(kept, runs, run_words * sizeof(*runs));
		kept[RUN_LENGTH] = 1 + further_groups;
		kept += run_words;
		close_group(downsampler, run_words, logic_words);
		downsampler->group += 1 + further_groups;
		missing = size - (beyond - further_groups * size);
	}
	downsampler->missing = missing;
	return (size_t)(kept - downsampler->kept) / run_words;
}

RunList downsampler_take(Downsampler *downsampler, const uint64_t *runs, size_t count)
{
	size_t words = downsampler->run_words, state_bytes = (words - RUN_STATE) * sizeof(*runs);

	downsampler->loss_count = 0;
	if (!count)
		return (RunList){ 0 };
	if (count > downsampler->room) {
		downsampler->room = count;
		downsampler->kept = g_renew(uint64_t, downsampler->kept, count * words);
		downsampler->losses = g_renew(uint64_t, downsampler->losses, count * words);
	}
	/* The first sample is no change. */
	if (!downsampler->has_begun)
		memcpy(downsampler->latest, runs + RUN_STATE, state_bytes);
	downsampler->has_begun = true;

	size_t kept =
		words == NARROW_RUN_WORDS && downsampler->logic_words
			? take_runs(downsampler, runs, count, NARROW_RUN_WORDS, 1)
			: take_runs(downsampler, runs, count, words, downsampler->logic_words);

	memcpy(downsampler->latest, runs + (count - 1) * words + RUN_STATE, state_bytes);
	return (RunList){ downsampler->kept, kept };
}

RunList downsampler_complete_group(Downsampler *downsampler)
{
	size_t words = downsampler->run_words;
	g_autofree uint64_t *run = g_new(uint64_t, words);

	run[RUN_LENGTH] = downsampler->missing;
	memcpy(run + RUN_STATE, downsampler->latest, (words - RUN_STATE) * sizeof(*run));
	return downsampler_take(downsampler, run,
	                        downsampler->has_begun &&
	                                downsampler->missing < downsampler->group_samples);
}

size_t downsampler_loss_count(const Downsampler *downsampler)
{
	return downsampler->loss_count;
}

LostPulse downsampler_loss(const Downsampler *downsampler, size_t index)
{
	const uint64_t *loss = downsampler->losses + index * downsampler->run_words;

	return (LostPulse){ loss[RUN_LENGTH], loss + RUN_STATE };
}

OpenGroup downsampler_open_group(const Downsampler *downsampler)
{
	OpenGroup group = { .number = downsampler->group,
		            .missing = downsampler->missing % downsampler->group_samples };

	for (size_t i = 0; i < downsampler->logic_words; i++) {
		group.has_changes |= downsampler->changed[i] != 0;
		group.has_lost_pulse |= downsampler->changed_again[i] != 0;
	}
	return group;
}
