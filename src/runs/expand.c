/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/expand.h"

#include "base/words.h"
#include "runs/expand-vector.h"

/* Up to here a loop of word stores beats calls to memcpy. */
enum { SHORT_RUN = 32 };

static void repeat_sample(uint8_t *out, const uint64_t *state, size_t unitsize, size_t count)
{
	size_t size = unitsize * count;

	if (unitsize <= sizeof(uint64_t) && count <= SHORT_RUN) {
		for (size_t at = 0; at < size; at += unitsize)
			store_word(out + at, *state);
	} else if (count) {
		repeat_bytes(memcpy(out, state, unitsize), unitsize, size);
	}
}

void expand_portable(Expansion *job)
{
	Expansion rest = *job;

	for (; rest.run_count && rest.runs[RUN_LENGTH] <= rest.room; rest.run_count--) {
		size_t length = rest.runs[RUN_LENGTH];

		repeat_sample(rest.out, rest.runs + RUN_STATE, rest.unitsize, length);
		rest.out += length * rest.unitsize;
		rest.room -= length;
		rest.runs += rest.run_words;
	}
	*job = rest;
}

Expander *expander_for(size_t unitsize)
{
	if (!unitsize || unitsize > sizeof(uint64_t))
		return expand_portable;

	bool fills_a_word = sizeof(uint64_t) % unitsize == 0;

#ifdef HAVE_AVX2_CODE
	if (cpu_has_avx2())
		return fills_a_word ? expand_avx2 : expand_uneven_avx2;
#endif
	return fills_a_word ? expand_128 : expand_portable;
}
