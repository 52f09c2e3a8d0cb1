/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Listens to one bus: runs in, transactions out. Samples count from the first run. */
#pragma once

#include "protocols/protocol-settings.h"
#include "runs/channel-pick.h"

typedef struct Listener Listener;

/* The settings' channels have been looked up. The error begins with the protocol's id. */
Listener *listener_new(const ProtocolSettings *settings, uint64_t samplerate,
                       const TransactionSink *sink, GError **error);
void listener_free(Listener *listener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listener, listener_free)

/* The channels that the runs' levels are to hold. */
const ChannelPick *listener_pick(const Listener *listener);

void listener_feed(Listener *listener, const NarrowRun *runs, size_t count);

/* Passes on what the end of the samples has cut off. Nothing may be fed after that. */
void listener_finish(Listener *listener);

/* No transaction that is still to come in this lane starts before this sample. */
uint64_t listener_next_start(const Listener *listener, unsigned lane);
