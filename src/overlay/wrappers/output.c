/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers of sr_output_*. */
#include "overlay/outputs/output.h"
#include "overlay/clients/client.h"
#include "overlay/clients/output-hooks.h"
#include "overlay/library/failure.h"
#include "overlay/library/option-list.h"
#include "overlay/library/real.h"
#include "overlay/library/registry.h"
#include "overlay/modules.h"

static Registry outputs;

static const OutputFormat *format_of(const struct sr_output_module *module)
{
	for (const OutputFormat *const *format = module_outputs; *format; format++)
		if ((const void *)*format == module)
			return *format;
	return NULL;
}

static bool is_offered(const OutputFormat *format)
{
	return format && (!format->rows || client_output_hooks()->new_table);
}

static void *make_list(G_GNUC_UNUSED void *unused)
{
	GPtrArray *list = g_ptr_array_new();

	for (const struct sr_output_module **stock = REAL(sr_output_list)(); *stock; stock++)
		if (!output_format_named(REAL(sr_output_id_get)(*stock)))
			g_ptr_array_add(list, (void *)*stock);
	for (const OutputFormat *const *format = module_outputs; *format; format++)
		if (is_offered(*format))
			g_ptr_array_add(list, (void *)*format);
	g_ptr_array_add(list, NULL);
	return g_ptr_array_free(list, FALSE);
}

SR_API const struct sr_output_module **sr_output_list(void)
{
	static GOnce once = G_ONCE_INIT;

	return real_library_is_calling ? REAL(sr_output_list)() : g_once(&once, make_list, NULL);
}

SR_API const struct sr_output_module *sr_output_find(char *id)
{
	const ClientProfile *client = client_profile();
	const char *meant = client->output_id_for ? client->output_id_for(id) : id;

	return is_offered(output_format_named(meant)) ? (const void *)output_format_named(meant)
	                                              : REAL(sr_output_find)((char *)meant);
}

SR_API const char *sr_output_id_get(const struct sr_output_module *omod)
{
	return format_of(omod) ? format_of(omod)->id : REAL(sr_output_id_get)(omod);
}

SR_API const char *sr_output_name_get(const struct sr_output_module *omod)
{
	return format_of(omod) ? format_of(omod)->name : REAL(sr_output_name_get)(omod);
}

SR_API const char *sr_output_description_get(const struct sr_output_module *omod)
{
	return format_of(omod) ? format_of(omod)->description
	                       : REAL(sr_output_description_get)(omod);
}

SR_API const char *const *sr_output_extensions_get(const struct sr_output_module *omod)
{
	return format_of(omod) ? format_of(omod)->extensions : REAL(sr_output_extensions_get)(omod);
}

SR_API const struct sr_option **sr_output_options_get(const struct sr_output_module *omod)
{
	return format_of(omod)
	               ? option_list_new(format_of(omod)->options,
	                                 client_typed_options(FORMAT_WRITES, format_of(omod)->id))
	               : REAL(sr_output_options_get)(omod);
}

SR_API gboolean sr_output_test_flag(const struct sr_output_module *omod, uint64_t flag)
{
	if (flag & SR_OUTPUT_INTERNAL_IO_HANDLING && output_writes_its_file(format_of(omod)))
		return TRUE;
	return !format_of(omod) && REAL(sr_output_test_flag)(omod, flag);
}

SR_API const struct sr_output *sr_output_new(const struct sr_output_module *omod,
                                             GHashTable *params, const struct sr_dev_inst *sdi,
                                             const char *filename)
{
	const OutputFormat *format = format_of(omod);
	const OutputHooks *hooks = client_output_hooks();
	GHashTable *typed =
		params ? client_typed_options(FORMAT_WRITES, sr_output_id_get(omod)) : NULL;
	GHashTable *options = typed ? typed : params;
	bool is_table = format && format->rows;
	const struct sr_output *real =
		format ? NULL : REAL(sr_output_new)(omod, options, sdi, filename);
	Output *output = is_table ? hooks->new_table(format, options, sdi, filename)
	                 : format ? output_new(format, options, sdi, NULL, filename)
	                 : real   ? output_new_stock(omod, real, sdi, filename)
	                          : NULL;

	if (!output)
		return NULL;

	const struct sr_output *handle = real ? real : (const void *)output;

	registry_add(&outputs, handle, output);
	if (hooks->after_new)
		hooks->after_new(output, filename || is_table);
	return handle;
}

SR_API int sr_output_send(const struct sr_output *o, const struct sr_datafeed_packet *packet,
                          GString **out)
{
	Output *output = registry_find(&outputs, o);

	if (!output)
		return stock_status(REAL(sr_output_send)(o, packet, out));
	return output_send(output, packet, out);
}

SR_API int sr_output_free(const struct sr_output *o)
{
	Output *output = registry_remove(&outputs, o);

	if (!output)
		return stock_status(REAL(sr_output_free)(o));
	if (client_output_hooks()->before_free)
		client_output_hooks()->before_free(output);
	return output_free(output);
}
