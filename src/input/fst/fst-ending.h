/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A dump's last time gets a sample only if some signal changes then, chosen or not. A VCD shows
 * that at no cost, while an FST hides it at the end of each chain.
 */
#pragma once

#include "input/fst/fst-change.h"
#include "input/fst/fst-values.h"

/* Looks through the chains that are not chosen, as far as that is cheap. */
bool fst_ends_with_change(FstValues *block, const GArray *handles, const Wiring *wiring);
