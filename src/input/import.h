/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One import: a client's bytes, through decoding and a format's reader, to the bus. */
#pragma once

#include "input/format.h"

typedef struct Import Import;

Import *import_new(const InputFormat *format, const Options *options, const ClientLimits *limits,
                   GError **error);
void import_free(Import *import);

/*
 * After an error from any call below, the samples before the damage have been delivered, the end
 * packet has been sent, and every later call gives the same error.
 */

/* Once the channels are known, holds the bytes until import_connect(). */
bool import_read(Import *import, const char *bytes, size_t size, GError **error);

/* Makes the reader settle on its channels: it must if the input has ended, and otherwise it may. */
bool import_settle(Import *import, bool input_has_ended, GError **error);

/* NULL until the channels are known. The caller takes the plan over, once. */
ChannelPlan *import_take_plan(Import *import);

/* Lets samples flow. The channels must be known. Further calls do nothing. */
bool import_connect(Import *import, const BusOutlet *outlet, GError **error);

/* The import must be connected. */
bool import_end(Import *import, GError **error);

/* The first of `formats`, which ends with NULL, to recognise input that starts with `bytes`. */
const InputFormat *import_recognise(const InputFormat *const *formats, const char *bytes,
                                    size_t size);
