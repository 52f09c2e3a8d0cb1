/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What will spoil a decode, and what to do about it. */
#pragma once

#include "output/inspect/identify/identify.h"

typedef struct {
	const char *kind; /* "glitches", "samplerate", "start", "threshold", "name" or "channels" */
	char *text;
	char *transform; /* what follows the -T that mends it, or NULL */
} Advice;

/* An array of Advice. */
GArray *advise(const Survey *survey, const Identification *identification);
