/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The link to a real ScanaPLUS. */
#pragma once

#include "hardware/scanaplus/link.h"
#include "hardware/scanaplus/usb-scan.h"

Link *usb_link_open(UsbPlace place, GError **error);
