/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers of sr_transform_*. */
#include "bus/transform.h"
#include "base/error.h"
#include "overlay/library/failure.h"
#include "overlay/library/option-list.h"
#include "overlay/library/real.h"
#include "overlay/library/registry.h"
#include "overlay/sessions/device.h"

static Registry transforms; /* Transform -> the handle of its device */

static const TransformKind *kind_of(const struct sr_transform_module *module)
{
	for (const TransformKind *kind = transform_kinds; kind->id; kind++)
		if ((const void *)kind == module)
			return kind;
	return NULL;
}

static void *make_list(G_GNUC_UNUSED void *unused)
{
	GPtrArray *list = g_ptr_array_new();

	for (const struct sr_transform_module **stock = REAL(sr_transform_list)(); *stock; stock++)
		if (!transform_kind_named(REAL(sr_transform_id_get)(*stock)))
			g_ptr_array_add(list, (void *)*stock);
	for (const TransformKind *kind = transform_kinds; kind->id; kind++)
		g_ptr_array_add(list, (void *)kind);
	g_ptr_array_add(list, NULL);
	return g_ptr_array_free(list, FALSE);
}

SR_API const struct sr_transform_module **sr_transform_list(void)
{
	static GOnce once = G_ONCE_INIT;

	return real_library_is_calling ? REAL(sr_transform_list)() : g_once(&once, make_list, NULL);
}

SR_API const struct sr_transform_module *sr_transform_find(const char *id)
{
	return transform_kind_named(id) ? (const void *)transform_kind_named(id)
	                                : REAL(sr_transform_find)(id);
}

SR_API const char *sr_transform_id_get(const struct sr_transform_module *tmod)
{
	return kind_of(tmod) ? kind_of(tmod)->id : REAL(sr_transform_id_get)(tmod);
}

SR_API const char *sr_transform_name_get(const struct sr_transform_module *tmod)
{
	return kind_of(tmod) ? kind_of(tmod)->name : REAL(sr_transform_name_get)(tmod);
}

SR_API const char *sr_transform_description_get(const struct sr_transform_module *tmod)
{
	return kind_of(tmod) ? kind_of(tmod)->description
	                     : REAL(sr_transform_description_get)(tmod);
}

SR_API const struct sr_option **sr_transform_options_get(const struct sr_transform_module *tmod)
{
	return kind_of(tmod) ? option_list_new(kind_of(tmod)->options, NULL)
	                     : REAL(sr_transform_options_get)(tmod);
}

/* A stock device's packets pass through the real library, which has only its own transforms. */
static const struct sr_transform *
new_for_stock_device(const TransformKind *kind, GHashTable *params, const struct sr_dev_inst *sdi)
{
	const struct sr_transform_module *stock = REAL(sr_transform_find)(kind->id);
	g_autoptr(GError) error = NULL;
	g_autoptr(Options) options = options_new(kind->options, params, &error);

	if (options && stock && options_is(options, "channels", ""))
		return REAL(sr_transform_new)(stock, NULL, sdi);
	if (options)
		fail(&error, ERROR_ARGUMENT,
		     "%s%s does not work with a stock driver; save the capture, and use it on the "
		     "file",
		     kind->id, stock ? ":channels=" : "");
	failure_status(error);
	return NULL;
}

SR_API const struct sr_transform *sr_transform_new(const struct sr_transform_module *tmod,
                                                   GHashTable *params,
                                                   const struct sr_dev_inst *sdi)
{
	Device *device = device_find(sdi);
	g_autoptr(GError) error = NULL;

	if (!device)
		return kind_of(tmod) ? new_for_stock_device(kind_of(tmod), params, sdi)
		                     : REAL(sr_transform_new)(tmod, params, sdi);

	Transform *transform = transform_new(sr_transform_id_get(tmod), params,
	                                     sr_dev_inst_channels_get(sdi), &error);

	if (!transform) {
		failure_status(error);
		return NULL;
	}
	device->transforms = g_slist_append(device->transforms, transform);
	registry_add(&transforms, transform, device->handle);
	return (const struct sr_transform *)transform;
}

SR_API int sr_transform_free(const struct sr_transform *t)
{
	const struct sr_dev_inst *handle = registry_remove(&transforms, t);
	Device *device = device_find(handle);

	if (!handle)
		return stock_status(REAL(sr_transform_free)(t));
	if (device)
		device->transforms = g_slist_remove(device->transforms, t);
	transform_free((Transform *)t);
	return SR_OK;
}
