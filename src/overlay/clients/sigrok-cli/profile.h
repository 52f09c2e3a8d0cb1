/* SPDX-License-Identifier: GPL-3.0-or-later */
/* sigrok-cli. */
#pragma once

#include "overlay/clients/profile.h"

extern const ClientProfile cli_profile;
