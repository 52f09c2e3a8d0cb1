/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/outputs/export-source.h"

#include "overlay/clients/client.h"

/* The driver that replays .sr files, which is no live source. */
#define SESSION_FILE_DRIVER "virtual-session"

static uint64_t samplerate_of(const struct sr_dev_inst *device)
{
	g_autoptr(GVariant) rate = NULL;

	if (!(sr_dev_config_capabilities_list(device, NULL, SR_CONF_SAMPLERATE) & SR_CONF_GET) ||
	    sr_config_get(sr_dev_inst_driver_get(device), device, NULL, SR_CONF_SAMPLERATE,
	                  &rate) != SR_OK)
		return 0;
	return g_variant_get_uint64(rate);
}

ExportSource export_source_of(const struct sr_dev_inst *device)
{
	const struct sr_dev_driver *driver = sr_dev_inst_driver_get(device);
	const ClientProfile *client = client_profile();
	bool is_live = driver && !g_str_equal(driver->name, SESSION_FILE_DRIVER);

	return (ExportSource){ .channels = sr_dev_inst_channels_get(device),
		               .name = driver ? driver->longname : NULL,
		               .samplerate = samplerate_of(device),
		               .is_live = is_live,
		               .starts_at_header = is_live && client->starts_at_once &&
		                                   client->starts_at_once() };
}
