/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The decoder instances of one session, and how a chunk reaches those that read samples. */
#pragma once

#include "decode/instance.h"
#include "runs/samples.h"

typedef struct Stacks Stacks;

Stacks *stacks_new(const InstanceContext *context);

/* These two need Python's lock. */
void stacks_free(Stacks *stacks);
void stacks_add(Stacks *stacks, struct srd_decoder_inst *stock);

/* As srd_session_send(). */
int stacks_send(Stacks *stacks, struct srd_session *session, uint64_t start,
                const Samples *samples);

/* No sample follows. */
void stacks_finish(Stacks *stacks);

/* After libsigrokdecode has ended the decoders' threads. */
void stacks_reset(Stacks *stacks);
