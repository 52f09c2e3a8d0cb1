/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A source of the ScanaPLUS stream: the device, the simulator or a recording. */
#pragma once

#include "hardware/scanaplus/protocol.h"

typedef struct {
	/* Gets the stream in order, cut anywhere. */
	void (*receive)(void *data, const uint8_t *bytes, size_t size);
	/* Asked many times a second. A link may deliver what it already holds after a no. */
	bool (*wants_more)(void *data);
	/* From a live link only: the signs of a gap. They are as in gap-watch.h. */
	void (*caught_up)(void *data, int64_t now, bool has_waited);
	void (*ran_dry)(void *data, bool was_full);
	void *data;
} LinkReceiver;

typedef struct Link Link;

/* Each kind of link begins with this. */
struct Link {
	/* A live link loses data when it is made to wait. */
	bool is_live;
	/* Its samples were taken at some unknown time before. */
	bool is_replay;
	bool (*start)(Link *link, const InputSetup *setup, GError **error);
	/* Runs on the reader thread until no more is wanted, the stream ends or it fails. */
	bool (*stream)(Link *link, const LinkReceiver *receiver, GError **error);
	/* Frees the link. */
	void (*close)(Link *link);
};
