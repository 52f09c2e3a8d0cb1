/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The options after -I and -O. sigrok-cli passes over one that it does not know or that has no
 * value, and reads 1k as 1, so they are read here from its command line.
 */
#pragma once

#include "overlay/clients/profile.h"

/* Ends the run if one is wrong. */
void format_options_read(void);

/* See ClientProfile. */
GHashTable *format_options_typed(FormatUse use, const char *id);
