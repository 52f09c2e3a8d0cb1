/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/transform.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/error.h"

struct Transform {
	bool inverts;
	struct sr_rational factor;
};

Transform *transform_new(const char *id, GHashTable *options, GError **error)
{
	static const char *const known[] = { "nop", "invert", "scale", NULL };
	Transform transform = { g_str_equal(id, "invert"), { 1, 1 } };
	GVariant *factor = options ? g_hash_table_lookup(options, "factor") : NULL;

	if (!g_strv_contains(known, id)) {
		fail(error, ERROR_ARGUMENT, "the transform '%s' is not available for this device",
		     id);
		return NULL;
	}
	if (factor &&
	    !(g_str_equal(id, "scale") && g_variant_is_of_type(factor, G_VARIANT_TYPE("(xt)")))) {
		fail(error, ERROR_ARGUMENT,
		     "only 'scale' takes a factor, and that is a rational number");
		return NULL;
	}
	if (factor)
		g_variant_get(factor, "(xt)", &transform.factor.p, &transform.factor.q);
	return g_memdup2(&transform, sizeof(transform));
}

void transform_free(Transform *transform)
{
	g_free(transform);
}

static void invert_levels(const struct sr_datafeed_logic *logic, const PacketNote *note)
{
	/* In mirrored memory each change shows in every copy, so only the first is inverted. */
	size_t size =
		note->mirrored_bytes ? MIN(note->mirrored_bytes, logic->length) : logic->length;
	uint8_t *at = logic->data, *end = at + size;

	for (Vector128 levels; (size_t)(end - at) >= sizeof(levels); at += sizeof(levels)) {
		memcpy(&levels, at, sizeof(levels));
		levels = ~levels;
		memcpy(at, &levels, sizeof(levels));
	}
	for (; at < end; at++)
		*at = (uint8_t) ~*at;
}

/* For analog samples, sigrok's invert means the reciprocal of their scale. */
static void rescale(const Transform *transform, struct sr_rational *scale)
{
	if (transform->inverts)
		*scale = (struct sr_rational){ (scale->p < 0 ? -1 : 1) * (int64_t)scale->q,
			                       (uint64_t)llabs(scale->p) };
	scale->p *= transform->factor.p;
	scale->q *= transform->factor.q;
}

void transform_apply(const Transform *transform, const struct sr_datafeed_packet *packet,
                     const PacketNote *note)
{
	if (packet->type == SR_DF_LOGIC && transform->inverts)
		invert_levels(packet->payload, note);
	if (packet->type == SR_DF_ANALOG)
		rescale(transform,
		        &((const struct sr_datafeed_analog *)packet->payload)->encoding->scale);
}
