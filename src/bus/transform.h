/* SPDX-License-Identifier: GPL-3.0-or-later */
/* sigrok's transforms. The stock ones run inside a private function, out of our packets' reach. */
#pragma once

#include <libsigrok/libsigrok.h>

#include "runs/packet-note.h"

typedef struct Transform Transform;

/* `options` maps ids to GVariants, and may be NULL. */
Transform *transform_new(const char *id, GHashTable *options, GError **error);
void transform_free(Transform *transform);

/* Changes the packet's payload in place. */
void transform_apply(const Transform *transform, const struct sr_datafeed_packet *packet,
                     const PacketNote *note);
