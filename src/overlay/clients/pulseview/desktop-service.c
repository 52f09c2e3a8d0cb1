/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/pulseview/desktop-service.h"

#include <gio/gio.h>

#include "base/late-library.h"

/* Loaded on first use, so that no client starts slower. All these are as old as D-Bus in GIO. */
#define GIO(name, error) LATE("libgio-2.0.so.0", name, error)

#define SERVICE "org.freedesktop.Notifications"
#define SERVICE_PATH "/org/freedesktop/Notifications"

enum { URGENCY_NORMAL = 1, URGENCY_CRITICAL = 2, DEFAULT_EXPIRY = -1, ANSWER_MS = 10000 };

/* Not GIO's shared connection, which ends the process when the bus goes away. */
static GDBusConnection *connect_to_session_bus(GError **error)
{
	if (!GIO(g_dbus_connection_call_sync, error))
		return NULL;

	g_autofree char *address =
		GIO(g_dbus_address_get_for_bus_sync, NULL)(G_BUS_TYPE_SESSION, NULL, error);
	GDBusConnectionFlags flags = G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
	                             G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION;

	if (!address)
		return NULL;
	return GIO(g_dbus_connection_new_for_address_sync, NULL)(address, flags, NULL, NULL, error);
}

static GVariant *call(GDBusConnection *bus, const char *method, GVariant *arguments,
                      const char *answer_type, GError **error)
{
	return GIO(g_dbus_connection_call_sync, NULL)(
		bus, SERVICE, SERVICE_PATH, SERVICE, method, arguments, G_VARIANT_TYPE(answer_type),
		G_DBUS_CALL_FLAGS_NONE, ANSWER_MS, NULL, error);
}

/* Some services read the body as markup, and the others would show an escape as it is. */
static char *body_for_service(GDBusConnection *bus, const char *text, GError **error)
{
	g_autoptr(GVariant) answer = call(bus, "GetCapabilities", NULL, "(as)", error);
	g_autofree const char **capabilities = NULL;

	if (!answer)
		return NULL;
	g_variant_get(answer, "(^a&s)", &capabilities);
	return g_strv_contains(capabilities, "body-markup") ? g_markup_escape_text(text, -1)
	                                                    : g_strdup(text);
}

static GVariant *notify_arguments(const DesktopNotification *notification, const char *body)
{
	GVariant *hints =
		g_variant_new_parsed("{'urgency': <%y>, 'desktop-entry': <'edgewise-pulseview'>}",
	                             notification->is_urgent ? URGENCY_CRITICAL : URGENCY_NORMAL);

	return g_variant_new("(susssas@a{sv}i)", "PulseView (edgewise)", notification->id,
	                     notification->is_urgent ? "dialog-error" : "dialog-warning",
	                     notification->summary, body, NULL, hints, DEFAULT_EXPIRY);
}

bool desktop_service_notify(DesktopNotification *notification, GError **error)
{
	/* It stays open, as GNOME withdraws the notifications of a sender that has left. */
	static GDBusConnection *bus;

	if (!bus)
		bus = connect_to_session_bus(error);

	g_autofree char *body = bus ? body_for_service(bus, notification->body, error) : NULL;
	g_autoptr(GVariant) answer =
		body ? call(bus, "Notify", notify_arguments(notification, body), "(u)", error)
		     : NULL;

	if (answer)
		g_variant_get(answer, "(u)", &notification->id);
	return answer;
}
