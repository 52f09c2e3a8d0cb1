/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The desktop's notification service, org.freedesktop.Notifications on the session bus. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
	const char *summary;
	const char *body; /* plain text, in UTF-8 */
	bool is_urgent;   /* it stays until it is dismissed */
	guint32 id;       /* of an earlier one that it replaces, or 0; set once it is shown */
} DesktopNotification;

/* Waits for the service's answer. Only one thread may use this. */
bool desktop_service_notify(DesktopNotification *notification, GError **error);
