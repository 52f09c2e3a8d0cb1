/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells our objects from libsigrok's: a map from a client's handle to what we keep for it. */
#pragma once

#include <glib.h>

/* A static one needs no set-up. Any thread may use it. */
typedef struct {
	GMutex lock;
	GHashTable *entries;
} Registry;

void registry_add(Registry *registry, const void *handle, void *value);

/* These two give NULL for a handle that is not there. */
void *registry_find(Registry *registry, const void *handle);
void *registry_remove(Registry *registry, const void *handle);

/* Free the list, but not what it points to. */
GList *registry_handles(Registry *registry);
