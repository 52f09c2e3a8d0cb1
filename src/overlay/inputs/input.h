/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A client's input: an import, and the device through which its samples reach a session. */
#pragma once

#include "input/format.h"

typedef struct Input Input;

Input *input_new(const InputFormat *format, GHashTable *options, GError **error);
void input_free(Input *input);

const InputFormat *input_format(const Input *input);

/* NULL until the channels are known. */
struct sr_dev_inst *input_device(Input *input);

/* These return libsigrok's codes, and report an error once. */
int input_send(Input *input, const GString *chunk);
int input_end(Input *input);
int input_reset(Input *input);
