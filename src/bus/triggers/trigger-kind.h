/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A kind of trigger pattern. A new kind fills this in, and gets a row in trigger-pattern.c. It need
 * know nothing of frames, lower rates, -t, or how many channels the source has.
 */
#pragma once

#include "bus/triggers/stage-trigger.h"
#include "runs/channel-pick.h"

typedef struct {
	const GSList *channels;      /* struct sr_channel, as the client has named them */
	uint64_t samplerate;         /* of the runs that the trigger sees; not 0 */
	const StageTrigger *stages;  /* that must match as well; there may be none */
	const char *const *decoders; /* each -P's lowest, as "uart:rx=1"; NULL or ends with NULL */
	bool inverts;                /* -T invert does so to the packets, after the gate */
	const GArray *inverted_channels; /* size_t; NULL for all */
} TriggerSource;

typedef struct {
	/* Whether the text, which is trimmed UTF-8, is meant as one of this kind. */
	bool (*claims)(const char *text);
	/*
	 * Checks all that can be checked without the channels, which a client may yet rename, and
	 * without the rate if that is 0. Returns a tidied text that means the same, or NULL.
	 */
	char *(*check)(const char *text, uint64_t samplerate, GError **error);

	/* Makes a watcher for a checked text, and adds the channels that it reads to `pick`. */
	void *(*open)(const char *text, const TriggerSource *source, ChannelPick *pick,
	              GError **error);
	void (*close)(void *watcher);
	/*
	 * Takes the next runs, whose levels may hold other channels too, and none of which is
	 * empty. Appends to `fired`, an array of uint64_t, the samples among them on which it
	 * fires, in order. Samples count from the first run. After a gap, a new watcher takes over.
	 */
	void (*watch)(void *watcher, const NarrowRun *runs, size_t count, GArray *fired);

	/* It gets what a decoder gets: levels after -T invert, and the tail of a file of changes.
	 */
	bool reads_as_decoder;
} TriggerKind;
