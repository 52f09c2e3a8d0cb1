/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a simulation's dump declares: variables in nested scopes. */
#pragma once

#include "input/stages/selection.h"

enum { MAX_VARIABLE_WIDTH = 1 << 20 };

typedef enum {
	VARIABLE_BITS,
	VARIABLE_PARAMETER,
	VARIABLE_INTEGER,
	VARIABLE_EVENT,
	VARIABLE_REAL,
	VARIABLE_STRING
} VariableKind;

typedef struct {
	VariableKind kind;
	uint32_t width;
	uint32_t code;    /* under which its values come, from 1; aliases share it */
	uint32_t scope;   /* 0: outside any */
	const char *name; /* as declared, with any range */
	size_t stem_size; /* of the name without the range that numbers its bits */
	BitNumbering numbering;
	bool name_is_final; /* edgewise wrote the file, and noted the channel's own name */
	const char *unit;   /* the same for its unit; or NULL */
} Variable;

typedef struct {
	const char *name; /* may be empty */
	uint32_t parent, depth;
} Scope;

typedef struct {
	GArray *variables; /* Variable */
	GArray *scopes;    /* Scope; the first stands for the outside */
	uint32_t open_scope, code_count;
	uint64_t stated_rate;      /* the clock that sigrok or edgewise sampled at, or 0 */
	bool stated_rate_is_exact; /* edgewise wrote it */
	bool has_start;
	int64_t start_ns;    /* of time 0, since 1970 in UTC */
	uint32_t frame_code; /* its values are the true starts of edgewise's frames; or 0 */
	bool dumpon_is_trigger;
	GStringChunk *texts;
} Hierarchy;

void hierarchy_init(Hierarchy *hierarchy);
void hierarchy_clear(Hierarchy *hierarchy);

bool hierarchy_enter_scope(Hierarchy *hierarchy, const char *name, GError **error);
void hierarchy_leave_scope(Hierarchy *hierarchy);

typedef struct {
	VariableKind kind;
	uint64_t width;
	uint32_t code; /* a known one, or the next */
	const char *name;
	BitNumbering numbering; /* if it is declared apart from the name */
} Declaration;

/* Adds a variable to the open scope. */
bool hierarchy_declare(Hierarchy *hierarchy, const Declaration *declaration, GError **error);

/* Takes what the comments of sigrok and edgewise say: rate, start time, names, units and marks. */
void hierarchy_read_comment(Hierarchy *hierarchy, char *const *words, size_t count);

static inline const Variable *hierarchy_variable(const Hierarchy *hierarchy, size_t index)
{
	return &g_array_index(hierarchy->variables, Variable, index);
}

static inline const Scope *hierarchy_scope(const Hierarchy *hierarchy, uint32_t index)
{
	return &g_array_index(hierarchy->scopes, Scope, index);
}

/* Reads text that is a range such as "[7:0]" and no more. Returns its width, or 0. */
uint64_t range_read(const char *text, BitNumbering *numbering);
