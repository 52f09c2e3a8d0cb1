/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the members `version` and `metadata` of a .sr file say. */
#pragma once

#include "input/zip/archive.h"

typedef struct {
	uint64_t rate;      /* 0: unknown */
	char *logic_member; /* the name of its chunks without their numbers: "logic-1" */
	size_t unitsize; /* 0 if there are no logic samples; it may leave out the last channels */
	size_t logic_count;
	/* The logic channels', then the analog ones'. NULL for a channel that was not saved. */
	GPtrArray *names;
	bool has_start;
	int64_t start_ns;
} SrMetadata;

bool sr_metadata_read(SrMetadata *metadata, Archive *archive, GError **error);
void sr_metadata_clear(SrMetadata *metadata);

/* The same as `logic_member`, for the analog channel at this place in `names`. */
char *sr_analog_member(size_t channel);
