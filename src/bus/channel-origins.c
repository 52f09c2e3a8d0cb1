/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/channel-origins.h"

#define DATASET_KEY "edgewise-channel-origins"

ChannelOrigins *channel_origins_new(void)
{
	ChannelOrigins *origins = g_atomic_rc_box_new0(ChannelOrigins);

	origins->scopes = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(OriginScope)), 1);
	origins->channels = g_array_new(FALSE, FALSE, sizeof(ChannelOrigin));
	origins->texts = g_string_chunk_new(4096);
	return origins;
}

ChannelOrigins *channel_origins_ref(ChannelOrigins *origins)
{
	return origins ? g_atomic_rc_box_acquire(origins) : NULL;
}

static void clear(void *data)
{
	ChannelOrigins *origins = data;

	g_array_unref(origins->scopes);
	g_array_unref(origins->channels);
	g_string_chunk_free(origins->texts);
}

static void release(void *origins)
{
	g_atomic_rc_box_release_full(origins, clear);
}

void channel_origins_unref(ChannelOrigins *origins)
{
	if (origins)
		release(origins);
}

void channel_origins_add_scope(ChannelOrigins *origins, OriginScope scope)
{
	scope.name = g_string_chunk_insert(origins->texts, scope.name);
	g_array_append_val(origins->scopes, scope);
}

void channel_origins_add(ChannelOrigins *origins, ChannelOrigin origin)
{
	origin.name = g_string_chunk_insert(origins->texts, origin.name);
	g_array_append_val(origins->channels, origin);
}

char *channel_origins_path(const ChannelOrigins *origins, const ChannelOrigin *origin)
{
	const OriginScope *scopes = (const OriginScope *)origins->scopes->data;
	GString *path = g_string_new(origin->name);

	for (uint32_t scope = origin->scope; scope; scope = scopes[scope].outer)
		if (*scopes[scope].name)
			g_string_prepend(g_string_prepend_c(path, '.'), scopes[scope].name);
	return g_string_free(path, FALSE);
}

void channel_origins_attach(const GSList *channels, ChannelOrigins *origins)
{
	if (channels)
		g_dataset_set_data_full(channels->data, DATASET_KEY, channel_origins_ref(origins),
		                        origins ? release : NULL);
}

const ChannelOrigins *channel_origins_of(const GSList *channels)
{
	return channels ? g_dataset_get_data(channels->data, DATASET_KEY) : NULL;
}
