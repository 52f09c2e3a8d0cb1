/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Decodes a capture's frames in sigrok-cli's stead. That client stops once it has counted
 * --samples, and would let a decoder run on across the gap between two frames, which invents
 * data. Until a frame begins, nothing here has any effect.
 */
#pragma once

#include <libsigrok/libsigrok.h>
#include <stdbool.h>

#include "decode/engine.h"

void frame_decoding_set_session(struct srd_session *session);

/* Gives the callback to register in place of the client's, so that sample numbers run on. */
struct srd_pd_callback frame_decoding_wrap_callback(struct srd_pd_callback callback);

/* A datafeed callback, to go before the client's. It heeds only our own devices and files. */
void frame_decoding_receive(const struct sr_dev_inst *handle,
                            const struct sr_datafeed_packet *packet, void *unused);

/* Whether the client's own calls of srd_session_send() are to be dropped. */
bool frame_decoding_is_feeding(void);
