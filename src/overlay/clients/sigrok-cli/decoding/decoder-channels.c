/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/decoding/decoder-channels.h"

#include <stdio.h>

#include "base/error.h"
#include "bus/decoder-inputs.h"
#include "overlay/decoding/decode-library.h"
#include "overlay/sessions/device.h"

/* All stacks are connected before a source starts, and so before there is another thread. */
static size_t waiting_stacks;
static const struct sr_dev_inst *latest_device;

/* The client's own lookup knows no paths, and its result is not used. */
static void print_unless_complaint(const char *text)
{
	if (!g_str_has_prefix(text, "cli: No channel with name") &&
	    !g_str_has_prefix(text, "cli: Target channel"))
		fputs(text, stderr);
}

void decoder_channels_expect_stack(void)
{
	if (!waiting_stacks++)
		g_set_printerr_handler(print_unless_complaint);
}

void decoder_channels_note_device(const struct sr_dev_inst *device)
{
	if (waiting_stacks)
		latest_device = device;
}

static void add_declared(GArray *inputs, const CliDecoder *decoder, const GSList *declared,
                         bool is_required)
{
	for (; declared; declared = declared->next) {
		const char *id = ((const struct srd_channel *)declared->data)->id;
		DecoderInput input = { id, is_required, g_hash_table_lookup(decoder->channels, id),
			               NULL };

		g_array_append_val(inputs, input);
	}
}

static bool has_input(const GArray *inputs, const char *id)
{
	for (guint i = 0; i < inputs->len; i++)
		if (g_str_equal(g_array_index(inputs, DecoderInput, i).id, id))
			return true;
	return false;
}

/* Every word of -P that is no option counts, as the decoder's description may not be readable. */
static GArray *inputs_of(const CliDecoder *decoder)
{
	GArray *inputs = g_array_new(FALSE, FALSE, sizeof(DecoderInput));
	GHashTableIter each;
	void *id, *name;

	if (decode_library_has_our_layouts()) {
		add_declared(inputs, decoder, decoder->instance->decoder->channels, true);
		add_declared(inputs, decoder, decoder->instance->decoder->opt_channels, false);
	}
	for (g_hash_table_iter_init(&each, decoder->channels);
	     g_hash_table_iter_next(&each, &id, &name);)
		if (!has_input(inputs, id))
			g_array_append_vals(inputs, &(DecoderInput){ id, true, name, NULL }, 1);
	return inputs;
}

/* A stock driver may blank such a channel, or put the next one in its place. */
static bool is_captured(const struct sr_channel *channel)
{
	return channel->enabled || cli_job()->input_file || device_find(latest_device);
}

static bool set_channels(const CliDecoder *decoder, const GArray *inputs, const char *title,
                         GError **error)
{
	g_autoptr(GHashTable) indexes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
	                                                      (GDestroyNotify)g_variant_unref);

	for (guint i = 0; i < inputs->len; i++) {
		const DecoderInput *input = &g_array_index(inputs, DecoderInput, i);

		if (!input->channel)
			continue;
		if (!is_captured(input->channel))
			return fail(error, ERROR_ARGUMENT,
			            "%s:%s: the channel %s is switched off; add it to -C", title,
			            input->id, excerpt_of(input->channel->name).text);
		g_hash_table_insert(indexes, (char *)input->id,
		                    g_variant_ref_sink(g_variant_new_int32(input->channel->index)));
	}
	return REAL_DECODE(srd_inst_channel_set_all)(decoder->instance, indexes) == SRD_OK ||
	       fail(error, ERROR_ARGUMENT, "%s needs more channels, which --show lists", title);
}

bool decoder_channels_connect(const CliDecoder *decoder, GError **error)
{
	g_autofree char *title = g_strconcat("-P ", decoder->argument->id, NULL);
	g_autoptr(GArray) inputs = inputs_of(decoder);

	if (!--waiting_stacks)
		g_set_printerr_handler(NULL);
	return decoder_inputs_connect(title, (DecoderInput *)inputs->data, inputs->len,
	                              sr_dev_inst_channels_get(latest_device), error) &&
	       set_channels(decoder, inputs, title, error);
}
