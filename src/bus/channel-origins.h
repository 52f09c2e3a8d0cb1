/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What a source knows of its channels and sigrok's channels have no place for: the scopes of a
 * simulation, or the numbers on a device's case.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
	const char *name; /* may be empty */
	uint32_t outer;   /* 0: none */
} OriginScope;

typedef struct {
	const char *name; /* of the channel, which may begin with its innermost scopes */
	uint32_t scope;   /* the innermost one that the name leaves out; 0: none */
	uint64_t wire;    /* the same for channels that always have the same level */
} ChannelOrigin;

typedef struct {
	GArray *scopes;   /* OriginScope; the first is not used */
	GArray *channels; /* ChannelOrigin */
	GStringChunk *texts;
	bool are_numbered; /* from 1, whatever the client renames them to */
} ChannelOrigins;

/* These count references, and accept NULL. */
ChannelOrigins *channel_origins_new(void);
ChannelOrigins *channel_origins_ref(ChannelOrigins *origins);
void channel_origins_unref(ChannelOrigins *origins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChannelOrigins, channel_origins_unref)

/* Scopes are numbered from 1, in this order. Both copy the name. */
void channel_origins_add_scope(ChannelOrigins *origins, OriginScope scope);
void channel_origins_add(ChannelOrigins *origins, ChannelOrigin origin);

/* The caller frees it. */
char *channel_origins_path(const ChannelOrigins *origins, const ChannelOrigin *origin);

/* Keeps a reference beside a device's list of channels, until it is replaced, say by NULL. */
void channel_origins_attach(const GSList *channels, ChannelOrigins *origins);

/* NULL if the list has none. */
const ChannelOrigins *channel_origins_of(const GSList *channels);
