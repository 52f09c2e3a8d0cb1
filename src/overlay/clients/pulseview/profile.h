/* SPDX-License-Identifier: GPL-3.0-or-later */
/* PulseView. */
#pragma once

#include "overlay/clients/profile.h"

extern const ClientProfile pulseview_profile;
