/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/change-scan.h"

#include "base/words.h"

/* The compiler makes one AVX2 vector of this, or two of SSE2 or NEON. */
typedef uint64_t Vector __attribute__((vector_size(SCAN_VECTOR_BYTES), aligned(1), may_alias));

enum { VECTORS_A_ROUND = 4 };

void scan_mask_clear(ScanMask *mask, size_t unitsize)
{
	*mask = (ScanMask){ unitsize, SCAN_VECTOR_BYTES / unitsize * unitsize, { 0 } };
}

void scan_mask_add(ScanMask *mask, size_t bit)
{
	for (size_t byte = bit / 8; byte < mask->step; byte += mask->unitsize)
		mask->bits[byte] |= (uint8_t)(1 << bit % 8);
}

static inline __attribute__((always_inline)) const uint8_t *
scan(const uint8_t *at, const uint8_t *end, const ScanMask *mask)
{
	size_t unitsize = mask->unitsize, step = mask->step;
	Vector chosen = *(const Vector *)mask->bits;

	for (; end - at >= (ptrdiff_t)VECTORS_A_ROUND * SCAN_VECTOR_BYTES;
	     at += VECTORS_A_ROUND * step) {
		Vector changed = { 0 };

#pragma GCC unroll 4
		for (size_t i = 0; i < VECTORS_A_ROUND; i++)
			changed |= *(const Vector *)(at + i * step) ^
			           *(const Vector *)(at + i * step - unitsize);
		changed &= chosen;
		if (changed[0] | changed[1] | changed[2] | changed[3])
			break;
	}
	for (; end - at >= SCAN_VECTOR_BYTES; at += step) {
#pragma GCC unroll 4
		for (size_t i = 0; i < SCAN_VECTOR_BYTES; i += sizeof(uint64_t)) {
			uint64_t changed = (load_word(at + i) ^ load_word(at + i - unitsize)) &
			                   load_word(mask->bits + i);

			if (changed)
				return at + i + leading_zero_bytes(changed);
		}
	}
	for (const uint8_t *bits = mask->bits; at < end; at++)
		if ((*at ^ *(at - unitsize)) & *bits++)
			break;
	return at;
}

const uint8_t *change_scan_portable(const uint8_t *at, const uint8_t *end, const ScanMask *mask)
{
	return scan(at, end, mask);
}

#ifdef HAVE_AVX2_CODE
AVX2_FUNCTION const uint8_t *change_scan_avx2(const uint8_t *at, const uint8_t *end,
                                              const ScanMask *mask)
{
	return scan(at, end, mask);
}
#endif

ChangeScanner *change_scanner(void)
{
#ifdef HAVE_AVX2_CODE
	if (cpu_has_avx2())
		return change_scan_avx2;
#endif
	return change_scan_portable;
}
