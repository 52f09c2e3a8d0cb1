/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the changes of one chain, and the values of a frame. */
#pragma once

#include "input/fst/fst-names.h"
#include "input/variables/values.h"

#define FST_NO_INDEX UINT32_MAX

/* A chain that is being read. Each change starts with a number, its lead. */
typedef struct {
	FstCursor changes; /* after the next change's lead */
	uint64_t index;    /* of the next change's time in the block's table */
	uint64_t lead;
	uint64_t listed_at; /* 1 + the time at which the signal was last listed */
	FstHandle handle;
	uint32_t code;
} FstChainReader;

static inline bool fst_is_wire(FstHandle handle)
{
	return handle.size == 1;
}

static inline uint64_t fst_lead_step(uint64_t lead, bool is_wire)
{
	return lead >> (is_wire ? 2 + 2 * (lead & 1) : 1);
}

/* Moves to the next change. Without one, it returns false and the index is FST_NO_INDEX. */
bool fst_chain_advance(FstChainReader *chain);

/* Passes over the value of the change at hand. */
const uint8_t *fst_chain_take_value(FstChainReader *chain);

/* The same, and gives it. NAN if it is damaged or no plain real. */
double fst_chain_take_real(FstChainReader *chain, const FstFile *fst);

/* These two return false if the value is damaged. */
bool fst_chain_put_value(FstChainReader *chain, const FstFile *fst, Values *values);

/* `value` has the handle's size. One that the writer never got is left alone. */
bool fst_put_frame_value(const uint8_t *value, FstHandle handle, uint32_t code, const FstFile *fst,
                         Values *values);
