/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes JSON piece by piece, and sees to the commas. In an array, `key` is NULL. */
#pragma once

#include <stdint.h>

#include "output/text-out.h"

/* Starts as { .out = out }. */
typedef struct {
	TextOut *out;
	unsigned depth;
	bool needs_comma;
} JsonWriter;

/* `bracket` is one of { and [, or of } and ]. */
void json_open(JsonWriter *json, const char *key, char bracket);
void json_close(JsonWriter *json, char bracket);

/* NULL, and a number that is not finite, become null. */
void json_text(JsonWriter *json, const char *key, const char *text);
void json_number(JsonWriter *json, const char *key, double number);

void json_count(JsonWriter *json, const char *key, uint64_t count);
void json_flag(JsonWriter *json, const char *key, bool flag);
