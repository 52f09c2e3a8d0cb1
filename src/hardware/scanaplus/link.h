/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A source of the ScanaPLUS stream: the device, the simulator or a recording. */
#pragma once

#include "hardware/scanaplus/protocol.h"

typedef struct {
	/* Gets the stream in order, cut anywhere. */
	void (*receive)(void *data, const uint8_t *bytes, size_t size);
	/* Asked many times a second. A link may deliver what it already holds after a no. */
	bool (*wants_more)(void *data);
	void *data;
} LinkReceiver;

typedef struct Link Link;

/* Each kind of link begins with this. */
struct Link {
	/* A live link loses data when it is made to wait. */
	bool is_live;
	bool (*start)(Link *link, const InputSetup *setup, GError **error);
	/* Runs on the reader thread until no more is wanted, the stream ends or it fails. */
	bool (*stream)(Link *link, const LinkReceiver *receiver, GError **error);
	/* Frees the link. */
	void (*close)(Link *link);
};
