/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers of sr_output_*. */
#include <unistd.h>

#include "base/client.h"
#include "output/export.h"
#include "overlay/failure.h"
#include "overlay/modules.h"
#include "overlay/option-list.h"
#include "overlay/real.h"
#include "overlay/registry.h"
#include "overlay/session.h"

typedef struct {
	Options *options;
	Export *export;
	GError *error;
} Output;

/* Where a stock output gives no text, sigrok-cli prints the packet through the analog output. */
typedef enum { HUSH_NOTHING, HUSH_RATE, HUSH_ALL } Hush;

static Registry outputs;
static Registry hushed; /* stock outputs of our devices */

static const OutputFormat *format_of(const struct sr_output_module *module)
{
	for (const OutputFormat *const *format = module_outputs; *format; format++)
		if ((const void *)*format == module)
			return *format;
	return NULL;
}

static const OutputFormat *format_named(const char *id)
{
	for (const OutputFormat *const *format = module_outputs; *format; format++)
		if (!g_strcmp0((*format)->id, id))
			return *format;
	return NULL;
}

static void *make_list(G_GNUC_UNUSED void *unused)
{
	GPtrArray *list = g_ptr_array_new();

	for (const struct sr_output_module **stock = REAL(sr_output_list)(); *stock; stock++)
		if (!format_named(REAL(sr_output_id_get)(*stock)))
			g_ptr_array_add(list, (void *)*stock);
	for (const OutputFormat *const *format = module_outputs; *format; format++)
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
	return format_named(id) ? (const void *)format_named(id) : REAL(sr_output_find)(id);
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
	return format_of(omod) ? option_list_new(format_of(omod)->options)
	                       : REAL(sr_output_options_get)(omod);
}

/* sigrok-cli and PulseView would not notice a full disk. Other programs get text, as from stock. */
static bool writes_its_file(const OutputFormat *format)
{
	return format->needs_file || client_kind() != CLIENT_OTHER;
}

SR_API gboolean sr_output_test_flag(const struct sr_output_module *omod, uint64_t flag)
{
	if (!format_of(omod))
		return REAL(sr_output_test_flag)(omod, flag);
	return flag & SR_OUTPUT_INTERNAL_IO_HANDLING && writes_its_file(format_of(omod));
}

static Hush hush_for(const struct sr_output_module *module, const Device *device)
{
	/*
	 * These show logic only, and their users expect analog values and an input's rate in
	 * between.
	 */
	static const char *const displays[] = { "bits", "hex", "ascii", "analog", NULL };

	if (!g_strv_contains(displays, sr_output_id_get(module)))
		return HUSH_ALL;
	return device->driver ? HUSH_RATE : HUSH_NOTHING;
}

static const struct sr_output *new_stock_output(const struct sr_output_module *module,
                                                GHashTable *params, const struct sr_dev_inst *sdi,
                                                const char *filename)
{
	const struct sr_output *output = REAL(sr_output_new)(module, params, sdi, filename);

	if (output && device_find(sdi))
		registry_add(&hushed, output, GINT_TO_POINTER(hush_for(module, device_find(sdi))));
	return output;
}

static TextOut *text_out_for(const OutputFormat *format, const char *filename)
{
	if (format->needs_file || !writes_its_file(format))
		return text_out_new(NULL, -1);
	return text_out_new(filename,
	                    !filename && client_kind() == CLIENT_SIGROK_CLI ? STDOUT_FILENO : -1);
}

static void output_free(Output *output)
{
	export_free(output->export);
	options_free(output->options);
	g_clear_error(&output->error);
	g_free(output);
}

SR_API const struct sr_output *sr_output_new(const struct sr_output_module *omod,
                                             GHashTable *params, const struct sr_dev_inst *sdi,
                                             const char *filename)
{
	const OutputFormat *format = format_of(omod);

	if (!format)
		return new_stock_output(omod, params, sdi, filename);

	Output *output = g_new0(Output, 1);

	output->options = options_new(format->options, params, &output->error);
	if (output->options)
		output->export =
			export_new(format, output->options,
		                   &(ExportTarget){ sdi, filename, text_out_for(format, filename) },
		                   &output->error);
	if (output->error)
		failure_status(output->error);
	/*
	 * libsigrokcxx does not check for NULL, so PulseView gets
	 * the error with the first packet.
	 */
	if (output->error && client_kind() != CLIENT_PULSEVIEW) {
		output_free(output);
		return NULL;
	}
	registry_add(&outputs, output, output);
	return (const struct sr_output *)output;
}

static int send_to_stock(const struct sr_output *output, const struct sr_datafeed_packet *packet,
                         GString **out)
{
	int status = stock_status(REAL(sr_output_send)(output, packet, out));
	Hush hush = GPOINTER_TO_INT(registry_find(&hushed, output));

	if (status == SR_OK && !*out &&
	    (hush == HUSH_ALL || (hush == HUSH_RATE && packet->type == SR_DF_META)))
		*out = g_string_new(NULL);
	return status;
}

static int send_to_export(Output *output, const struct sr_datafeed_packet *packet)
{
	if (output->error)
		return failure_repeat(output->error);
	/* PulseView cannot take an error at the end, so there nothing is left to write by then. */
	if (export_packet(output->export, packet, &output->error) &&
	    (client_kind() != CLIENT_PULSEVIEW || export_sync(output->export, &output->error)))
		return SR_OK;
	if (client_kind() == CLIENT_SIGROK_CLI)
		session_stop_all();
	return failure_must_show(output->error);
}

SR_API int sr_output_send(const struct sr_output *o, const struct sr_datafeed_packet *packet,
                          GString **out)
{
	Output *output = registry_find(&outputs, o);

	if (!output)
		return send_to_stock(o, packet, out);

	int status = send_to_export(output, packet);

	*out = status == SR_OK ? export_take_text(output->export) : NULL;
	return packet->type == SR_DF_END && client_kind() == CLIENT_PULSEVIEW ? SR_OK : status;
}

SR_API int sr_output_free(const struct sr_output *o)
{
	Output *output = registry_remove(&outputs, o);

	if (output) {
		output_free(output);
		return SR_OK;
	}
	registry_remove(&hushed, o);
	return stock_status(REAL(sr_output_free)(o));
}
