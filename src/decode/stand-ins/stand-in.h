/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decodes in C for an instance of the installed uart, spi, i2c or can, on the sender's thread. */
#pragma once

#include "decode/instance.h"
#include "runs/samples.h"

typedef struct StandIn StandIn;

/* NULL if the instance runs as Python. Both need Python's lock. */
StandIn *stand_in_new(Instance *instance);
void stand_in_free(StandIn *stand_in);

/* Before each chunk. At the first it reads the settings, and sets the instance's `is_replaced`. */
void stand_in_prepare(StandIn *stand_in);

/* As srd_session_send(), for an instance that is replaced. */
int stand_in_send(StandIn *stand_in, uint64_t start, const Samples *samples);

/* Reports what it has held back to see the samples that follow. */
void stand_in_finish(StandIn *stand_in);

/* For a client that does not tell whether more samples follow. */
void stand_in_finish_chunk(StandIn *stand_in);

/* Goes back to before the first sample. */
void stand_in_reset(StandIn *stand_in);
