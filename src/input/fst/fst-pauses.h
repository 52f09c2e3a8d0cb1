/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The times at which a simulation switched its dump off or on. */
#pragma once

#include "input/fst/fst-file.h"
#include "input/variables/values.h"

typedef struct {
	GByteArray *bytes;
	FstCursor rest;
	uint64_t time; /* of the next switch */
	bool has_next, switches_on, is_said;
} FstPauses;

/* It must be cleared even if this fails. */
bool fst_pauses_open(FstPauses *pauses, const FstFile *fst, GError **error);
void fst_pauses_clear(FstPauses *pauses);

void fst_pauses_pass(FstPauses *pauses, uint64_t time, Values *values);

/* Call before the changes at `time`. At a switch all values are listed, and that fires no event. */
static inline void fst_pauses_move(FstPauses *pauses, uint64_t time, Values *values)
{
	if (G_UNLIKELY(pauses->has_next && pauses->time <= time))
		fst_pauses_pass(pauses, time, values);
}
