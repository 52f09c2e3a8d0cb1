/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads an FST's scopes and variables. */
#pragma once

#include "input/fst/fst-file.h"
#include "input/variables/hierarchy.h"

typedef enum { FST_LETTERS, FST_PORT, FST_REAL, FST_TEXT } FstStorage;

/* How the values of one code are stored. FST calls a code a handle. */
typedef struct {
	FstStorage storage;
	uint32_t size; /* of a value in a frame, in bytes */
} FstHandle;

/*
 * Appends an FstHandle for each code. A file whose writer was killed has its names in a file
 * beside `path`, which may be NULL.
 */
bool fst_read_names(const FstFile *fst, const char *path, Hierarchy *hierarchy, GArray *handles,
                    GError **error);

/* A port's value is a state and two strengths for each bit, in three words. */
static inline uint32_t fst_port_width(uint32_t size)
{
	return size / 3;
}
