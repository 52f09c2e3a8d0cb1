/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The times at which a simulation switched its dump off or on. */
#pragma once

#include "input/fst/fst-file.h"

typedef struct {
	GByteArray *bytes;
	FstCursor rest;
	uint64_t time;    /* of the next switch */
	uint64_t resumed; /* 1 + the time at which the dump was last switched on */
	bool has_next, switches_on, is_said;
} FstPauses;

/* It must be cleared even if this fails. */
bool fst_pauses_open(FstPauses *pauses, const FstFile *fst, GError **error);
void fst_pauses_clear(FstPauses *pauses);

/* Moves on to `time`, and returns whether the dump is switched on just then. */
bool fst_pauses_move(FstPauses *pauses, uint64_t time);
