/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/decoding/decoder-hooks.h"

#include "overlay/clients/sigrok-cli/decoding/annotation-buffer.h"
#include "overlay/clients/sigrok-cli/decoding/annotation-printer.h"
#include "overlay/clients/sigrok-cli/decoding/decoder-channels.h"
#include "overlay/clients/sigrok-cli/decoding/decoder-options.h"
#include "overlay/clients/sigrok-cli/decoding/decoding-outcome.h"
#include "overlay/clients/sigrok-cli/decoding/frame-decoding.h"
#include "overlay/clients/sigrok-cli/decoding/shown-classes.h"
#include "overlay/clients/sigrok-cli/outputs/table-job.h"
#include "overlay/library/failure.h"

/* No samples have come when decoders are set up, so there is no output to close before an exit. */

static struct srd_decoder_inst *new_instance(InstanceMaker *make, struct srd_session *session,
                                             const char *id, GHashTable *options)
{
	CliDecoder *decoder = decoder_list_add(options);
	g_autoptr(GError) error = NULL;

	if (!decoder_options_check(id, options, &error))
		failure_end_now(error);
	if (decoder->is_lowest)
		decoder_channels_expect_stack();
	decoder->instance = make(session, id, options);
	return decoder->instance;
}

static void connect_instance(struct srd_decoder_inst *instance)
{
	g_autoptr(GError) error = NULL;

	if (!decoder_channels_connect(decoder_list_find(instance), &error))
		failure_end_now(error);
}

static void after_session_new(struct srd_session *session)
{
	decoding_outcome_watch_log();
	frame_decoding_set_session(session);
}

static struct srd_pd_callback wrap_callback(struct srd_pd_callback callback)
{
	if (cli_job()->table.id && callback.output_type == SRD_OUTPUT_ANN)
		callback.cb = table_job_take_annotation;
	else
		callback = annotation_printer_wrap(callback);
	return frame_decoding_wrap_callback(callback);
}

static bool drops_samples(void)
{
	return table_job_needs_no_decoders() || frame_decoding_is_feeding();
}

static uint64_t shown_classes(const struct srd_decoder *decoder, int output_type)
{
	return table_job_ignores(decoder) ? 0 : cli_shown_classes(decoder, output_type);
}

static int after_send(int status)
{
	annotation_buffer_end(status != SRD_OK);
	return decoding_outcome_of_send(status);
}

const struct DecodingHooks cli_decoding_hooks = {
	.after_session_new = after_session_new,
	.new_instance = new_instance,
	.before_channels_get = decoder_channels_note_device,
	.connect = connect_instance,
	.wrap_callback = wrap_callback,
	.drops_samples = drops_samples,
	.before_send = annotation_buffer_begin,
	.after_send = after_send,
	.shown_classes = shown_classes,
	.note_exception = decoding_outcome_note_exception,
	.before_exit = decoding_outcome_report,
};
