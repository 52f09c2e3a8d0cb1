/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which program we are loaded into. */
#pragma once

#include "overlay/clients/profile.h"

const ClientProfile *client_profile(void);

PacketStyle client_packet_style(void);

/* See ClientProfile. NULL if the client's own are to be used. */
GHashTable *client_typed_options(FormatUse use, const char *id);

/* Never NULL. */
const OutputHooks *client_output_hooks(void);
void client_before_samples(struct sr_dev_inst *device);

/* What the client is to get when one of our sources has started or run with this result. */
int client_status_for(int status);
