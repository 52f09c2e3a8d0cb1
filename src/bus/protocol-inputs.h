/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Looks up the channels of one of our protocols, as -P would. */
#pragma once

#include "protocols/protocol-settings.h"

/* `channels` is the device's list. An error begins with `title`, such as "-P i2c". */
bool protocol_inputs_connect(ProtocolSettings *settings, const char *title, const GSList *channels,
                             GError **error);
