/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/scanaplus.h"

#include "base/error.h"
#include "base/file-io.h"
#include "hardware/scanaplus/acquisition.h"
#include "hardware/scanaplus/file-link.h"
#include "hardware/scanaplus/sim-link.h"
#include "hardware/scanaplus/trigger-menus.h"
#include "hardware/scanaplus/usb-link.h"

#define SIM_CONNECTION "sim"
#define FILE_PREFIX "file/"

typedef struct {
	char *connection, *serial;
	UsbPlace place;
	Link *link; /* while open */
	Settings settings;
} Unit;

typedef struct {
	const char *wanted;
	GSList *units;
} Search;

static Unit *unit_new(const char *connection)
{
	Unit *unit = g_new0(Unit, 1);

	unit->connection = g_strdup(connection);
	settings_init(&unit->settings);
	return unit;
}

static bool is_number(const char *text, unsigned base, guint64 expected)
{
	return g_ascii_string_to_unsigned(text, base, expected, expected, NULL, NULL);
}

static bool selects(const char *wanted, UsbPlace place, const char *serial)
{
	g_auto(GStrv) parts = g_strsplit(wanted, ".", 0);

	if (g_str_equal(wanted, serial))
		return true;
	if (g_strv_length(parts) != 2)
		return false;
	return (is_number(parts[0], 10, place.bus) && is_number(parts[1], 10, place.address)) ||
	       (is_number(parts[0], 16, SCANAPLUS_VENDOR_ID) &&
	        is_number(parts[1], 16, SCANAPLUS_PRODUCT_ID));
}

static void on_usb_unit(void *data, UsbPlace place, const char *serial)
{
	Search *search = data;

	if (search->wanted && !selects(search->wanted, place, serial))
		return;

	g_autofree char *connection = g_strdup_printf("%u.%u", place.bus, place.address);
	Unit *unit = unit_new(connection);

	unit->place = place;
	unit->serial = g_strdup(serial);
	search->units = g_slist_append(search->units, unit);
}

static const char *replayed_path(const char *connection)
{
	return g_str_has_prefix(connection, FILE_PREFIX) ? connection + strlen(FILE_PREFIX) : NULL;
}

static GSList *scan(const char *connection)
{
	Search search = { .wanted = connection };

	if (connection && (g_str_equal(connection, SIM_CONNECTION) || replayed_path(connection)))
		return g_slist_append(NULL, unit_new(connection));
	usb_scan(on_usb_unit, &search);
	return search.units;
}

static UnitIdentity identify(const void *data)
{
	const Unit *unit = data;

	return (UnitIdentity){ unit->connection, unit->serial };
}

static bool open_unit(void *data, GError **error)
{
	Unit *unit = data;

	if (g_str_equal(unit->connection, SIM_CONNECTION))
		unit->link = sim_link_open();
	else if (replayed_path(unit->connection))
		unit->link = file_link_open(replayed_path(unit->connection), error);
	else
		unit->link = usb_link_open(unit->place, error);
	return unit->link;
}

static void close_unit(void *data)
{
	Unit *unit = data;

	if (unit->link)
		unit->link->close(unit->link);
	unit->link = NULL;
}

static void free_unit(void *data)
{
	Unit *unit = data;

	close_unit(unit);
	settings_clear(&unit->settings);
	g_free(unit->connection);
	g_free(unit->serial);
	g_free(unit);
}

static GVariant *get(const void *data, int group, uint32_t key)
{
	const Unit *unit = data;

	if (key == SR_CONF_CONN)
		return g_variant_new_string(unit->connection);
	return is_trigger_menu(key) ? trigger_menu_get(&unit->settings, key)
	                            : settings_get(&unit->settings, group, key);
}

static bool set(void *data, int group, uint32_t key, GVariant *value, GError **error)
{
	Settings *settings = &((Unit *)data)->settings;

	return is_trigger_menu(key) ? trigger_menu_set(settings, key, value, error)
	                            : settings_set(settings, group, key, value, error);
}

static GVariant *list(const void *data, uint32_t key)
{
	Settings defaults;
	const Settings *settings = data ? &((const Unit *)data)->settings : &defaults;

	settings_init(&defaults);
	return is_trigger_menu(key) ? trigger_menu_list(settings, key)
	                            : settings_list(settings, key);
}

static bool name_same_file(const char *path, const char *other_path)
{
	struct stat file, other;

	return path && other_path && !stat(path, &file) && !stat(other_path, &other) &&
	       is_same_file(&file, &other);
}

static void *start(void *data, const AcquisitionHost *host, GError **error)
{
	Unit *unit = data;

	if (name_same_file(replayed_path(unit->connection), unit->settings.recording_path)) {
		fail(error, ERROR_ARGUMENT,
		     "capturefile would overwrite the recording being replayed");
		return NULL;
	}
	return acquisition_start(unit->link, &unit->settings, host, error);
}

static void stop(void *acquisition)
{
	acquisition_stop(acquisition);
}

static void release(void *acquisition)
{
	acquisition_free(acquisition);
}

const Driver scanaplus_driver = {
	.name = "scanaplus",
	.long_name = "IKALOGIC ScanaPLUS",
	.stock_name = "ikalogic-scanaplus",
	.vendor = "IKALOGIC",
	.model = "ScanaPLUS",
	.device_class = SR_CONF_LOGIC_ANALYZER,
	.channel_names = (const char *const[]){ "1", "2", "3", "4", "5", "6", "7", "8", "9", NULL },
	.groups = (const DriverGroup[]){ { "1-4", 0, 4 }, { "5-9", 4, 5 }, { 0 } },
	.scan_settings = (const uint32_t[]){ SR_CONF_TRIGGER_PATTERN, SR_CONF_LIMIT_FRAMES,
	                                     SR_CONF_CAPTURE_RATIO, SR_CONF_SAMPLERATE,
	                                     SR_CONF_LIMIT_SAMPLES, 0 },
	.scan = scan,
	.free = free_unit,
	.identify = identify,
	.open = open_unit,
	.close = close_unit,
	.settings = settings_offered,
	.get = get,
	.set = set,
	.list = list,
	.start = start,
	.stop = stop,
	.release = release,
};
