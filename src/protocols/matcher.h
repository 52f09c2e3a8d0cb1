/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows transactions as they grow, and tells where they first meet some conditions. */
#pragma once

#include "protocols/conditions.h"

typedef struct Matcher Matcher;

/* Keeps a copy of the conditions, whose size of a word is known. */
Matcher *matcher_new(const Conditions *conditions);
void matcher_free(Matcher *matcher);

/* For the listener of the bus. */
TransactionSink matcher_sink(Matcher *matcher);

/* Moves the samples found so far to an array of uint64_t, in order. */
void matcher_take_matches(Matcher *matcher, GArray *samples);
