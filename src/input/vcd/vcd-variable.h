/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One $var declaration. */
#pragma once

#include "input/variables/hierarchy.h"

typedef struct {
	Declaration declared; /* all but its code and name */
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
