/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Unpacks one part of an FST, without trusting the size that the file states for it. */
#pragma once

#include "input/fst/fst-cursor.h"

#define FST_MAX_PART_BYTES (UINT64_C(2000) << 20)

/* Unpacked bytes are followed by this many zeros, so that a word can be loaded at any of them. */
enum { FST_SPARE_BYTES = 8 };

/* FST_DEFLATED is zlib or gzip. */
typedef enum { FST_STORED, FST_DEFLATED, FST_LZ4, FST_FASTLZ } FstPacking;

/* Frames and time tables are stored where packing would not make them smaller. */
static inline FstPacking fst_packing_by_size(uint64_t packed_size, uint64_t plain_size)
{
	return packed_size == plain_size ? FST_STORED : FST_DEFLATED;
}

/* Returns exactly `plain_size` bytes, to be freed, or NULL. `what` names the part for errors. */
uint8_t *fst_unpack(FstPacking packing, FstCursor packed, uint64_t plain_size, const char *what,
                    GError **error);
