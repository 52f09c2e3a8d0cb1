/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/listener.h"

struct Listener {
	const Protocol *protocol;
	void *state;
	ChannelPick pick;
};

Listener *listener_new(const ProtocolSettings *settings, uint64_t samplerate,
                       const TransactionSink *sink, GError **error)
{
	Listener listener = { .protocol = settings->protocol };
	uint64_t masks[MAX_PROTOCOL_INPUTS] = { 0 };

	for (size_t i = 0; i < MAX_PROTOCOL_INPUTS; i++)
		if (settings->channels[i] != NO_CHANNEL)
			channel_pick_add(&listener.pick, settings->channels[i]);
	for (size_t i = 0; i < MAX_PROTOCOL_INPUTS; i++)
		if (settings->channels[i] != NO_CHANNEL)
			masks[i] = channel_pick_mask(&listener.pick, settings->channels[i]);
	listener.state = listener.protocol->open(
		&(ProtocolSetup){ masks, settings->values, samplerate, *sink }, error);
	if (listener.state)
		return g_memdup2(&listener, sizeof(listener));
	g_prefix_error(error, "%s ", listener.protocol->id);
	return NULL;
}

void listener_free(Listener *listener)
{
	if (listener)
		listener->protocol->close(listener->state);
	g_free(listener);
}

const ChannelPick *listener_pick(const Listener *listener)
{
	return &listener->pick;
}

void listener_feed(Listener *listener, const NarrowRun *runs, size_t count)
{
	listener->protocol->feed(listener->state, runs, count);
}

void listener_finish(Listener *listener)
{
	listener->protocol->finish(listener->state);
}

uint64_t listener_next_start(const Listener *listener, unsigned lane)
{
	return listener->protocol->next_start(listener->state, lane);
}
