/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/inputs/late-device.h"

#include <dlfcn.h>

#include "overlay/sessions/session.h"

Session *late_device_session(void)
{
	/* libsigrokcxx ends the process at a packet from a device that it has not added itself. */
	return dlsym(RTLD_DEFAULT, "_ZN6sigrok7Context6createEv") ? NULL
	                                                          : session_waiting_for_device();
}
