/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The file that `capturefile` names, which gets the raw stream. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Recording Recording;

/* Fails if the file cannot be had. An old one keeps its content until the first write. */
Recording *recording_new(const char *path, GError **error);
bool recording_write(Recording *recording, const uint8_t *bytes, size_t size, GError **error);
bool recording_has_begun(const Recording *recording);
void recording_free(Recording *recording);
