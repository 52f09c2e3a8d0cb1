/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The decoders of sigrok-cli's -P arguments, each with the instance that the client made of it. */
#pragma once

#include <libsigrok/libsigrok.h>
#include <libsigrokdecode/libsigrokdecode.h>
#include <stdbool.h>

#include "overlay/clients/sigrok-cli/job.h"

typedef struct {
	const CliModule *argument;
	bool is_lowest, is_top; /* of its stack */
	GHashTable *channels;   /* the argument's settings that are no options: id -> name */
	struct srd_decoder_inst *instance;
} CliDecoder;

/*
 * Before the client makes the next instance, with these options. It goes in the order of its
 * command line. The caller fills in the instance.
 */
CliDecoder *decoder_list_add(GHashTable *options);

/* The CliDecoders so far. */
const GSList *decoder_list(void);

const CliDecoder *decoder_list_find(const struct srd_decoder_inst *instance);
