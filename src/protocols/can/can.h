/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A CAN receiver, for classic frames and ISO CAN FD. Samples count from the first run. */
#pragma once

#include "protocols/can/can-event.h"
#include "protocols/can/can-settings.h"

typedef struct Can Can;

bool can_settings_are_valid(const CanSettings *settings);

/* The settings must be valid. `wanted` is a mask of the kinds that the sink gets, in time order. */
Can *can_new(const CanSettings *settings, unsigned wanted, CanSink *sink, void *data);
void can_free(Can *can);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Can, can_free)

void can_feed(Can *can, const NarrowRun *runs, size_t count);

/* For the end of a capture: reports the bits of a frame that were held back. */
void can_finish(Can *can);

/* The number of samples fed. Not for use in the sink. */
uint64_t can_position(const Can *can);

/* The frame that is under way, or NULL. */
const CanFrame *can_unfinished_frame(const Can *can);
