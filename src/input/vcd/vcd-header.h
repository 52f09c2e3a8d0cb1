/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a VCD's declarations. */
#pragma once

#include "input/timebase/sampling.h"
#include "input/variables/hierarchy.h"
#include "input/vcd/vcd-codes.h"
#include "input/vcd/vcd-tokens.h"

typedef struct {
	VcdCodes codes;
	Ratio ticks_per_second; /* its numerator is 0 if the file gives none */
	char *bad_timescale;    /* where and what, if it could not be read */
} VcdHeader;

typedef struct VcdHeaderParser VcdHeaderParser;

/* The variables go into `hierarchy`, which outlives the parser. */
VcdHeaderParser *vcd_header_parser_new(Hierarchy *hierarchy);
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
