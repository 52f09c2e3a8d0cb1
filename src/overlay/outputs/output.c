/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/outputs/output.h"

#include <signal.h>
#include <unistd.h>

#include "base/error.h"
#include "base/log.h"
#include "base/output-file.h"
#include "output/export.h"
#include "overlay/clients/client.h"
#include "overlay/library/failure.h"
#include "overlay/library/real.h"
#include "overlay/outputs/export-source.h"
#include "overlay/outputs/stock-output.h"
#include "overlay/sessions/delivered-note.h"
#include "overlay/sessions/session.h"

struct Output {
	Options *options;
	Export *export;

	StockOutput *stock;
	TextOut *stock_file; /* if we write it */

	char *claimed_path;
	GError *error;
};

/* sigrok-cli and PulseView would not notice a full disk. Other programs get text, as from stock. */
bool output_writes_its_file(const OutputFormat *format)
{
	if (!format)
		return client_profile()->does_one_job;
	return format->needs_file || client_profile()->ignores_write_errors;
}

static int report(const GError *error)
{
	if (client_profile()->does_one_job)
		session_stop_all();
	return failure_must_show(error);
}

/* At once, so that a run does not wait all night for a trigger and then find its file taken. */
static void claim_file(Output *output, const char *filename)
{
	if (output_file_claim(filename, &output->error))
		output->claimed_path = g_strdup(filename);
	else
		report(output->error);
	/* Ctrl-C also ends a tee or grep that reads the text, and that must not cost the file. */
	if (client_profile()->does_one_job && g_file_test(filename, G_FILE_TEST_IS_REGULAR))
		signal(SIGPIPE, SIG_IGN);
}

static bool release_file(Output *output)
{
	g_autofree char *path = g_steal_pointer(&output->claimed_path);

	return !path ||
	       output_file_release(path, !output->error, output->error ? NULL : &output->error);
}

static TextOut *text_out_for(const OutputFormat *format, const char *filename)
{
	if (format->needs_file || !output_writes_its_file(format))
		return text_out_new(NULL, -1);
	return text_out_new(filename,
	                    !filename && client_profile()->does_one_job ? STDOUT_FILENO : -1);
}

Output *output_new(const OutputFormat *format, GHashTable *options,
                   const struct sr_dev_inst *device, const TablePlan *table, const char *filename)
{
	Output *output = g_new0(Output, 1);
	ExportSource source = export_source_of(device);

	output->options = options_new(format->options, options, &output->error);
	if (output->options)
		output->export = export_new(
			format, output->options, &source,
			&(ExportTarget){ filename, text_out_for(format, filename), table },
			&output->error);
	if (!output->error) {
		if (filename && *filename && output_writes_its_file(format))
			claim_file(output, filename);
		return output;
	}
	failure_status(output->error);
	/* libsigrokcxx does not check for NULL, so PulseView gets the error with the first packet.
	 */
	if (client_profile()->checks_only_sample_packets)
		return output;
	output_free(output);
	return NULL;
}

Output *output_new_stock(const struct sr_output_module *module, const struct sr_output *real,
                         const struct sr_dev_inst *device, const char *filename)
{
	Output *output = g_new0(Output, 1);
	bool writes_file = filename && output_writes_its_file(NULL) &&
	                   !REAL(sr_output_test_flag)(module, SR_OUTPUT_INTERNAL_IO_HANDLING);

	output->stock = stock_output_new(real, sr_output_id_get(module), device, writes_file);
	if (writes_file) {
		output->stock_file = text_out_new(filename, -1);
		claim_file(output, filename);
	}
	return output;
}

static bool write_stock_text(Output *output, const struct sr_datafeed_packet *packet)
{
	g_autoptr(GString) text = NULL;
	int status = stock_output_send(output->stock, packet, &text);

	if (status != SR_OK)
		return fail(&output->error, ERROR_DATA,
		            "cannot write %s: its format does not take these samples (%s)",
		            output->claimed_path, sr_strerror(status));
	if (text && text->len)
		text_out_write(output->stock_file, text->str, text->len);
	if (packet->type != SR_DF_END)
		return text_out_flush(output->stock_file, &output->error);
	/* As in stock, a run that succeeds leaves a file even if there was no text. */
	if (!failure_is_pending())
		text_out_write(output->stock_file, "", 0);
	return text_out_close(output->stock_file, &output->error);
}

static bool write_export(Output *output, const struct sr_datafeed_packet *packet)
{
	/* PulseView cannot take an error at the end, so there nothing is left to write by then. */
	return export_packet(output->export, packet, delivered_note(), &output->error) &&
	       (!client_profile()->checks_only_sample_packets ||
	        export_sync(output->export, &output->error));
}

static int write_packet(Output *output, const struct sr_datafeed_packet *packet)
{
	if (output->error)
		return failure_repeat(output->error);
	if ((output->stock ? write_stock_text(output, packet) : write_export(output, packet)) &&
	    (packet->type != SR_DF_END || release_file(output)))
		return SR_OK;
	release_file(output);
	return report(output->error);
}

int output_send(Output *output, const struct sr_datafeed_packet *packet, GString **text)
{
	if (output->stock && !output->stock_file)
		return stock_output_send(output->stock, packet, text);

	int status = write_packet(output, packet);

	*text = status == SR_OK && output->export ? export_take_text(output->export) : NULL;
	return packet->type == SR_DF_END && client_profile()->checks_only_sample_packets ? SR_OK
	                                                                                 : status;
}

void output_annotate(Output *output, const TableAnnotation *annotation)
{
	export_annotation(output->export, annotation);
}

int output_free(Output *output)
{
	int status = output->stock ? stock_output_free(output->stock) : SR_OK;
	g_autoptr(GError) error = NULL;

	export_free(output->export);
	text_out_free(output->stock_file);
	/* A file that is still claimed has had no end packet. */
	if (output->claimed_path && !output_file_release(output->claimed_path, false, &error))
		status = failure_status(error);
	g_free(output->claimed_path);
	options_free(output->options);
	g_clear_error(&output->error);
	g_free(output);
	return status;
}

int outputs_take_outcome(int status)
{
	g_autoptr(GError) error = NULL;

	if (output_files_take_outcome(status == SR_OK, &error))
		return status;
	if (status == SR_OK || client_profile()->does_one_job)
		return failure_must_show(error);
	log_error("%s", error->message);
	return status;
}
