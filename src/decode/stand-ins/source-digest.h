/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells a released decoder from another version or an edited copy, by the text of its source. */
#pragma once

#include "decode/python.h"

#include <libsigrokdecode/libsigrokdecode.h>

/*
 * Whether the SHA-256 of the file that defines the decoder's class begins with these hex digits.
 * Needs Python's lock.
 */
bool source_has_digest(const struct srd_decoder *decoder, const char *digest);

/* Another object that this file defines: a new reference, or NULL. */
PyObject *source_definition(const struct srd_decoder *decoder, const char *name);
