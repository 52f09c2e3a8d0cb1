/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * PulseView has no field for the trigger pattern or the number of frames. It does show a menu for
 * each of these keys, so for PulseView they stand in:
 *
 *   SR_CONF_TRIGGER_SOURCE   "none", "stop", or the pattern's first half, such as "3 high"
 *   SR_CONF_PATTERN_MODE     the pattern's second half, such as "< 20 ns"
 *   SR_CONF_DATA_SOURCE      "one capture", or such as "5 frames"
 */
#pragma once

#include "hardware/scanaplus/settings.h"

bool is_trigger_menu(uint32_t key);

/* These three are as in Driver. */
GVariant *trigger_menu_get(const Settings *settings, uint32_t key);
bool trigger_menu_set(Settings *settings, uint32_t key, GVariant *value, GError **error);
GVariant *trigger_menu_list(const Settings *settings, uint32_t key);
