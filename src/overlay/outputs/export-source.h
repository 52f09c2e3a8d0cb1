/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Describes a device, ours or stock, for an export. */
#pragma once

#include "output/export.h"

/* The description lives as long as the device. */
ExportSource export_source_of(const struct sr_dev_inst *device);
