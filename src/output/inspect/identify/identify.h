/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the buses in a capture, by decoding its kept edges with the settings that they suggest. */
#pragma once

#include "output/inspect/identify/finding.h"
#include "output/inspect/measure/survey.h"

typedef struct {
	GPtrArray *findings; /* Finding, in the order of their first channels */
	/* For each logic channel, the first with the very same levels, which alone is searched. */
	size_t *originals;
	size_t unsearched; /* channels that change, but are too many */
} Identification;

/* `tail` is how many samples the last levels are known to go on after the capture's end. */
Identification identify(const Survey *survey, uint64_t tail);
void identification_clear(Identification *identification);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Identification, identification_clear)
