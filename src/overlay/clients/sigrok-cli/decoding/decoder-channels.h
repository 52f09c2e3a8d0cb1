/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Connects the channels that -P names. sigrok-cli takes the first channel of a name, drops a name
 * that it cannot find and ignores libsigrokdecode's refusals, so a decoder would read other wires.
 */
#pragma once

#include <stdbool.h>

#include "overlay/clients/sigrok-cli/decoding/decoder-list.h"

/* Once sigrok-cli has made a stack's lowest instance. */
void decoder_channels_expect_stack(void);

/* sigrok-cli asks for the device's channels just before it connects the decoders to them. */
void decoder_channels_note_device(const struct sr_dev_inst *device);

bool decoder_channels_connect(const CliDecoder *decoder, GError **error);
