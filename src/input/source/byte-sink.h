/* SPDX-License-Identifier: GPL-3.0-or-later */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A stage that takes bytes in order, cut anywhere. */
typedef struct {
	bool (*take)(void *data, const char *bytes, size_t size, GError **error);
	void *data;
} ByteSink;
