/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Saves while decoding. With -P, sigrok-cli creates the output for -o but sends it no packet. The
 * tap is a datafeed callback that feeds such an output.
 */
#pragma once

#include "overlay/outputs/output.h"

/* Comes before the client's own callback, so that a decoder that fails costs no samples. */
void output_tap_receive(const struct sr_dev_inst *device, const struct sr_datafeed_packet *packet,
                        void *unused);

/* sigrok-cli has just created this output for a file, on receiving the header. */
void output_tap_offer(Output *output);

/* The client feeds this output itself, or frees it. */
void output_tap_withdraw(const Output *output);
