/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/outputs/output.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/log.h"
#include "base/output-file.h"
#include "output/export.h"
#include "overlay/clients/client.h"
#include "overlay/clients/output-hooks.h"
#include "overlay/library/failure.h"
#include "overlay/library/real.h"
#include "overlay/outputs/export-source.h"
#include "overlay/outputs/stock-formats.h"
#include "overlay/outputs/stock-output.h"
#include "overlay/sessions/delivered-note.h"
#include "overlay/sessions/session.h"

struct Output {
	Options *options;
	Export *export;

	StockOutput *stock;
	TextOut *stock_file; /* if we write it */
	GString *stock_head; /* its text before the first samples; NULL from then on */

	void *relay; /* or NULL; see OutputHooks */
	char *claimed_path;
	GError *error;
};

/* Any other client gets the text, as from stock. */
bool output_writes_its_file(const OutputFormat *format)
{
	return (format && format->needs_file) || client_profile()->ignores_write_errors;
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
	if (client_output_hooks()->after_file_claim &&
	    g_file_test(filename, G_FILE_TEST_IS_REGULAR))
		client_output_hooks()->after_file_claim();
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
	                    !filename && client_profile()->prints_output ? STDOUT_FILENO : -1);
}

static bool holds_data(const char *path)
{
	struct stat file;

	return !stat(path, &file) && S_ISREG(file.st_mode) && file.st_size;
}

static void write_text(Output *output, const GString *text)
{
	if (text && text->len)
		text_out_write(output->stock_file, text->str, text->len);
}

/* Text waits for the first samples, so that a run without any does not empty an old file. */
static void write_after_head(Output *output, int packet_type, const GString *text)
{
	bool has_samples = packet_type == SR_DF_LOGIC || packet_type == SR_DF_ANALOG;
	bool is_end = packet_type == SR_DF_END;

	if (output->stock_head && !has_samples && !is_end) {
		if (text)
			g_string_append_len(output->stock_head, text->str, (gssize)text->len);
		return;
	}

	g_autoptr(GString) head = g_steal_pointer(&output->stock_head);

	if (head && is_end && holds_data(output->claimed_path)) {
		log_notice("there are no samples, so nothing is written to %s",
		           output->claimed_path);
		return;
	}
	write_text(output, head);
	write_text(output, text);
	/* As in stock, a run that succeeds leaves a file even if there was no text. */
	if (is_end && !failure_is_pending())
		text_out_write(output->stock_file, "", 0);
}

static bool write_stock_text(void *data, const struct sr_datafeed_packet *packet,
                             G_GNUC_UNUSED const PacketNote *note, GError **error)
{
	Output *output = data;
	g_autoptr(GString) text = NULL;
	int status = stock_output_send(output->stock, packet, &text);

	if (status != SR_OK)
		return fail(error, ERROR_DATA,
		            "cannot write %s: its format does not take these samples (%s)",
		            output->claimed_path, sr_strerror(status));
	write_after_head(output, packet->type, text);
	return (packet->type == SR_DF_END ? text_out_close : text_out_flush)(output->stock_file,
	                                                                     error);
}

static bool write_export(void *data, const struct sr_datafeed_packet *packet,
                         const PacketNote *note, GError **error)
{
	return export_packet(((Output *)data)->export, packet, note, error);
}

static PacketWriter writer_of(Output *output)
{
	return (PacketWriter){ output->stock ? write_stock_text : write_export, output };
}

/* `filename` is NULL unless we write the file. Returns NULL if the client is to be refused. */
static Output *start(Output *output, const struct sr_dev_inst *device, const char *filename)
{
	if (!output->error) {
		if (filename && *filename)
			claim_file(output, filename);
		if (filename && client_output_hooks()->relay_new)
			output->relay = client_output_hooks()->relay_new(device, writer_of(output));
		return output;
	}
	failure_status(output->error);
	/* Such a client would use a NULL, so it gets the error with the first packet. */
	if (client_profile()->checks_only_sample_packets)
		return output;
	output_free(output);
	return NULL;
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
	return start(output, device, output_writes_its_file(format) ? filename : NULL);
}

Output *output_new_stock(const struct sr_output_module *module, const struct sr_output *real,
                         const struct sr_dev_inst *device, const char *filename)
{
	Output *output = g_new0(Output, 1);
	const char *id = sr_output_id_get(module);
	bool writes_file = filename && output_writes_its_file(NULL) &&
	                   !REAL(sr_output_test_flag)(module, SR_OUTPUT_INTERNAL_IO_HANDLING);

	output->stock = stock_output_new(real, id, device,
	                                 writes_file && client_profile()->falls_back_on_analog);
	if (writes_file) {
		output->stock_file = text_out_new(filename, -1);
		output->stock_head = g_string_new(NULL);
	}
	if (client_output_hooks()->is_chosen && client_output_hooks()->is_chosen(id))
		stock_format_check(id, sr_dev_inst_channels_get(device),
		                   client_profile()->falls_back_on_analog, &output->error);
	return start(output, device, writes_file ? filename : NULL);
}

static bool pass_on(Output *output, const struct sr_datafeed_packet *packet)
{
	PacketWriter writer = writer_of(output);

	if (output->relay
	            ? !client_output_hooks()->relay_packet(output->relay, packet, &output->error)
	            : !writer.write(writer.data, packet, delivered_note(), &output->error))
		return false;
	/* A client that takes no error at the end must have nothing left to write by then. */
	return !output->export || !client_profile()->checks_only_sample_packets ||
	       export_sync(output->export, &output->error);
}

static int write_packet(Output *output, const struct sr_datafeed_packet *packet)
{
	if (output->error)
		return failure_repeat(output->error);
	if (pass_on(output, packet) && (packet->type != SR_DF_END || release_file(output)))
		return SR_OK;
	release_file(output);
	return report(output->error);
}

int output_send(Output *output, const struct sr_datafeed_packet *packet, GString **text)
{
	if (output->stock && !output->stock_file && !output->error)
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

	if (output->relay)
		client_output_hooks()->relay_free(output->relay);
	export_free(output->export);
	text_out_free(output->stock_file);
	if (output->stock_head)
		g_string_free(output->stock_head, TRUE);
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
