/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What the quiet members of a ZIP file have unpacked to. A line that idles fills member after
 * member with the same packed bytes, which need to be inflated only once.
 */
#pragma once

#include "input/zip/archive.h"
#include "input/zip/folded-bytes.h"

typedef struct MemberCache MemberCache;

MemberCache *member_cache_new(Archive *archive);
void member_cache_free(MemberCache *cache);

/* Keeps a copy of the whole of a sound member, if that is small. */
void member_cache_offer(MemberCache *cache, const Member *member, const FoldedBytes *content);

/* A new reference to the content of a member with the same packed bytes, or NULL. */
FoldedBytes *member_cache_find(MemberCache *cache, const Member *member, size_t unit);
