/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the switches for a file as sigrok-cli reads them for a device. */
#pragma once

#include "bus/capture-settings.h"
#include "overlay/clients/sigrok-cli/job.h"

/* --config, --time, --samples and --frames. Refuses a setting that a file cannot have. */
bool file_settings_read(const CliJob *job, CaptureSettings *settings, GError **error);

/* The text after -t, such as "a=r,b=01": each letter is for one stage. NULL if it is wrong. */
struct sr_trigger *file_trigger_read(const char *text, const GSList *channels, GError **error);
