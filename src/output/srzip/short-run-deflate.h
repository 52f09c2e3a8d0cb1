/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Deflates samples of one or two bytes that change often and without a pattern. There ISA-L's
 * search for matches is slow and finds little. Here each run is its sample, and a match that
 * repeats it.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "runs/samples.h"

enum { SHORT_RUN_MAX_SAMPLE_BYTES = 2 };

typedef struct ShortRunCoder ShortRunCoder;

ShortRunCoder *short_run_coder_new(void);
void short_run_coder_free(ShortRunCoder *coder);

/* Makes the Huffman code that suits these samples. Returns the bytes that they would take in it. */
size_t short_run_coder_learn(ShortRunCoder *coder, const Samples *samples);

/* Appends a block in the latest code, and ends on a byte. `is_last` ends the deflate stream. */
void short_run_deflate(ShortRunCoder *coder, const Samples *samples, bool is_last, GByteArray *out);
