/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/transform.h"

#include <stdlib.h>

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

static void invert_levels(const struct sr_datafeed_logic *logic)
{
	uint8_t *end = (uint8_t *)logic->data + logic->length;

	for (uint8_t *byte = logic->data; byte < end; byte++)
		*byte = (uint8_t) ~*byte;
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

void transform_apply(const Transform *transform, const struct sr_datafeed_packet *packet)
{
	if (packet->type == SR_DF_LOGIC && transform->inverts)
		invert_levels(packet->payload);
	if (packet->type == SR_DF_ANALOG)
		rescale(transform,
		        &((const struct sr_datafeed_analog *)packet->payload)->encoding->scale);
}
