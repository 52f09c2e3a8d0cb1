/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a table is to have rows of. The client's side works this out. */
#pragma once

#include "protocols/protocol-settings.h"

typedef struct {
	const char *name; /* such as "i2c-1" */
	/* With their channels looked up. Without a protocol, the rows come as annotations. */
	ProtocolSettings settings;
} TableDecoder;

typedef struct TablePlan {
	TableDecoder *decoders;
	size_t count;
	bool is_live;           /* so that a row must not wait long for an earlier one */
	bool waits_for_trigger; /* samples before the first trigger are not decoded */
	bool has_sample_numbers;
} TablePlan;

typedef struct TableAnnotation {
	size_t decoder;     /* its place in the plan */
	int64_t start, end; /* among the samples that have been decoded, so gaps do not count */
	const char *type;   /* outlives the table */
	const char *text;   /* UTF-8 */
} TableAnnotation;
