/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The parts of a row that JSON and CSV write alike. Each returns the end of what it wrote. */
#pragma once

#include <string.h>

#include "output/tables/row-format.h"

/* As stpcpy(), but for a literal it becomes a few stores. */
static inline char *put_plain(char *out, const char *text)
{
	size_t size = strlen(text);

	return (char *)memcpy(out, text, size + 1) + size;
}

/* Room for all of a row, however its texts are escaped. */
char *row_text_reserve(const TableContext *table, size_t decoder, const Transaction *row);

/* From the start of the capture. */
char *put_seconds(char *out, const TableContext *table, uint64_t sample);

/* Such as 2026-01-30T12:00:00.000250010Z. The capture's start must be known. */
char *put_time_of_day(char *out, const TableContext *table, uint64_t sample);

/* A flag is true or false. */
char *put_number_field(char *out, const Transaction *row, NumberField field);

/* Such as DE AD. */
char *put_words(char *out, const Transaction *row, WordsField field);
