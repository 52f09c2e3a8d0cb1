/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/decoder-hooks.h"

#include "overlay/clients/sigrok-cli/decoder-channels.h"
#include "overlay/clients/sigrok-cli/decoder-options.h"
#include "overlay/clients/sigrok-cli/frame-decoding.h"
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

const struct DecodingHooks cli_decoding_hooks = {
	.after_session_new = frame_decoding_set_session,
	.new_instance = new_instance,
	.before_channels_get = decoder_channels_note_device,
	.connect = connect_instance,
	.wrap_callback = frame_decoding_wrap_callback,
	.drops_samples = frame_decoding_is_feeding,
};
