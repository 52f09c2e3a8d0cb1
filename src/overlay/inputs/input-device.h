/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The device through which an import's channels and samples reach a session. */
#pragma once

#include "input/stages/channel-plan.h"
#include "overlay/sessions/device.h"

typedef struct {
	Device *device; /* NULL until there are channels */
	ChannelPlan *plan;
	AnalogOutlet *analog;
} InputDevice;

/* Takes over the plan. A later one must have the same channels, since the client holds them. */
bool input_device_adopt(InputDevice *input, ChannelPlan *plan, GError **error);

BusOutlet input_device_outlet(const InputDevice *input);

/* Takes it out of its session too. */
void input_device_clear(InputDevice *input);
