/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/library/registry.h"

static GHashTable *lock(Registry *registry)
{
	g_mutex_lock(&registry->lock);
	if (!registry->entries)
		registry->entries = g_hash_table_new(NULL, NULL);
	return registry->entries;
}

void registry_add(Registry *registry, const void *handle, void *value)
{
	g_hash_table_insert(lock(registry), (void *)handle, value);
	g_mutex_unlock(&registry->lock);
}

void *registry_find(Registry *registry, const void *handle)
{
	void *value = g_hash_table_lookup(lock(registry), handle);

	g_mutex_unlock(&registry->lock);
	return value;
}

void *registry_remove(Registry *registry, const void *handle)
{
	void *value = NULL;

	g_hash_table_steal_extended(lock(registry), handle, NULL, &value);
	g_mutex_unlock(&registry->lock);
	return value;
}

GList *registry_handles(Registry *registry)
{
	GList *handles = g_hash_table_get_keys(lock(registry));

	g_mutex_unlock(&registry->lock);
	return handles;
}
