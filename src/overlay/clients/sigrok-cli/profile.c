/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/profile.h"

#include "base/interrupt.h"
#include "base/output-file.h"
#include "input/srzip/srzip-input.h"
#include "output/srzip/srzip-output.h"
#include "overlay/clients/output-hooks.h"
#include "overlay/clients/sigrok-cli/decoding/decoder-hooks.h"
#include "overlay/clients/sigrok-cli/decoding/frame-decoding.h"
#include "overlay/clients/sigrok-cli/format-options.h"
#include "overlay/clients/sigrok-cli/job-check.h"
#include "overlay/clients/sigrok-cli/job.h"
#include "overlay/clients/sigrok-cli/outputs/output-tap.h"
#include "overlay/clients/sigrok-cli/outputs/standard-output.h"
#include "overlay/clients/sigrok-cli/outputs/table-job.h"
#include "overlay/clients/sigrok-cli/sources/input-takeover.h"
#include "overlay/clients/sigrok-cli/sources/source-switches.h"
#include "overlay/decoding/decoding.h"
#include "overlay/library/failure.h"
#include "overlay/modules.h"
#include "overlay/outputs/output.h"

static bool has_output;

/* It changes no packet. But a stock output, and libsigrokdecode's own search, read all of one. */
static PacketStyle packet_style(void)
{
	const CliJob *job = cli_job();
	const OutputFormat *format = job->output.id ? output_format_named(job->output.id) : NULL;
	bool runs_decoders = job->stack_count && !table_job_needs_no_decoders();

	return (PacketStyle){
		.has_runs = (!job->output.id || format) && (!runs_decoders || decoding_engine()),
		.wakes_decoders = runs_decoders,
		.takes_tail = !job->shows && (job->stack_count || (format && format->takes_tail))
	};
}

static bool output_follows_edges(const CliModule *output)
{
	const OutputFormat *format = output_format_named(output->id);
	GHashTable *typed = format_options_typed(FORMAT_WRITES, output->id);
	g_autoptr(Options) options = format ? options_new(format->options, typed, NULL) : NULL;

	return options && format->follows_edges && format->follows_edges(options);
}

static ClientLimits limits(void)
{
	const CliModule *output = &cli_job()->output;
	ClientLimits result = STREAMING_LIMITS;

	result.kept = source_switches_kept_part();
	if (packet_style().has_runs && (!output->id || output_follows_edges(output)))
		result.sample_bytes = MOST_SKIPPED_BYTES;
	return result;
}

/* An import may send nothing until its input ends, and no other run may take its file till then. */
static void reserve_output_file(const CliJob *job)
{
	bool has_input = job->input_file && (g_str_equal(job->input_file, "-") ||
	                                     g_file_test(job->input_file, G_FILE_TEST_EXISTS));
	g_autoptr(GError) error = NULL;

	if (job->output_file && *job->output_file && has_input && !job->shows &&
	    !output_file_reserve(job->output_file, &error))
		failure_end_now(error);
}

static void begin_job(void)
{
	g_autoptr(GError) error = NULL;

	failure_keep_for_exit();
	interrupt_allow();
	if (!job_check(cli_job(), &error))
		failure_end_now(error);
	format_options_read();
	source_switches_read();
	output_files_await_outcome();
	reserve_output_file(cli_job());
}

static void end_job(void)
{
	outputs_take_outcome(failure_is_pending() || interrupt_is_requested() ? SR_ERR : SR_OK);
	standard_output_finish();
	failure_raise_pending();
	interrupt_pass_on();
}

static bool starts_at_once(void)
{
	return !cli_job()->triggers && !cli_job()->frames;
}

/* It looks at -I only once the file has failed to load as a session. */
static bool imports_session_files(void)
{
	return !g_strcmp0(cli_job()->input.id, srzip_input.id);
}

/*
 * Without -O, it asks for srzip whatever the file is called. After its output, it asks for an
 * analog one to fall back on, and libsigrok 0.5.2 frees an option twice if there are two of those.
 */
static const char *output_id_for(const char *id)
{
	const CliJob *job = cli_job();
	const char *by_name = job->table.id ? job->table.id : job->output.id;

	if (has_output && !g_strcmp0(id, "analog") && !g_strcmp0(job->output.id, id))
		return "null";
	return job->output_goes_by_name && by_name && !g_strcmp0(id, srzip_output.id) ? by_name
	                                                                              : id;
}

/* It also makes outputs that are only its fallback, or that get no samples beside -P. */
static bool is_chosen_output(const char *id)
{
	return !g_strcmp0(cli_job()->output.id, id);
}

static void after_output_new(Output *output, bool is_written_by_us)
{
	has_output = true;
	if (is_written_by_us && cli_job()->stack_count)
		output_tap_add(output);
}

static void before_output_free(Output *output)
{
	output_tap_remove(output);
	table_job_end(output);
}

const ClientProfile cli_profile = {
	.limits = limits,
	.packet_style = packet_style,
	.does_one_job = true,
	.ignores_write_errors = true,
	.prints_output = true,
	.falls_back_on_analog = true,
	.wants_channels_early = true,
	.input_takeover = &cli_input_takeover,
	.after_init = begin_job,
	.after_exit = end_job,
	.before_samples = source_switches_apply,
	.starts_at_once = starts_at_once,
	.imports_session_files = imports_session_files,
	.output_id_for = output_id_for,
	.typed_options = format_options_typed,
	.decoding = &cli_decoding_hooks,
	.outputs = &(const OutputHooks){ .is_chosen = is_chosen_output,
	                                 .new_table = table_job_begin,
	                                 .after_new = after_output_new,
	                                 .after_file_claim = standard_output_is_secondary,
	                                 .before_free = before_output_free },
	.first_callbacks =
		(const sr_datafeed_callback[]){ standard_output_watch, output_tap_receive,
	                                        frame_decoding_receive, NULL },
};
