/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Hands on the samples of a .sr file's streams side by side: long constant stretches as runs, and
 * all between them as blocks.
 */
#pragma once

#include "input/zip/sample-stream.h"

typedef struct SrSender SrSender;

/*
 * `unitsize` is that of the file's logic samples, or 0 if none are read. `bits` has the place in
 * them of each declared logic channel, as size_t; it is NULL if they are declared as they are.
 */
SrSender *sr_sender_new(Pipeline *pipeline, size_t unitsize, const GArray *bits);
void sr_sender_free(SrSender *sender);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SrSender, sr_sender_free)

/*
 * Hands on samples until `*position` is `end`, a stream runs out or no more are wanted. The streams
 * are the logic one, if it is read, and then the analog ones; a NULL stream gives zeros.
 */
bool sr_sender_send(SrSender *sender, SampleStream *const *streams, uint64_t *position,
                    uint64_t end, GError **error);
