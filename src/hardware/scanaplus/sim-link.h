/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A link to a simulated ScanaPLUS, which sends the real wire format at the real pace. */
#pragma once

#include "hardware/scanaplus/link.h"

Link *sim_link_open(void);
