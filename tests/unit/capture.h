/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Collects what comes off the bus, and what is said meanwhile. */
#pragma once

#include "input/format.h"

typedef struct {
	uint64_t rate;
	size_t unitsize;
	GByteArray *logic;
	GPtrArray *analog; /* a GArray of floats for each channel */
	GArray *triggers;  /* uint64_t sample numbers */
	unsigned headers, ends;

	/* Of an import. */
	ChannelPlan *plan;
	GString *said;
	GError *error;
} Capture;

Capture *capture_new(void);
void capture_free(Capture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Capture, capture_free)

BusOutlet capture_outlet(Capture *capture);
size_t capture_samples(const Capture *capture);
bool capture_level(const Capture *capture, size_t sample, size_t channel);
float capture_value(const Capture *capture, size_t sample, size_t channel);
bool capture_equal(const Capture *capture, const Capture *other);

/* Such as "1000 Hz; clk=0011; v=1.5,2; trigger 2". Long channels are given as runs: "0*40 1*2". */
char *capture_describe(const Capture *capture);

/* Sends the log to a string, or with NULL to nowhere. */
void collect_log(GString *said);

/* From "id=value:id=value". */
GHashTable *parse_options(const char *text);

typedef struct {
	const InputFormat *format;
	const char *options;
	const ClientLimits *limits; /* NULL: those of sigrok-cli */
	size_t first_chunk;         /* 0: as large as the others */
	size_t chunk;               /* 0: all the rest */
} ImportSetup;

Capture *capture_import(const ImportSetup *setup, const char *bytes, size_t size);
