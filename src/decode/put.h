/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A decoder's put(). libsigrokdecode's copies every text and parses a format for each call, and
 * tells nobody but the log when a stacked decoder raises an exception.
 */
#pragma once

#include "decode/instance.h"

/*
 * Returns false, having done nothing, for meta output and for malformed arguments: those are for
 * libsigrokdecode's own method, with its messages.
 */
bool instance_put(Instance *instance, PyObject *const *args, Py_ssize_t count);

/*
 * Hands a Python packet to the stacked decoders and then to the client. `start` and `end` are the
 * event's sample numbers, or NULL with an exception if making them has failed.
 */
void instance_put_packet(const Instance *instance, struct srd_proto_data *event, PyObject *start,
                         PyObject *end);
