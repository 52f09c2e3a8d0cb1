/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/sessions/device.h"

#include "bus/channel-origins.h"
#include "bus/transform.h"
#include "overlay/library/registry.h"

static Registry devices;

/*
 * No public function frees libsigrok's struct of a device. So the handles of those that we are done
 * with are kept here, where a leak checker sees them as still in use.
 */
static Registry retired_handles;

Device *device_new(const char *vendor, const char *model)
{
	Device *device = g_new0(Device, 1);

	device->handle = sr_dev_inst_user_new(vendor, model, NULL);
	return device;
}

struct sr_channel *device_add_channel(Device *device, int type, const char *name)
{
	GSList *first = sr_dev_inst_channels_get(device->handle), *last = device->last_channel;

	if (!first) {
		sr_dev_inst_channel_add(device->handle, 0, type, name);
		device->last_channel = sr_dev_inst_channels_get(device->handle);
		return device->last_channel->data;
	}

	/* libsigrok walks the whole list to add one, so for that moment the list is cut short. */
	GSList *rest = g_steal_pointer(&first->next);

	sr_dev_inst_channel_add(device->handle, ((struct sr_channel *)last->data)->index + 1, type,
	                        name);
	g_assert(first->next);
	device->last_channel = first->next;
	first->next = rest;
	last->next = device->last_channel;
	return device->last_channel->data;
}

void device_add_group(Device *device, const char *name, const GSList *channels, size_t count)
{
	struct sr_channel_group *group = g_new0(struct sr_channel_group, 1);

	group->name = g_strdup(name);
	for (; count; count--, channels = channels->next)
		group->channels = g_slist_prepend(group->channels, channels->data);
	group->channels = g_slist_reverse(group->channels);
	device->groups = g_slist_prepend(device->groups, group);
}

void device_publish(Device *device)
{
	device->groups = g_slist_reverse(device->groups);
	registry_add(&devices, device->handle, device);
}

bool device_update_request(Device *device)
{
	bool asks = device->has_file_settings;

	device->request.channels = sr_dev_inst_channels_get(device->handle);
	device->request.glitch_seconds = 0;
	device->request.inverts = false;
	for (GSList *each = device->transforms; each; each = each->next)
		asks |= transform_add_to_request(each->data, &device->request);
	return asks;
}

static void free_group(void *data)
{
	struct sr_channel_group *group = data;

	g_slist_free(group->channels);
	g_free(group->name);
	g_free(group);
}

static void free_channel(void *data)
{
	g_free(((struct sr_channel *)data)->name);
	g_free(data);
}

void device_free(Device *device)
{
	GSList *channels = sr_dev_inst_channels_get(device->handle);

	registry_remove(&devices, device->handle);
	if (device->driver)
		device->driver->free(device->unit);
	channel_origins_attach(channels, NULL);
	g_slist_free(device->transforms);
	g_slist_free_full(device->groups, free_group);
	g_slist_free_full(g_steal_pointer(&channels->next), free_channel);
	registry_add(&retired_handles, device->handle, device->handle);
	g_free(device);
}

Device *device_find(const struct sr_dev_inst *handle)
{
	return registry_find(&devices, handle);
}

Device *device_find_hardware(const struct sr_dev_inst *handle)
{
	Device *device = device_find(handle);

	return device && device->driver ? device : NULL;
}
