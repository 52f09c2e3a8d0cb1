/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers of sr_input_*. */
#include "overlay/inputs/input.h"
#include "base/output-file.h"
#include "config.h"
#include "input/import.h"
#include "overlay/clients/client.h"
#include "overlay/inputs/client-file.h"
#include "overlay/inputs/stock-input.h"
#include "overlay/library/failure.h"
#include "overlay/library/option-list.h"
#include "overlay/library/real.h"
#include "overlay/library/registry.h"
#include "overlay/modules.h"
#include "overlay/outputs/output.h"

static Registry inputs;

static const InputFormat *format_of(const struct sr_input_module *module)
{
	for (const InputFormat *const *format = module_inputs; *format; format++)
		if ((const void *)*format == module)
			return *format;
	return NULL;
}

static void *make_list(G_GNUC_UNUSED void *unused)
{
	GPtrArray *list = g_ptr_array_new();

	for (const struct sr_input_module **stock = REAL(sr_input_list)(); *stock; stock++)
		if (!input_format_named(REAL(sr_input_id_get)(*stock)))
			g_ptr_array_add(list, (void *)*stock);
	for (const InputFormat *const *format = module_inputs; *format; format++)
		g_ptr_array_add(list, (void *)*format);
	g_ptr_array_add(list, NULL);
	return g_ptr_array_free(list, FALSE);
}

SR_API const struct sr_input_module **sr_input_list(void)
{
	static GOnce once = G_ONCE_INIT;

	return real_library_is_calling ? REAL(sr_input_list)() : g_once(&once, make_list, NULL);
}

SR_API const struct sr_input_module *sr_input_find(SR_INPUT_ID_CONST char *id)
{
	return input_format_named(id) ? (const void *)input_format_named(id)
	                              : REAL(sr_input_find)(id);
}

SR_API const char *sr_input_id_get(const struct sr_input_module *imod)
{
	return format_of(imod) ? format_of(imod)->id : REAL(sr_input_id_get)(imod);
}

SR_API const char *sr_input_name_get(const struct sr_input_module *imod)
{
	return format_of(imod) ? format_of(imod)->name : REAL(sr_input_name_get)(imod);
}

SR_API const char *sr_input_description_get(const struct sr_input_module *imod)
{
	return format_of(imod) ? format_of(imod)->description
	                       : REAL(sr_input_description_get)(imod);
}

SR_API const char *const *sr_input_extensions_get(const struct sr_input_module *imod)
{
	return format_of(imod) ? format_of(imod)->extensions : REAL(sr_input_extensions_get)(imod);
}

SR_API const struct sr_option **sr_input_options_get(const struct sr_input_module *imod)
{
	return format_of(imod)
	               ? option_list_new(import_option_specs(format_of(imod)),
	                                 client_typed_options(FORMAT_READS, format_of(imod)->id))
	               : REAL(sr_input_options_get)(imod);
}

SR_API struct sr_input *sr_input_new(const struct sr_input_module *imod, GHashTable *options)
{
	GHashTable *typed = client_typed_options(FORMAT_READS, sr_input_id_get(imod));
	g_autoptr(GError) error = NULL;

	options = typed ? typed : options;
	if (!format_of(imod))
		return REAL(sr_input_new)(imod, options);

	Input *input = input_new(format_of(imod), options, &error);

	if (input)
		registry_add(&inputs, input, input);
	else
		failure_status(error);
	return (struct sr_input *)input;
}

SR_API const struct sr_input_module *sr_input_module_get(const struct sr_input *in)
{
	Input *input = registry_find(&inputs, in);

	return input ? (const void *)input_format(input) : REAL(sr_input_module_get)(in);
}

SR_API struct sr_dev_inst *sr_input_dev_inst_get(const struct sr_input *in)
{
	Input *input = registry_find(&inputs, in);

	return input ? input_device(input) : REAL(sr_input_dev_inst_get)(in);
}

static int send_chunk(const struct sr_input *in, GString *buf)
{
	Input *input = registry_find(&inputs, in);

	/* The output has failed, and this makes sigrok-cli stop reading. */
	if (failure_is_pending())
		return SR_ERR;
	if (input)
		return buf ? client_status_for(input_send(input, buf)) : SR_OK;
	if (buf)
		stock_input_note_chunk(in, buf);
	client_before_samples(NULL);

	int status = stock_status(REAL(sr_input_send)(in, buf));

	if (status == SR_OK && client_profile()->input_takeover)
		client_profile()->input_takeover->await_or_end();
	return status;
}

SR_API int sr_input_send(const struct sr_input *in, GString *buf)
{
	output_files_await_outcome();
	return outputs_take_outcome(send_chunk(in, buf));
}

static int end_stock_input(const struct sr_input *in)
{
	client_before_samples(NULL);

	g_autoptr(GError) error = NULL;
	int status = stock_status(REAL(sr_input_end)(in));

	return stock_input_check_whole(in, &error) ? status : failure_must_show(error);
}

static int end_input(const struct sr_input *in)
{
	Input *input = registry_find(&inputs, in);

	if (!input)
		return end_stock_input(in);
	/* The input was broken off, and would only add that it is cut short. */
	return failure_is_pending() ? SR_ERR : client_status_for(input_end(input));
}

SR_API int sr_input_end(const struct sr_input *in)
{
	output_files_await_outcome();
	return outputs_take_outcome(end_input(in));
}

SR_API int sr_input_reset(const struct sr_input *in)
{
	Input *input = registry_find(&inputs, in);

	stock_input_forget(in);
	return input ? input_reset(input) : stock_status(REAL(sr_input_reset)(in));
}

SR_API void sr_input_free(const struct sr_input *in)
{
	Input *input = registry_remove(&inputs, in);

	stock_input_forget(in);
	if (input)
		input_free(input);
	else
		REAL(sr_input_free)(in);
}
