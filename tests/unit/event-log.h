/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A protocol's events as lines of text, with settings that are drawn from a seed. */
#pragma once

#include "wave.h"

/* The waves use the four lowest lines. */
enum { LOGGED_LINES = 0xf };

typedef struct {
	const char *id;
	/* Each line starts with the event's kind as a number. `split` is as in wave_feed(). */
	void (*write)(GString *log, GRand *settings, unsigned wanted, const Wave *wave,
	              GRand *split);
} EventLogger;

/* Ends with an entry without id. */
extern const EventLogger event_loggers[];

/*
 * Aborts unless the wave gives the same events in a random split, and the same ones of the wanted
 * kinds when only some are. Returns their number.
 */
size_t event_log_check(const EventLogger *logger, const Wave *wave, guint32 seed);
