/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Checks the channels that sigrok-cli's -P names. sigrok-cli drops a name that it cannot find and
 * ignores libsigrokdecode's refusals, and the decoder then reads the first channels instead.
 */
#pragma once

#include <libsigrokdecode/libsigrokdecode.h>
#include <stdbool.h>

/* sigrok-cli makes the instances in the order of its command line. */
void decoder_channels_add_instance(const struct srd_decoder_inst *instance);

/* sigrok-cli asks for the device's channels just before it connects the decoders to them. */
void decoder_channels_note_device(const GSList *channels);

/* Whether the names given for this instance are logic channels, and all that it needs. */
bool decoder_channels_check(const struct srd_decoder_inst *instance, GError **error);
