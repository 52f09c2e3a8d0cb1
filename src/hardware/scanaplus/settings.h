/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The settings of one ScanaPLUS, as sigrok's configuration keys. */
#pragma once

#include "bus/capture-settings.h"
#include "hardware/driver.h"
#include "hardware/scanaplus/protocol.h"

typedef struct {
	CaptureSettings capture;
	char *menu_width; /* what PulseView's menu shows while the pattern is no pulse, or NULL */
	uint64_t buffer_size;
	size_t thresholds[SCANAPLUS_GROUPS], coupling; /* positions in their lists */
	char *recording_path;                          /* or NULL */
} Settings;

void settings_init(Settings *settings);
void settings_clear(Settings *settings);

/* These four are as in Driver. */
const DriverSetting *settings_offered(int group);
GVariant *settings_get(const Settings *settings, int group, uint32_t key);
bool settings_set(Settings *settings, int group, uint32_t key, GVariant *value, GError **error);
GVariant *settings_list(const Settings *settings, uint32_t key);

InputSetup settings_input_setup(const Settings *settings);
