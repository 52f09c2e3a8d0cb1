/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * fake-notifications ADDRESS [CAPABILITY...]
 *
 * A notification service on the bus at ADDRESS. It prints "ready", and then a line for each
 * notification: its id, its urgency, and its body in Base64.
 */
#include <gio/gio.h>
#include <stdio.h>

#define SERVICE "org.freedesktop.Notifications"

static const char interface_text[] =
	"<node><interface name='" SERVICE "'>"
	"<method name='GetCapabilities'><arg direction='out' type='as'/></method>"
	"<method name='Notify'><arg type='s'/><arg type='u'/><arg type='s'/><arg type='s'/>"
	"<arg type='s'/><arg type='as'/><arg type='a{sv}'/><arg type='i'/>"
	"<arg direction='out' type='u'/></method>"
	"</interface></node>";

static GVariant *show(GVariant *arguments)
{
	static guint32 newest_id;
	g_autoptr(GVariant) hints = NULL;
	const char *body;
	guint32 id;
	guint8 urgency = 0;

	g_variant_get(arguments, "(susss@as@a{sv}i)", NULL, &id, NULL, NULL, NULL, NULL, &hints,
	              NULL);
	g_variant_get_child(arguments, 4, "&s", &body);
	g_variant_lookup(hints, "urgency", "y", &urgency);

	g_autofree char *coded = g_base64_encode((const guchar *)body, strlen(body));

	id = id ? id : ++newest_id;
	printf("%u %u %s\n", id, urgency, coded);
	return g_variant_new("(u)", id);
}

static void on_call(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *sender,
                    G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *interface,
                    const char *method, GVariant *arguments, GDBusMethodInvocation *call,
                    void *capabilities)
{
	g_dbus_method_invocation_return_value(call, g_str_equal(method, "Notify")
	                                                    ? show(arguments)
	                                                    : g_variant_new("(^as)", capabilities));
}

static void on_name(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *name,
                    G_GNUC_UNUSED void *unused)
{
	puts("ready");
}

int main(int argc, char **argv)
{
	static const GDBusInterfaceVTable methods = { .method_call = on_call };
	GDBusNodeInfo *node = g_dbus_node_info_new_for_xml(interface_text, NULL);
	GDBusConnectionFlags flags = G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
	                             G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION;
	GDBusConnection *bus =
		argc > 1 ? g_dbus_connection_new_for_address_sync(argv[1], flags, NULL, NULL, NULL)
			 : NULL;

	if (!bus)
		return EXIT_FAILURE;
	setlinebuf(stdout);
	g_dbus_connection_register_object(bus, "/org/freedesktop/Notifications",
	                                  node->interfaces[0], &methods, argv + 2, NULL, NULL);
	g_bus_own_name_on_connection(bus, SERVICE, G_BUS_NAME_OWNER_FLAGS_NONE, on_name, NULL, NULL,
	                             NULL);
	g_main_loop_run(g_main_loop_new(NULL, FALSE));
	return EXIT_SUCCESS;
}
