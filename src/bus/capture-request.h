/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the client asks of a source's samples on their way to the bus. It outlives the capture. */
#pragma once

#include "bus/capture-settings.h"

typedef struct CaptureRequest {
	CaptureSettings settings;
	const struct sr_trigger *trigger; /* or NULL */
	const GSList *channels; /* struct sr_channel, as the client has named and enabled them */
	const char *const *decoders; /* as in TriggerSource */

	double glitch_seconds;         /* shorter pulses are removed; 0: none */
	const GArray *glitch_channels; /* size_t; NULL for all */

	/* As in TriggerSource. */
	bool inverts;
	const GArray *inverted_channels;
} CaptureRequest;
