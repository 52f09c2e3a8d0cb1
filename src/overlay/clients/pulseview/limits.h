/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What PulseView can hold, which depends on its version and on the machine's memory. */
#pragma once

#include "base/client-limits.h"

ClientLimits pulseview_limits(void);
