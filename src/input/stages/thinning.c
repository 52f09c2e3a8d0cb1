/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/thinning.h"

#include <inttypes.h>

#include "base/log.h"

void thinning_init(Thinning *thinning, const SampleShape *shape, uint64_t factor, uint64_t start)
{
	*thinning = (Thinning){ .shape = *shape,
		                .factor = factor,
		                .phase = start % factor,
		                .latest = g_new0(uint64_t, shape_run_words(shape)),
		                .moved = g_new0(uint64_t, shape_run_words(shape)) };
}

void thinning_clear(Thinning *thinning)
{
	g_free(thinning->latest);
	g_free(thinning->moved);
}

/* A pulse is lost when a channel changes twice with no sample in between. */
static void watch_pulses(Thinning *thinning, const uint64_t *run)
{
	uint64_t twice = 0;

	for (size_t i = RUN_STATE; i < RUN_STATE + shape_logic_words(&thinning->shape); i++) {
		uint64_t changed = thinning->has_latest ? run[i] ^ thinning->latest[i] : 0;

		twice |= thinning->moved[i] & changed;
		thinning->moved[i] = run[RUN_LENGTH] ? 0 : thinning->moved[i] | changed;
	}
	if (!twice || thinning->has_lost_pulse)
		return;
	thinning->has_lost_pulse = true;
	log_notice(
		"%s swallows pulses that are shorter than a sample, the first near sample %" PRIu64,
		thinning->factor > 1 ? "downsample" : "this samplerate",
		thinning->samples_in / thinning->factor);
}

void thinning_apply(Thinning *thinning, uint64_t *runs, size_t count)
{
	size_t run_words = shape_run_words(&thinning->shape);
	uint64_t factor = thinning->factor;

	for (; count; count--, runs += run_words) {
		uint64_t length = runs[RUN_LENGTH], partial = thinning->phase + length % factor;

		runs[RUN_LENGTH] = length / factor + partial / factor;
		thinning->phase = partial % factor;
		watch_pulses(thinning, runs);
		memcpy(thinning->latest, runs, run_words * sizeof(*runs));
		thinning->has_latest = true;
		thinning->samples_in += length;
		thinning->samples_out += runs[RUN_LENGTH];
	}
}

void thinning_end(const Thinning *thinning)
{
	uint64_t moved = 0;

	for (size_t i = 0; thinning->has_latest && i < shape_run_words(&thinning->shape); i++)
		moved |= thinning->moved[i];
	if (moved && !thinning->has_lost_pulse)
		log_notice("downsample drops the last changes, which come after the last whole "
		           "sample");
}
