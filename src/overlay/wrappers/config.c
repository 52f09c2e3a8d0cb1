/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers of the functions that list, get and set a device's settings. */
#include "base/error.h"
#include "overlay/clients/client.h"
#include "overlay/library/failure.h"
#include "overlay/library/real.h"
#include "overlay/sessions/driver-list.h"

/* WHOLE_DEVICE also for a group that is not the device's. */
static int group_index(const Device *device, const struct sr_channel_group *group)
{
	G_STATIC_ASSERT(WHOLE_DEVICE == -1);
	return device ? g_slist_index(device->groups, group) : WHOLE_DEVICE;
}

static bool is_offered(const DriverSetting *setting)
{
	return !setting->is_menu || client_profile()->needs_menus;
}

static const DriverSetting *find_setting(const Driver *driver, int group, uint32_t key)
{
	const DriverSetting *setting = driver->settings(group);

	while (setting->key && !(setting->key == key && is_offered(setting)))
		setting++;
	return setting;
}

static bool allows(const Driver *driver, int group, uint32_t key, uint32_t capability)
{
	return find_setting(driver, group, key)->capabilities & capability;
}

static int hand_out(GVariant *value, GVariant **data)
{
	*data = g_variant_ref_sink(value);
	return SR_OK;
}

SR_API GArray *sr_dev_options(const struct sr_dev_driver *driver, const struct sr_dev_inst *sdi,
                              const struct sr_channel_group *cg)
{
	const Device *device = device_find_hardware(sdi);
	const Driver *ours = device ? device->driver : driver_list_find(driver);

	if (!ours)
		return REAL(sr_dev_options)(driver, sdi, cg);
	if (sdi && !device)
		return NULL;

	GArray *keys = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	if (!device)
		return g_array_append_val(keys, ours->device_class);
	for (const DriverSetting *setting = ours->settings(group_index(device, cg)); setting->key;
	     setting++)
		if (is_offered(setting))
			g_array_append_val(keys, setting->key);
	return keys;
}

SR_API gboolean sr_dev_has_option(const struct sr_dev_inst *sdi, int key)
{
	const Device *device = device_find_hardware(sdi);

	return device ? find_setting(device->driver, WHOLE_DEVICE, (uint32_t)key)->key != 0
	              : REAL(sr_dev_has_option)(sdi, key);
}

SR_API int sr_dev_config_capabilities_list(const struct sr_dev_inst *sdi,
                                           const struct sr_channel_group *cg, int key)
{
	const Device *device = device_find_hardware(sdi);

	if (!device)
		return REAL(sr_dev_config_capabilities_list)(sdi, cg, key);
	return (int)find_setting(device->driver, group_index(device, cg), (uint32_t)key)
	        ->capabilities;
}

/* Stock outputs ask this with the device's private driver field, which is NULL for ours. */
SR_API int sr_config_get(const struct sr_dev_driver *driver, const struct sr_dev_inst *sdi,
                         const struct sr_channel_group *cg, uint32_t key, GVariant **data)
{
	const Device *device = device_find(sdi);
	int group = group_index(device, cg);

	if (!device && !driver_list_find(driver))
		return stock_status(REAL(sr_config_get)(driver, sdi, cg, key, data));
	if (!device || !data)
		return stock_status(SR_ERR_ARG);
	if (device->driver && allows(device->driver, group, key, SR_CONF_GET))
		return hand_out(device->driver->get(device->unit, group, key), data);
	if (key == SR_CONF_SAMPLERATE && device->samplerate)
		return hand_out(g_variant_new_uint64(device->samplerate), data);
	return stock_status(SR_ERR_NA);
}

SR_API int sr_config_set(const struct sr_dev_inst *sdi, const struct sr_channel_group *cg,
                         uint32_t key, GVariant *data)
{
	const Device *device = device_find_hardware(sdi);

	if (!device || !data)
		return stock_status(REAL(sr_config_set)(sdi, cg, key, data));

	g_autoptr(GVariant) value = g_variant_ref_sink(data);
	g_autoptr(GError) error = NULL;
	int group = group_index(device, cg);

	if (!allows(device->driver, group, key, SR_CONF_SET))
		fail(&error, ERROR_ARGUMENT, "the %s has no such setting to change here",
		     device->driver->model);
	else
		driver_set(device->driver, device->unit, group, key, value, &error);
	/* The clients print the cause themselves. */
	return error ? failure_repeat(error) : SR_OK;
}

SR_API int sr_config_list(const struct sr_dev_driver *driver, const struct sr_dev_inst *sdi,
                          const struct sr_channel_group *cg, uint32_t key, GVariant **data)
{
	const Device *device = device_find_hardware(sdi);
	const Driver *ours = device ? device->driver : driver_list_find(driver);

	if (!ours)
		return stock_status(REAL(sr_config_list)(driver, sdi, cg, key, data));
	if (!data || !allows(ours, group_index(device, cg), key, SR_CONF_LIST))
		return stock_status(SR_ERR_NA);
	return hand_out(ours->list(device ? device->unit : NULL, key), data);
}

SR_API int sr_config_commit(const struct sr_dev_inst *sdi)
{
	return device_find_hardware(sdi) ? SR_OK : stock_status(REAL(sr_config_commit)(sdi));
}
