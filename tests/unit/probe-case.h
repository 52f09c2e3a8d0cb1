/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A capture for the inspection: signals that are drawn one by one, and happen side by side. */
#pragma once

#include "output/inspect/identify/identify.h"
#include "wave.h"

enum { PROBE_RATE = 100000000 };

typedef struct {
	GRand *random;
	Recording recording;
	GArray *waves;     /* Wave */
	GPtrArray *wanted; /* the -P of each bus that was drawn */
} ProbeCase;

ProbeCase *probe_case_new(guint32 seed);
void probe_case_free(ProbeCase *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProbeCase, probe_case_free)

/* Adds a channel whose name is the stem and a number, and returns its mask. */
uint64_t probe_case_add_line(ProbeCase *probe, const char *stem);
const char *probe_case_name(const ProbeCase *probe, uint64_t line);

/* Takes the wave over. It is low on all lines but its own, and its last levels go on. */
void probe_case_add_wave(ProbeCase *probe, Wave wave);

/* The channels are first put in a random order. */
Survey *probe_case_survey(ProbeCase *probe);

/* Fails the test unless exactly the wanted buses are found. */
void probe_case_check(ProbeCase *probe);

/* Spread evenly on a logarithmic scale. */
double random_between(GRand *random, double least, double most);
