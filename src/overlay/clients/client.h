/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which program we are loaded into. */
#pragma once

#include "overlay/clients/profile.h"

const ClientProfile *client_profile(void);

PacketStyle client_packet_style(void);
void client_before_samples(struct sr_dev_inst *device);
