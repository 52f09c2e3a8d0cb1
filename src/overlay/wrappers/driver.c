/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers of sr_driver_*. The rest of them reach us through the public struct sr_dev_driver.
 */
#include "overlay/library/real.h"
#include "overlay/sessions/driver-list.h"

SR_API struct sr_dev_driver **sr_driver_list(const struct sr_context *ctx)
{
	struct sr_dev_driver **list = real_library_is_calling ? NULL : driver_list_of(ctx);

	return list ? list : REAL(sr_driver_list)(ctx);
}

SR_API GSList *sr_driver_scan(struct sr_dev_driver *driver, GSList *options)
{
	return driver_list_scan(driver, options);
}

SR_API GArray *sr_driver_scan_options_list(const struct sr_dev_driver *driver)
{
	const Driver *ours = driver_list_find(driver);

	if (!ours)
		return REAL(sr_driver_scan_options_list)(driver);

	GArray *keys = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	g_array_append_vals(keys, &(uint32_t){ SR_CONF_CONN }, 1);
	for (const uint32_t *key = ours->scan_settings; *key; key++)
		g_array_append_vals(keys, key, 1);
	return keys;
}
