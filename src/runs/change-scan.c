/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/change-scan.h"

#include <glib.h>

#include "base/words.h"

#ifdef HAVE_AVX2_CODE
#include <immintrin.h>
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Bit n tells whether byte n of a block differs, in a chosen bit, from the byte a sample before. */
typedef uint64_t ChangedBytes(const uint8_t *block, size_t unitsize, const uint8_t *chosen);

void change_scan_reset(ChangeScan *scan, size_t unitsize)
{
	if (scan->unitsize != unitsize)
		scan->chosen = g_realloc(scan->chosen, unitsize + SCAN_BLOCK_BYTES);
	memset(scan->chosen, 0, unitsize + SCAN_BLOCK_BYTES);
	scan->unitsize = unitsize;
	scan->find = change_find_portable;
	scan->find_runs = change_find_runs_portable;
#ifdef HAVE_AVX2_CODE
	if (cpu_has_avx2()) {
		scan->find = change_find_avx2;
		scan->find_runs = change_find_runs_avx2;
	}
#endif
}

void change_scan_clear(ChangeScan *scan)
{
	g_free(scan->chosen);
	*scan = (ChangeScan){ 0 };
}

void change_scan_choose(ChangeScan *scan, size_t bit)
{
	for (size_t at = bit / 8; at < scan->unitsize + SCAN_BLOCK_BYTES; at += scan->unitsize)
		scan->chosen[at] |= (uint8_t)(1 << bit % 8);
}

void change_scan_choose_all(ChangeScan *scan)
{
	memset(scan->chosen, UINT8_MAX, scan->unitsize + SCAN_BLOCK_BYTES);
}

static uint64_t changed_in_short_block(const uint8_t *block, size_t size, size_t unitsize,
                                       const uint8_t *chosen)
{
	const uint8_t *before = block - unitsize;
	uint64_t changed = 0;

	for (size_t i = 0; i < size; i++)
		changed |= (uint64_t)(((block[i] ^ before[i]) & chosen[i]) != 0) << i;
	return changed;
}

ALWAYS_INLINE size_t find_at_size(const uint8_t *chosen, const uint8_t *samples, size_t first,
                                  size_t end, size_t *changes, size_t room, size_t unitsize,
                                  ChangedBytes *changed_bytes)
{
	size_t count = 0, latest = 0, end_byte = end * unitsize;
	size_t phase = 0, phase_step = SCAN_BLOCK_BYTES % unitsize;

	for (size_t at = first * unitsize; at < end_byte; at += SCAN_BLOCK_BYTES) {
		uint64_t changed = G_LIKELY(end_byte - at >= SCAN_BLOCK_BYTES)
		                           ? changed_bytes(samples + at, unitsize, chosen + phase)
		                           : changed_in_short_block(samples + at, end_byte - at,
		                                                    unitsize, chosen + phase);

		for (; changed; changed &= changed - 1) {
			size_t sample = (at + (size_t)__builtin_ctzll(changed)) / unitsize;

			/* Several bytes of one sample may have changed. */
			changes[count] = sample;
			count += unitsize == 1 || sample != latest;
			latest = sample;
			if (count == room)
				return count;
		}
		phase += phase_step;
		phase -= phase >= unitsize ? unitsize : 0;
	}
	return count;
}

/* The usual sizes get loops of their own, which need no division. */
ALWAYS_INLINE size_t find(const ChangeScan *scan, const uint8_t *samples, size_t first, size_t end,
                          size_t *changes, size_t room, ChangedBytes *changed_bytes)
{
	const uint8_t *chosen = scan->chosen;

	switch (scan->unitsize) {
	case 1:
		return find_at_size(chosen, samples, first, end, changes, room, 1, changed_bytes);
	case 2:
		return find_at_size(chosen, samples, first, end, changes, room, 2, changed_bytes);
	case 4:
		return find_at_size(chosen, samples, first, end, changes, room, 4, changed_bytes);
	default:
		return find_at_size(chosen, samples, first, end, changes, room, scan->unitsize,
		                    changed_bytes);
	}
}

/* Leaves one bit for each sample that has changed, in the place of its first byte. */
ALWAYS_INLINE uint64_t changed_samples(uint64_t changed_bytes, size_t unitsize)
{
	for (size_t shift = 1; shift < unitsize; shift *= 2)
		changed_bytes |= changed_bytes >> shift;
	return changed_bytes & UINT64_MAX / low_bits(unitsize);
}

/*
 * Runs are written four at a time, and the next block's overwrite the excess. That is cheaper than
 * a branch for each, which real signals make unpredictable. Places are counted in bytes.
 */
