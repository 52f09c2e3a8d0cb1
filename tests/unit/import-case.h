/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A small file and what it must give, whole or cut at any byte. */
#pragma once

#include "capture.h"

typedef struct {
	const char *name;
	const char *options;
	const char *text;
	const char *result; /* as capture_describe() gives it */
	const char *notice; /* part of what is said; NULL: nothing may be */
	const char *error;  /* part of the error; NULL: there is none */
} ImportCase;

/* Adds a test for each, below `path`. */
void add_import_cases(const char *path, const InputFormat *format, const ImportCase *cases,
                      size_t count);

void assert_contains(const char *text, const char *part);
void assert_describes_as(const Capture *capture, const char *expected);
