/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Unpacks a member that is mostly constant at the cost of its packed size. An inflater writes out
 * every byte, which for a quiet line is a thousand times as much; here a constant stretch is only
 * counted, and its part of the checksum is calculated.
 */
#pragma once

#include "input/zip/archive.h"
#include "input/zip/folded-bytes.h"

/*
 * Puts the whole member into `content`, which is empty. Returns false, and leaves it so, if the
 * member is not quiet, folds to more than `most_bytes`, or is damaged: a MemberReader then does it.
 */
bool quiet_member_unpack(Archive *archive, const Member *member, size_t most_bytes,
                         FoldedBytes *content);
