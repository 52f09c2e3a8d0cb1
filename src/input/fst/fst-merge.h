/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Merges the chains of an FST's blocks into one timeline. Only chosen signals are unpacked. */
#pragma once

#include "input/fst/fst-names.h"
#include "input/variables/dump.h"

/* `handles` has an FstHandle for each code. */
bool fst_merge_blocks(const FstFile *fst, const GArray *handles, Dump *dump, GError **error);
