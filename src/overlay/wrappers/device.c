/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers of the sr_dev_* functions that would ask a device's driver. */
#include "base/error.h"
#include "overlay/library/failure.h"
#include "overlay/library/real.h"
#include "overlay/sessions/session.h"

SR_API int sr_dev_open(struct sr_dev_inst *sdi)
{
	Device *device = device_find_hardware(sdi);
	g_autoptr(GError) error = NULL;

	if (!device)
		return stock_status(REAL(sr_dev_open)(sdi));
	if (device->is_open)
		fail(&error, ERROR_ARGUMENT, "the %s is open already", device->driver->model);
	else
		device->is_open = device->driver->open(device->unit, &error);
	return error ? failure_status(error) : SR_OK;
}

SR_API int sr_dev_close(struct sr_dev_inst *sdi)
{
	Device *device = device_find_hardware(sdi);

	if (!device)
		return stock_status(REAL(sr_dev_close)(sdi));
	if (!device->is_open)
		return SR_ERR_DEV_CLOSED;
	session_abandon_capture(device);
	device->driver->close(device->unit);
	device->is_open = false;
	return SR_OK;
}

SR_API struct sr_dev_driver *sr_dev_inst_driver_get(const struct sr_dev_inst *sdi)
{
	Device *device = device_find(sdi);

	return device ? device->driver_handle : REAL(sr_dev_inst_driver_get)(sdi);
}

SR_API const char *sr_dev_inst_sernum_get(const struct sr_dev_inst *sdi)
{
	Device *device = device_find_hardware(sdi);

	return device ? device->driver->identify(device->unit).serial
	              : REAL(sr_dev_inst_sernum_get)(sdi);
}

SR_API const char *sr_dev_inst_connid_get(const struct sr_dev_inst *sdi)
{
	Device *device = device_find_hardware(sdi);

	return device ? device->driver->identify(device->unit).connection
	              : REAL(sr_dev_inst_connid_get)(sdi);
}

SR_API GSList *sr_dev_inst_channel_groups_get(const struct sr_dev_inst *sdi)
{
	Device *device = device_find(sdi);

	return device ? device->groups : REAL(sr_dev_inst_channel_groups_get)(sdi);
}
