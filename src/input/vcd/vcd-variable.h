/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One $var declaration. */
#pragma once

#include "input/stages/selection.h"

enum { VCD_MAX_WIDTH = 1 << 20 };

typedef enum { VCD_BITS, VCD_PARAMETER, VCD_INTEGER, VCD_EVENT, VCD_REAL, VCD_STRING } VcdKind;

typedef struct {
	VcdKind kind;
	uint32_t width;
	uint32_t code;    /* its number in VcdCodes */
	uint32_t scope;   /* 0: outside any */
	const char *name; /* as declared, with any range */
	size_t stem_size; /* of the name without the range that numbers its bits */
	BitNumbering numbering;
	bool name_is_final; /* edgewise wrote the file, and noted the channel's own name */
} VcdVariable;

typedef struct {
	VcdVariable variable; /* all but its code, scope and name */
	const char *code;
	GString *name;
	const char *repair; /* how a faulty declaration was read, or NULL */
	bool glues_widths; /* the writer has put a width and a code into one word, here or before */
} VcdDeclaration;

/*
 * `words` are those between $var and $end. `declaration->name` must be set; `code` points into
 * them.
 */
bool vcd_variable_read(char **words, size_t count, VcdDeclaration *declaration, GError **error);
