/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The driver for the IKALOGIC ScanaPLUS. */
#pragma once

#include "hardware/driver.h"

extern const Driver scanaplus_driver;
