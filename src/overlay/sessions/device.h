/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One of our devices: a driver's unit or an input, behind a device that libsigrok accepts. */
#pragma once

#include "hardware/driver.h"

typedef struct Session Session;

typedef struct {
	struct sr_dev_inst *handle;
	GSList *groups;     /* struct sr_channel_group */
	GSList *transforms; /* Transform */
	/* What is asked of its samples. A driver has the settings itself, and a file is given them.
	 */
	CaptureRequest request;
	bool has_file_settings;
	Session *session;
	uint64_t samplerate; /* as last sent */

	/* All NULL for an input. */
	const Driver *driver;
	struct sr_dev_driver *driver_handle;
	void *unit, *acquisition;
	bool is_feeding;                      /* between its header packet and its end packet */
	bool has_sent_logic, has_sent_analog; /* since that header */
	bool is_open;

	GSList *last_channel;
} Device;

/* It is not found until it has been published. */
Device *device_new(const char *vendor, const char *model);
struct sr_channel *device_add_channel(Device *device, int type, const char *name);

/* `channels` is a place in the device's list of channels. */
void device_add_group(Device *device, const char *name, const GSList *channels, size_t count);
void device_publish(Device *device);

/* Adds the channels and the transforms to the request. Returns whether anything is asked for. */
bool device_update_request(Device *device);

/* It must be in no session. Frees its unit too. */
void device_free(Device *device);

/* NULL for a stock device. */
Device *device_find(const struct sr_dev_inst *handle);

/* NULL for an input too. */
Device *device_find_hardware(const struct sr_dev_inst *handle);
