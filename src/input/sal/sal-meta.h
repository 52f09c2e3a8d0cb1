/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a .sal file holds, by its member `meta.json` or, failing that, by its members' names. */
#pragma once

#include "input/zip/archive.h"

typedef struct {
	unsigned number;
	char *name, *member;
} SalEntry;

typedef struct {
	GArray *digital;     /* SalEntry, by number */
	unsigned others;     /* analog channels, and those of other instruments */
	double trigger_time; /* in seconds from sample 0; negative if there was none */
	GError *damage;      /* why meta.json could not be used */
} SalMeta;

/* Fails only if the JSON library is missing. */
bool sal_meta_read(SalMeta *meta, Archive *archive, GError **error);
void sal_meta_clear(SalMeta *meta);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SalMeta, sal_meta_clear)
