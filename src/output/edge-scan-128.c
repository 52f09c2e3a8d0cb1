/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/edge-scan.h"

#include "base/words.h"

const uint8_t *edge_scan_128(const uint8_t *at, const uint8_t *end, size_t unitsize)
{
	Vector128 now, before;

	for (; (size_t)(end - at) >= sizeof(now); at += sizeof(now)) {
		memcpy(&now, at, sizeof(now));
		memcpy(&before, at - unitsize, sizeof(before));
		now ^= before;
		if (now[0] | now[1])
			return at + (now[0] ? leading_zero_bytes(now[0])
			                    : sizeof(uint64_t) + leading_zero_bytes(now[1]));
	}
	return edge_scan_portable(at, end, unitsize);
}