ALWAYS_INLINE size_t find_runs_at_size(const uint8_t *chosen, const uint8_t *samples, size_t *start,
                                       size_t *clear, size_t end, NarrowRun *runs, size_t room,
                                       size_t unitsize, ChangedBytes *changed_bytes)
{
	enum { AT_ONCE = 4, BYTES_READ = SCAN_BLOCK_BYTES + sizeof(uint64_t) };
	uint64_t mask = load_word(chosen) & low_bits(8 * unitsize);
	size_t count = 0, run_start = *start * unitsize, at = *clear * unitsize;

	for (; at + BYTES_READ <= end * unitsize && count + SCAN_BLOCK_BYTES <= room;
	     at += SCAN_BLOCK_BYTES) {
		uint64_t changed =
			changed_samples(changed_bytes(samples + at, unitsize, chosen), unitsize);
		size_t from = run_start;
		NarrowRun *run = runs + count;

		if (!changed)
			continue;
		count += (size_t)__builtin_popcountll(changed);
		run_start = at + 63 - (size_t)__builtin_clzll(changed);
		do {
#pragma GCC unroll 4
			for (int i = 0; i < AT_ONCE; i++, run++, changed &= changed - 1) {
				size_t to =
					at + (size_t)__builtin_ctzll(changed | UINT64_C(1) << 63);

				run->length = (to - from) / unitsize;
				run->levels = load_word(samples + from) & mask;
				from = to;
			}
		} while (changed);
	}
	*start = run_start / unitsize;
	*clear = at / unitsize;
	return count;
}

ALWAYS_INLINE size_t find_runs(const ChangeScan *scan, const uint8_t *samples, size_t *start,
                               size_t *clear, size_t end, NarrowRun *runs, size_t room,
                               ChangedBytes *changed)
{
	const uint8_t *chosen = scan->chosen;

	switch (scan->unitsize) {
	case 1:
		return find_runs_at_size(chosen, samples, start, clear, end, runs, room, 1,
		                         changed);
	case 2:
		return find_runs_at_size(chosen, samples, start, clear, end, runs, room, 2,
		                         changed);
	case 4:
		return find_runs_at_size(chosen, samples, start, clear, end, runs, room, 4,
		                         changed);
	default:
		return 0;
	}
}

/* A bit for each byte of the word that is not 0. */
static inline uint64_t nonzero_bytes(uint64_t word)
{
	uint64_t tops = (((word & EVERY_BYTE(0x7f)) + EVERY_BYTE(0x7f)) | word) & EVERY_BYTE(0x80);

	/* The multiplication brings the eight top bits together in the highest byte. */
	return tops * UINT64_C(0x0002040810204081) >> 56;
}

static inline uint64_t changed_by_words(const uint8_t *block, size_t unitsize,
                                        const uint8_t *chosen)
{
	uint64_t words[SCAN_BLOCK_BYTES / 8], any = 0, changed = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
		words[i] = (load_word(block + 8 * i) ^ load_word(block + 8 * i - unitsize)) &
		           load_word(chosen + 8 * i);
		any |= words[i];
	}
	for (size_t i = 0; any && i < G_N_ELEMENTS(words); i++)
		changed |= nonzero_bytes(words[i]) << 8 * i;
	return changed;
}

size_t change_find_portable(const ChangeScan *scan, const uint8_t *samples, size_t first,
                            size_t end, size_t *changes, size_t room)
{
	return find(scan, samples, first, end, changes, room, changed_by_words);
}

size_t change_find_runs_portable(const ChangeScan *scan, const uint8_t *samples, size_t *start,
                                 size_t *clear, size_t end, NarrowRun *runs, size_t room)
{
	return find_runs(scan, samples, start, clear, end, runs, room, changed_by_words);
}

#ifdef HAVE_AVX2_CODE
AVX2_FUNCTION static inline __m256i differences(const uint8_t *at, size_t unitsize,
                                                const uint8_t *chosen)
{
	return (_mm256_loadu_si256((const __m256i_u *)at) ^
	        _mm256_loadu_si256((const __m256i_u *)(at - unitsize))) &
	       _mm256_loadu_si256((const __m256i_u *)chosen);
}

AVX2_FUNCTION static inline uint64_t zero_bytes(__m256i vector)
{
	return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(vector, _mm256_setzero_si256()));
}

AVX2_FUNCTION static inline uint64_t changed_by_avx2(const uint8_t *block, size_t unitsize,
                                                     const uint8_t *chosen)
{
	enum { HALF = SCAN_BLOCK_BYTES / 2 };

	return ~(zero_bytes(differences(block, unitsize, chosen)) |
	         zero_bytes(differences(block + HALF, unitsize, chosen + HALF)) << HALF);
}

AVX2_FUNCTION size_t change_find_avx2(const ChangeScan *scan, const uint8_t *samples, size_t first,
                                      size_t end, size_t *changes, size_t room)
{
	return find(scan, samples, first, end, changes, room, changed_by_avx2);
}

AVX2_FUNCTION size_t change_find_runs_avx2(const ChangeScan *scan, const uint8_t *samples,
                                           size_t *start, size_t *clear, size_t end,
                                           NarrowRun *runs, size_t room)
{
	return find_runs(scan, samples, start, clear, end, runs, room, changed_by_avx2);
}
#endif
