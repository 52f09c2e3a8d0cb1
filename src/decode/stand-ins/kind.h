/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One of our protocols in the place of an installed decoder. */
#pragma once

#include "decode/stand-ins/outlet.h"
#include "decode/stand-ins/setup.h"

typedef struct {
	const char *id;
	const char *digest; /* of the decoder's source; see source-digest.h */
	const char *const *packet_names;

	/* These two have Python's lock. start() gives NULL if the settings are left to Python. */
	void *(*start)(Setup *setup, Outlet *outlet);
	void (*free)(void *state);

	void (*feed)(void *state, const NarrowRun *runs, size_t count);
	/* These may be NULL: the levels before sample 0, and the end of the samples. */
	void (*assume_levels)(void *state, uint64_t levels);
	void (*finish)(void *state);
	/* The same for a chunk that may or may not be the last. NULL if that would do harm. */
	void (*finish_chunk)(void *state);
} StandInKind;

extern const StandInKind can_stand_in, i2c_stand_in, spi_stand_in, uart_stand_in;
