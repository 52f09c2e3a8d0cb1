/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/sessions/driver-list.h"

#include "bus/channel-origins.h"
#include "overlay/library/failure.h"
#include "overlay/library/real.h"
#include "overlay/library/registry.h"
#include "overlay/modules.h"
#include "overlay/sessions/session.h"

/* A driver has two: one under its own name, and one under that of the stock driver. */
typedef struct Entry {
	struct sr_dev_driver handle;
	const Driver *driver;
	const struct Entry *main_entry; /* NULL in that one itself */
	GSList *devices;                /* their handles */
} Entry;

static Registry entries; /* by handle, and by Driver for the main entry */
static Registry lists;   /* by context */

/* The stock driver that this thread has just scanned with no options, if it has. */
static _Thread_local const struct sr_dev_driver *latest_swept;

const Driver *driver_list_find(const struct sr_dev_driver *handle)
{
	const Entry *entry = registry_find(&entries, handle);

	return entry ? entry->driver : NULL;
}

static struct sr_dev_inst *add_device(Entry *entry, void *unit)
{
	const Driver *driver = entry->driver;
	Device *device = device_new(driver->vendor, driver->model);
	g_autoptr(ChannelOrigins) origins = channel_origins_new();

	device->driver = driver;
	device->driver_handle = &entry->handle;
	device->unit = unit;
	for (const char *const *name = driver->channel_names; *name; name++)
		device_add_channel(device, SR_CHANNEL_LOGIC, *name);
	origins->are_numbered = true;
	channel_origins_attach(sr_dev_inst_channels_get(device->handle), origins);
	for (const DriverGroup *group = driver->groups; group->name; group++)
		device_add_group(device, group->name,
		                 g_slist_nth(sr_dev_inst_channels_get(device->handle),
		                             (guint)group->first_channel),
		                 (size_t)group->channel_count);
	device_publish(device);
	entry->devices = g_slist_append(entry->devices, device->handle);
	return device->handle;
}

static int init(struct sr_dev_driver *handle, struct sr_context *context)
{
	handle->context = context;
	return SR_OK;
}

static bool apply_scan_settings(const Driver *driver, void *unit, GSList *options, GError **error)
{
	for (GSList *each = options; each; each = each->next) {
		const struct sr_config *option = each->data;

		for (const uint32_t *key = driver->scan_settings; *key; key++)
			if (*key == option->key &&
			    !driver_set(driver, unit, WHOLE_DEVICE, *key, option->data, error))
				return false;
	}
	return true;
}

static GSList *scan(struct sr_dev_driver *handle, GSList *options)
{
	Entry *entry = (Entry *)handle;
	const char *connection = NULL;

	for (GSList *each = options; each; each = each->next) {
		const struct sr_config *option = each->data;

		if (option->key == SR_CONF_CONN &&
		    g_variant_is_of_type(option->data, G_VARIANT_TYPE_STRING))
			connection = g_variant_get_string(option->data, NULL);
	}

	GSList *found = entry->driver->scan(connection && *connection ? connection : NULL);
	g_autoptr(GError) error = NULL;

	for (GSList *each = found; each; each = each->next) {
		if (!apply_scan_settings(entry->driver, each->data, options, &error)) {
			failure_status(error);
			g_slist_free_full(found, entry->driver->free);
			return NULL;
		}
	}
	for (GSList *each = found; each; each = each->next)
		each->data = add_device(entry, each->data);
	return found;
}

static GSList *list_devices(const struct sr_dev_driver *handle)
{
	return ((const Entry *)handle)->devices;
}

static int clear_devices(const struct sr_dev_driver *handle)
{
	g_autoptr(GSList) devices = g_steal_pointer(&((Entry *)handle)->devices);

	for (GSList *each = devices; each; each = each->next) {
		session_remove_device(device_find(each->data));
		device_free(device_find(each->data));
	}
	return SR_OK;
}

static void *make_entries(G_GNUC_UNUSED void *unused)
{
	for (const Driver *const *driver = module_drivers; *driver; driver++) {
		Entry *pair = g_new0(Entry, 2);

		pair[0] = (Entry){ { .name = (*driver)->name,
			             .longname = (*driver)->long_name,
			             .api_version = 1,
			             .init = init,
			             .cleanup = clear_devices,
			             .scan = scan,
			             .dev_list = list_devices,
			             .dev_clear = clear_devices },
			           *driver,
			           NULL,
			           NULL };
		pair[1] = pair[0];
		pair[1].handle.name = (*driver)->stock_name;
		pair[1].main_entry = pair;
		registry_add(&entries, *driver, pair);
		registry_add(&entries, &pair[0].handle, &pair[0]);
		registry_add(&entries, &pair[1].handle, &pair[1]);
	}
	return NULL;
}

void driver_list_add_context(const struct sr_context *context)
{
	static GOnce once = G_ONCE_INIT;
	GPtrArray *list = g_ptr_array_new();

	g_once(&once, make_entries, NULL);
	for (struct sr_dev_driver **stock = REAL(sr_driver_list)(context); *stock; stock++)
		g_ptr_array_add(list, *stock);
	for (const Driver *const *driver = module_drivers; *driver; driver++) {
		Entry *pair = registry_find(&entries, *driver);
		guint place = 0;

		while (place < list->len &&
		       g_strcmp0(((struct sr_dev_driver *)list->pdata[place])->name,
		                 (*driver)->stock_name))
			place++;
		if (place < list->len)
			list->pdata[place] = &pair[1].handle;
		else if ((*driver)->stock_name)
			g_ptr_array_insert(list, (int)list->len / 2, &pair[1].handle);
		g_ptr_array_add(list, &pair[0].handle);
	}
	g_ptr_array_add(list, NULL);
	registry_add(&lists, context, g_ptr_array_free(list, FALSE));
}

void driver_list_remove_context(const struct sr_context *context)
{
	g_free(registry_remove(&lists, context));

	g_autoptr(GList) others = registry_handles(&lists);

	for (const Driver *const *driver = module_drivers; *driver && !others; driver++) {
		Entry *pair = registry_find(&entries, *driver);

		clear_devices(&pair[0].handle);
		clear_devices(&pair[1].handle);
	}
}

struct sr_dev_driver **driver_list_of(const struct sr_context *context)
{
	return registry_find(&lists, context);
}

/*
 * A client that tries every driver would list a unit under both names. So in such a sweep the
 * stock name finds nothing, and leaves the unit to the driver's own name, which comes later.
 */
static bool is_in_sweep(const Entry *entry, const struct sr_dev_driver *previous)
{
	struct sr_dev_driver **list = registry_find(&lists, entry->handle.context);

	if (!entry->main_entry || !previous)
		return false;
	for (; list && *list != &entry->handle; list++)
		if (*list == previous)
			return true;
	return entry->main_entry->devices;
}

GSList *driver_list_scan(struct sr_dev_driver *driver, GSList *options)
{
	const Entry *entry = registry_find(&entries, driver);
	const struct sr_dev_driver *previous = latest_swept;

	latest_swept = entry || options ? NULL : driver;
	if (!entry)
		return REAL(sr_driver_scan)(driver, options);
	return !options && is_in_sweep(entry, previous) ? NULL : scan(driver, options);
}
