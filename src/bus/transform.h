/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * sigrok's transforms, and ours. The stock ones run inside a private function, out of our packets'
 * reach, so they are done here too.
 */
#pragma once

#include "base/options.h"
#include "bus/capture-request.h"
#include "runs/packet-note.h"

/* One that stock lacks, or has without these options. */
typedef struct {
	const char *id, *name, *description;
	const OptionSpec *options;
} TransformKind;

/* Ends with an empty one. */
extern const TransformKind transform_kinds[];

/* NULL if none has that id. */
const TransformKind *transform_kind_named(const char *id);

typedef struct Transform Transform;

/*
 * `options` maps ids to GVariants, and may be NULL. `channels` is the device's list. Without that,
 * names of channels are not looked at, and the transform only shows that the rest is right.
 */
Transform *transform_new(const char *id, GHashTable *options, const GSList *channels,
                         GError **error);
void transform_free(Transform *transform);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transform, transform_free)

/* Fails if none of the channels is of the kind that it works on. */
bool transform_check_effect(const Transform *transform, const GSList *channels, GError **error);

/* Tells the path of it. Returns whether the path has work to do, as it has for deglitching. */
bool transform_add_to_request(const Transform *transform, CaptureRequest *request);

/* The others change a packet's payload in place. */
void transform_apply(Transform *transform, const struct sr_datafeed_packet *packet,
                     const PacketNote *note);
