/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Whether the samples that an import has read, but not yet delivered, are to be dropped. */
#pragma once

#include <glib.h>
#include <stdatomic.h>

#include "base/interrupt.h"

/* After a signal, samples are delivered for this long: a few changes can expand for hours. */
enum { DELIVERY_GRACE_US = 2 * G_USEC_PER_SEC };

typedef enum {
	INTERRUPT_ENDS_NOTHING,
	INTERRUPT_ENDS_READING,  /* what has been read is still delivered */
	INTERRUPT_ENDS_DELIVERY, /* after DELIVERY_GRACE_US */
} InterruptEffect;

typedef struct {
	atomic_bool is_requested; /* from any thread */
	InterruptEffect on_interrupt;
	gint64 deadline; /* 0 until samples have been delivered after a signal */
} Cancellation;

/* For the delivering thread to call each time that it has samples to send. */
static inline bool cancellation_poll(Cancellation *cancellation)
{
	if (cancellation->on_interrupt == INTERRUPT_ENDS_DELIVERY && interrupt_is_requested()) {
		gint64 now = g_get_monotonic_time();

		if (!cancellation->deadline)
			cancellation->deadline = now + DELIVERY_GRACE_US;
		if (now > cancellation->deadline)
			cancellation->is_requested = true;
	}
	return cancellation->is_requested;
}
