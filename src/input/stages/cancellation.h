/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A request to drop the rest of an import, which may come from another thread. */
#pragma once

#include <stdatomic.h>

#include "base/interrupt.h"

typedef struct {
	atomic_bool is_requested;
	bool follows_interrupt; /* Ctrl-C counts as the request */
} Cancellation;

static inline bool is_cancelled(const Cancellation *cancellation)
{
	return cancellation->is_requested ||
	       (cancellation->follows_interrupt && interrupt_is_requested());
}
