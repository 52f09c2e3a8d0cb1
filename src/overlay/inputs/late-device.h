/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A short input may show its channels only at its end, too late for its client to add the device.
 */
#pragma once

#include "overlay/sessions/device.h"

/* The session to which we may add the device in the client's place; or NULL. */
Session *late_device_session(void);
