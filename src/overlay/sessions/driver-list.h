/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Our drivers as entries in libsigrok's list, and the devices that they have found. */
#pragma once

#include "overlay/sessions/device.h"

/* Counts a context in or out. The devices are freed when the last one goes. */
void driver_list_add_context(const struct sr_context *context);
void driver_list_remove_context(const struct sr_context *context);

/* NULL for a stock driver. */
const Driver *driver_list_find(const struct sr_dev_driver *handle);

/* Stock's drivers and ours. NULL for a context that has not been counted in. */
struct sr_dev_driver **driver_list_of(const struct sr_context *context);

/* As sr_driver_scan(), for any driver. */
GSList *driver_list_scan(struct sr_dev_driver *driver, GSList *options);
