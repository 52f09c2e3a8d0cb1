/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * One block of an FST's values. It has a frame with every handle's value at its start, a table of
 * times, and for each handle that changes, a chain of its changes.
 */
#pragma once

#include "input/fst/fst-file.h"
#include "input/fst/fst-unpack.h"

typedef struct {
	uint64_t start; /* in the file; 0 for a handle that has no chain here */
	uint64_t size;
	uint32_t owner; /* the handle whose chain it is, which may be an earlier one */
	bool is_wanted;
	uint8_t *plain; /* NULL until it has been unpacked */
	size_t plain_size;
} FstChain;

typedef struct {
	const FstFile *fst;
	uint64_t first_time;
	uint64_t frame_start, frame_packed_size, frame_size, frame_handles;
	FstPacking packing; /* of the chains */
	uint8_t *time_steps;
	uint64_t time_steps_size, time_count;
	FstChain *chains; /* by handle, which counts from 1 */
	uint32_t handles;
	_Atomic uint64_t unpacked_bytes;
	GByteArray *scratch;
} FstValues;

bool fst_values_first_time(const FstFile *fst, const FstBlock *block, uint64_t *time,
                           GError **error);

/* Reads the times, and where the chains lie. It must be cleared even if this fails. */
bool fst_values_open(FstValues *values, const FstFile *fst, const FstBlock *block,
                     uint32_t most_handles, GError **error);
void fst_values_clear(FstValues *values);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FstValues, fst_values_clear)

/* To be freed. */
uint8_t *fst_values_unpack_frame(FstValues *values, GError **error);

/* Unpacks these handles' chains on two cores. One that fails is left for the call below to report.
 */
void fst_values_unpack_ahead(FstValues *values, const uint32_t *handles, size_t count);

/* A handle's changes, which live as long as `values`. There may be none. */
bool fst_values_unpack_chain(FstValues *values, uint32_t handle, FstCursor *changes,
                             GError **error);
