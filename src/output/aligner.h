/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Lines up logic and analog samples into rows. They come in any order: a .sr file even gives all
 * of one channel before any of the next.
 */
#pragma once

#include "output/writer.h"

typedef struct {
	size_t count;
	const uint8_t *logic;       /* NULL if there are no logic samples for these rows */
	const float *const *analog; /* for each channel its values, or NULL */
	bool are_equal;             /* then only the first row may be read */
} Rows;

typedef void RowsCallback(void *data, const Rows *rows);

typedef struct Aligner Aligner;

Aligner *aligner_new(const Recording *recording, RowsCallback *callback, void *data);
void aligner_free(Aligner *aligner);

bool aligner_add_logic(Aligner *aligner, const Samples *samples, GError **error);
bool aligner_add_analog(Aligner *aligner, size_t channel, const Samples *values, GError **error);

/* Also gives the rows for which some channel has no samples. */
bool aligner_drain(Aligner *aligner, GError **error);

/* The number of the row that the next sample of the leading channel will be in. */
uint64_t aligner_position(const Aligner *aligner);
