/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The settings that instruments write above or beside their data, such as "Sample rate,1000". */
#pragma once

#include "input/csv/layout/table.h"

typedef enum {
	NO_SETTING,
	SETTING_RATE,
	SETTING_INTERVAL,
	SETTING_SCALE,        /* of the values */
	SETTING_NUMBER,       /* any other that has a number */
	SETTING_UNITS,        /* of the columns */
	SETTING_NAMES,        /* of the columns */
	SETTING_LIKELY_NAMES, /* if another setting follows */
	SETTING_TEXT,         /* any other */
} SettingKind;

/* Judges by the row's values too, since a column may well be called "source" or "increment". */
SettingKind settings_kind_of_row(const Row *row);

/* The nearest row above that is such a setting; or NULL. */
const Row *settings_above(const Row *row, SettingKind kind);

/* The value of such a setting whose key is in a side column. */
Cell settings_beside(const Table *table, size_t column, SettingKind kind);

/* The samples per second that are stated above or beside the data, also as an interval; or 0. */
double settings_stated_rate(const Row *data);
