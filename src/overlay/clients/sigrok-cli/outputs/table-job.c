/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/outputs/table-job.h"

#include "base/error.h"
#include "bus/protocol-inputs.h"
#include "overlay/clients/sigrok-cli/decoding/decoder-list.h"
#include "overlay/clients/sigrok-cli/decoding/shown-classes.h"
#include "overlay/clients/sigrok-cli/outputs/table-advice.h"
#include "overlay/decoding/decode-library.h"
#include "overlay/library/failure.h"
#include "overlay/modules.h"
#include "overlay/outputs/export-source.h"

typedef struct {
	size_t decoder; /* its place in the plan */
	const struct srd_decoder_inst *instance;
	GPtrArray *classes; /* their ids; NULL for one that -A leaves out */
} Annotator;

/* sigrok-cli has one table, for as long as it runs. */
static struct {
	TablePlan plan;
	Annotator *annotators;
	size_t annotator_count;
	Output *output;
	const struct sr_output *samples;
} table;

static bool plan_transactions(const CliDecoder *decoder, const GSList *channels, GError **error)
{
	ProtocolSettings *settings = &table.plan.decoders[table.plan.count].settings;
	g_autofree char *title = g_strconcat("-P ", decoder->argument->id, NULL);

	protocol_settings_init(settings, protocol_named(decoder->argument->id));
	if (protocol_settings_read_all(settings, decoder->argument->settings, error))
		return protocol_inputs_connect(settings, title, channels, error);
	g_prefix_error(error, "%s for a table: ", title);
	return false;
}

static GPtrArray *shown_class_ids(const struct srd_decoder *decoder)
{
	GPtrArray *ids = g_ptr_array_new();

	for (const GSList *each = decoder->annotations; each; each = each->next)
		g_ptr_array_add(ids, cli_shows_class(decoder, SRD_OUTPUT_ANN, ids->len)
		                             ? *(char **)each->data
		                             : NULL);
	return ids;
}

static bool plan_annotations(const CliDecoder *decoder, GError **error)
{
	if (!decode_library_has_our_layouts())
		return fail(error, ERROR_ARGUMENT,
		            "a table of %s's annotations needs edgewise to be built with the "
		            "libsigrokdecode that sigrok-cli uses",
		            decoder->argument->id);
	table.annotators[table.annotator_count++] =
		(Annotator){ table.plan.count, decoder->instance,
		             shown_class_ids(decoder->instance->decoder) };
	return true;
}

static bool gives_transactions(const CliModule *decoder, bool is_alone)
{
	return is_alone && protocol_named(decoder->id) &&
	       cli_annotation_choice(decoder->id) != CHOSEN_BY_CLASS;
}

static bool gives_annotations(const CliDecoder *decoder)
{
	return cli_job()->annotations ? cli_annotation_choice(decoder->argument->id) != CHOSEN_NOT
	                              : decoder->is_top;
}

static bool plan_decoder(const CliDecoder *decoder, const GSList *channels, GError **error)
{
	bool is_ours = gives_transactions(decoder->argument, decoder->is_lowest && decoder->is_top);

	if (!is_ours && !gives_annotations(decoder))
		return true;
	table.plan.decoders[table.plan.count].name = decoder->instance->inst_id;
	if (!(is_ours ? plan_transactions(decoder, channels, error)
	              : plan_annotations(decoder, error)))
		return false;
	table.plan.count++;
	return true;
}

static bool make_plan(const struct sr_dev_inst *device, GError **error)
{
	ExportSource source = export_source_of(device);
	size_t most = g_slist_length((GSList *)decoder_list());

	table.annotators = g_new(Annotator, most);
	table.plan = (TablePlan){ .decoders = g_new0(TableDecoder, most),
		                  .is_live = source.is_live,
		                  .waits_for_trigger = cli_job()->waits_for_trigger,
		                  .has_sample_numbers = cli_job()->shows_sample_numbers };
	for (const GSList *each = decoder_list(); each; each = each->next)
		if (!plan_decoder(each->data, source.channels, error))
			return false;
	return true;
}

static bool begin_samples(const struct sr_dev_inst *device, GError **error)
{
	const CliJob *job = cli_job();
	const OutputFormat *format = job->samples_file ? output_format_named(job->output.id) : NULL;

	if (!job->samples_file)
		return true;
	if (format && format->rows)
		return fail(error, ERROR_ARGUMENT,
		            "samples=%s would be a second table; give it a name that ends in .sr "
		            "or .vcd",
		            job->samples_file);
	table.samples = sr_output_new(sr_output_find((char *)job->output.id), NULL, device,
	                              job->samples_file);
	return table.samples ||
	       fail(error, ERROR_ARGUMENT, "cannot save the samples to %s", job->samples_file);
}

/* Neither file is left behind if the other cannot be written. */
static void give_up(void)
{
	Output *output = table.output;

	table_job_end(output);
	if (output)
		output_free(output);
}

Output *table_job_begin(const OutputFormat *format, GHashTable *options,
                        const struct sr_dev_inst *device, const char *filename)
{
	g_autoptr(GError) error = NULL;

	if (make_plan(device, &error) && table_advice_check(format, &table.plan, &error))
		table.output = output_new(format, options, device, &table.plan, filename);
	if (table.output)
		begin_samples(device, &error);
	if (error)
		failure_must_show(error);
	if (failure_is_pending()) {
		give_up();
		failure_raise_pending();
	}
	return table.output;
}

void table_job_end(const Output *output)
{
	if (output != table.output)
		return;
	table.output = NULL;
	if (table.samples)
		sr_output_free(g_steal_pointer(&table.samples));
}

void table_job_take_annotation(struct srd_proto_data *output, G_GNUC_UNUSED void *unused)
{
	const struct srd_proto_data_annotation *annotation = output->data;
	guint place = (guint)annotation->ann_class;

	for (size_t i = 0; table.output && i < table.annotator_count; i++) {
		const Annotator *annotator = &table.annotators[i];

		if (annotator->instance == output->pdo->di && place < annotator->classes->len &&
		    annotator->classes->pdata[place])
			output_annotate(
				table.output,
				&(TableAnnotation){
					annotator->decoder, (int64_t)output->start_sample,
					(int64_t)output->end_sample,
					annotator->classes->pdata[place],
					annotation->ann_text[0] ? annotation->ann_text[0] : "" });
	}
}

static void *has_only_transactions(G_GNUC_UNUSED void *unused)
{
	const CliJob *job = cli_job();
	bool result = job->table.id;

	for (const CliStack *stack = job->stacks; stack < job->stacks + job->stack_count; stack++)
		result = result && gives_transactions(stack->decoders, stack->count == 1);
	return GINT_TO_POINTER(result);
}

bool table_job_needs_no_decoders(void)
{
	static GOnce once = G_ONCE_INIT;

	return g_once(&once, has_only_transactions, NULL);
}

bool table_job_ignores(const struct srd_decoder *decoder)
{
	for (size_t i = 0; i < table.annotator_count; i++)
		if (table.annotators[i].instance->decoder == decoder)
			return false;
	return table.output;
}
