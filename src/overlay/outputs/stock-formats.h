/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which kinds of samples libsigrok's own output formats hold. None of them says so itself. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether it is a display of logic samples, whose users expect analog values in between. */
bool stock_format_is_display(const char *id);

/*
 * Fails if the format would get nothing of the enabled ones among `channels`. With
 * `displays_show_analog`, the client adds the analog values to a display.
 */
bool stock_format_check(const char *id, const GSList *channels, bool displays_show_analog,
                        GError **error);
