/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the member `header` of a .dsl file says about a logic capture. */
#pragma once

#include "input/zip/archive.h"
#include "input/zip/level-runs.h"

typedef struct {
	uint64_t rate;       /* 0: unknown */
	uint64_t samples;    /* at most; UINT64_MAX if it is not stated */
	uint64_t blocks;     /* of each channel; 0 if it is not stated */
	uint64_t trigger;    /* or NO_TRIGGER */
	uint64_t trigger_ms; /* since 1970 in UTC; 0 if it is not known */
	GPtrArray *names; /* by the number of the input, with NULL for one that was not captured */
} DslHeader;

/* Refuses the files of the other modes. */
bool dsl_header_read(DslHeader *header, Archive *archive, GError **error);
void dsl_header_clear(DslHeader *header);
