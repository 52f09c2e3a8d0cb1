/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/protocol-inputs.h"

#include "bus/decoder-inputs.h"

bool protocol_inputs_connect(ProtocolSettings *settings, const char *title, const GSList *channels,
                             GError **error)
{
	const Protocol *protocol = settings->protocol;
	size_t count = protocol_input_count(protocol);
	DecoderInput inputs[MAX_PROTOCOL_INPUTS];

	for (size_t i = 0; i < count; i++)
		inputs[i] = (DecoderInput){ protocol->inputs[i].id, protocol->inputs[i].is_required,
			                    settings->channel_names[i], NULL };
	if (!decoder_inputs_connect(title, inputs, count, channels, error))
		return false;
	for (size_t i = 0; i < count; i++)
		settings->channels[i] =
			inputs[i].channel ? (size_t)inputs[i].channel->index : NO_CHANNEL;
	return true;
}
