/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The settings that say which samples make up a capture. A device and a file take the same. */
#pragma once

#include "bus/triggers/trigger-pattern.h"

/* 0 means none. All zeros is the whole source, at its own rate. */
typedef struct {
	uint64_t samplerate;
	uint64_t limit_samples, limit_frames;
	double limit_seconds;
	uint64_t capture_ratio; /* percent of the limit to keep before the trigger */
	TriggerPattern pattern;
} CaptureSettings;

void capture_settings_clear(CaptureSettings *settings);

/* As a floating reference. NULL if sigrok's configuration key is none of these settings. */
GVariant *capture_settings_get(const CaptureSettings *settings, uint32_t key);

/* The value has the type that getting gives. `source_rate` is 0 if that is not known yet. */
bool capture_settings_set(CaptureSettings *settings, uint32_t key, GVariant *value,
                          uint64_t source_rate, GError **error);

/* The nearer of the two limits, in samples at `samplerate`; 0 if there is none. */
uint64_t capture_settings_limit(const CaptureSettings *settings, uint64_t samplerate);

/* Fails unless the rate divides the source's, and then names the nearest that do. */
bool lower_rate_check(uint64_t rate, uint64_t source_rate, GError **error);
