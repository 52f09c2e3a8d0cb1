/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A format's options in libsigrok's form. */
#pragma once

#include <libsigrok/libsigrok.h>

#include "base/options.h"

/*
 * NULL if there are none. The client frees it with sr_input_options_free() or its output twin. The
 * options in `typed`, which may be NULL, are shown as text, so that the client leaves them to us.
 */
const struct sr_option **option_list_new(const OptionSpec *specs, GHashTable *typed);
