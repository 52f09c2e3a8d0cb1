/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/driver.h"

#include "base/error.h"

bool driver_set(const Driver *driver, void *unit, int group, uint32_t key, GVariant *value,
                GError **error)
{
	g_autoptr(GVariant) present = g_variant_ref_sink(driver->get(unit, group, key));

	if (!g_variant_is_of_type(value, g_variant_get_type(present)))
		return fail(error, ERROR_ARGUMENT,
		            "the value is of the wrong type for this setting");
	return driver->set(unit, group, key, value, error);
}
