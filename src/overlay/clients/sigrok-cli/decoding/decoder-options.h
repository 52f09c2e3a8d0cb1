/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Checks the text options of -P against the values that a decoder lists. Nothing else does, and a
 * decoder takes any word that it does not know for one of the others.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Puts the decoder's own spelling into `options`, which maps ids to GVariants. */
bool decoder_options_check(const char *decoder_id, GHashTable *options, GError **error);
