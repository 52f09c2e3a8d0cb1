/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the logic channel that a user means by a name. `channels` is a device's whole list. */
#pragma once

#include <libsigrok/libsigrok.h>

/*
 * Takes a channel's name or any end of its path in a simulation; failing that, the same in another
 * letter case, or a number on the device ("3", "ch3"). A name that fits different wires is refused.
 * The channel may be one that is switched off. The error names the channels to choose from.
 */
const struct sr_channel *channel_lookup(const GSList *channels, const char *name, GError **error);

/* For a message: "the logic channels are 'a', 'b'". The caller frees it. */
char *channel_lookup_choices(const GSList *channels);
