/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a VCD's declarations. */
#pragma once

#include "input/timebase/sampling.h"
#include "input/vcd/vcd-codes.h"
#include "input/vcd/vcd-tokens.h"
#include "input/vcd/vcd-variable.h"

typedef struct {
	const char *name; /* may be empty */
	uint32_t parent, depth;
} VcdScope;

typedef struct {
	GArray *variables; /* VcdVariable */
	GArray *scopes;    /* VcdScope; the first stands for the outside */
	VcdCodes codes;
	Ratio ticks_per_second;    /* its numerator is 0 if the file gives none */
	char *bad_timescale;       /* where and what, if it could not be read */
	uint64_t stated_rate;      /* the clock that sigrok or edgewise sampled at, or 0 */
	bool stated_rate_is_exact; /* edgewise wrote it */
	GStringChunk *texts;
} VcdHeader;

typedef struct VcdHeaderParser VcdHeaderParser;

VcdHeaderParser *vcd_header_parser_new(void);
void vcd_header_parser_free(VcdHeaderParser *parser);

/* Lives as long as the parser. */
const VcdHeader *vcd_header_parser_result(const VcdHeaderParser *parser);

typedef enum {
	VCD_HEADER_FAILED,
	VCD_HEADER_GOES_ON,
	VCD_HEADER_ENDED,
	VCD_HEADER_ENDED_BEFORE, /* this token is the first of the values */
} VcdHeaderStatus;

VcdHeaderStatus vcd_header_parser_take(VcdHeaderParser *parser, const Token *token, GError **error);
