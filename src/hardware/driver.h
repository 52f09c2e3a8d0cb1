/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a hardware driver offers the overlay. A unit is the driver's own object for one device. */
#pragma once

#include "bus/bus.h"
#include "bus/capture-request.h"

/* In place of a channel group's index. */
enum { WHOLE_DEVICE = -1 };

typedef struct {
	const char *name;
	int first_channel, channel_count;
} DriverGroup;

typedef struct {
	uint32_t key;
	uint32_t capabilities; /* SR_CONF_GET, SR_CONF_SET and SR_CONF_LIST */
	bool is_menu;          /* it is offered only in clients that have no field for text */
} DriverSetting;

typedef struct {
	const char *connection; /* as given to conn= */
	const char *serial;     /* or NULL */
} UnitIdentity;

/*
 * The session's side of an acquisition. Every call comes from
 * `context`, once start has returned.
 */
typedef struct {
	GMainContext *context;
	BusOutlet outlet;
	/* Gets `outlet.data`, after the end packet. `error` is NULL if all went well. */
	void (*finished)(void *data, const GError *error);
	CaptureRequest request; /* the driver fills in the settings */
} AcquisitionHost;

typedef struct {
	const char *name, *long_name;
	const char *stock_name; /* of the stock driver that it replaces; stays as a second name */
	const char *vendor, *model;
	uint32_t device_class;            /* such as SR_CONF_LOGIC_ANALYZER */
	const char *const *channel_names; /* ends with NULL */
	const DriverGroup *groups;        /* ends with an empty one */
	/* Settings that are scan options too, for clients with no field for them. Ends with 0. */
	const uint32_t *scan_settings;

	/* The units that `connection`, which may be NULL, selects. Free each with `free`. */
	GSList *(*scan)(const char *connection);
	void (*free)(void *unit);
	UnitIdentity (*identify)(const void *unit);
	bool (*open)(void *unit, GError **error);
	void (*close)(void *unit);

	/*
	 * Ends with key 0. The calls below are made only as it allows, with values of the right
	 * type.
	 */
	const DriverSetting *(*settings)(int group);
	GVariant *(*get)(const void *unit, int group, uint32_t key);
	bool (*set)(void *unit, int group, uint32_t key, GVariant *value, GError **error);
	GVariant *(*list)(const void *unit, uint32_t key); /* the unit may be NULL */

	/* Returns a handle for the calls below, or NULL. */
	void *(*start)(void *unit, const AcquisitionHost *host, GError **error);
	/* Asks for an early end, from any thread, and returns at once. */
	void (*stop)(void *acquisition);
	/* Frees the handle. If `finished` has not come yet, it never will. */
	void (*release)(void *acquisition);
} Driver;

/* The driver's `set`, for a value whose type has not been checked yet. */
bool driver_set(const Driver *driver, void *unit, int group, uint32_t key, GVariant *value,
                GError **error);
