/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Connects a decoder's inputs to a device's channels, by the rules of sigrok-cli's -P. */
#pragma once

#include <libsigrok/libsigrok.h>
#include <stdbool.h>

typedef struct {
	const char *id; /* such as "scl" */
	bool is_required;
	const char *name;                 /* that the user gave, or NULL */
	const struct sr_channel *channel; /* the result; NULL if it is left unconnected */
} DecoderInput;

/*
 * Where no channel is named, the inputs take the first channels in their own order, as far as those
 * exist and are switched on. An error begins with `decoder`, such as "-P i2c".
 */
bool decoder_inputs_connect(const char *decoder, DecoderInput *inputs, size_t count,
                            const GSList *channels, GError **error);
