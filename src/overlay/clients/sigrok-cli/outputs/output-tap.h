/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Saves while decoding. With -P, sigrok-cli creates the output for -o or -O but sends it no packet.
 * The tap is a datafeed callback that feeds such outputs.
 */
#pragma once

#include "overlay/outputs/output.h"

/* Comes before the client's own callback, so that a decoder that fails costs no samples. */
void output_tap_receive(const struct sr_dev_inst *device, const struct sr_datafeed_packet *packet,
                        void *unused);

/* The output has just been created, on receiving the header. */
void output_tap_add(Output *output);

/* Before any output is freed. It gets the end packet only now, after the decoders' last words. */
void output_tap_remove(Output *output);
