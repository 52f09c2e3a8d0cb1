/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Keeps our files out of stock PulseView's way. PulseView saves the file, format and options of
 * each tab, and opens it again at the next start. Version 0.4.2 exits if that fails, as it does
 * without the overlay for our options, and for many files that only we can read.
 *
 * So such a tab loses its key device_type, which makes it an empty tab to stock. The key moves to a
 * file of defaults that Qt is told of only here.
 */
#pragma once

#include <libsigrok/libsigrok.h>
#include <stdbool.h>

/* Before PulseView restores its tabs. */
void saved_tabs_prepare(void);

/* We have opened this .sr file. Its tab is hidden only if stock cannot show or hold it. */
void saved_tabs_note_session_file(struct sr_context *context, const char *filename,
                                  bool is_too_large);

/* After PulseView may have saved its tabs. It also runs at exit, but a crash can come first. */
void saved_tabs_hide(void);
