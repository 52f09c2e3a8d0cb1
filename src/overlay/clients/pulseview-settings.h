/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Keeps our files out of stock PulseView's way. PulseView saves the file, format and options of
 * each tab, and opens it again at the next start. Version 0.4.2 exits if that fails, as it does
 * without the overlay for our options, and for many files that only we can read.
 *
 * So such a tab loses its key device_type, which makes it an empty tab to stock. The key moves to a
 * file of defaults that Qt is told of only here. In other clients these functions do nothing.
 */
#pragma once

#include <libsigrok/libsigrok.h>

/* Before PulseView restores its tabs. */
void pulseview_settings_prepare(void);

/* We have opened this .sr file. Its tab is hidden only if stock cannot show it. */
void pulseview_settings_note_session_file(struct sr_context *context, const char *filename);

/* We have opened a .sr file that stock must not try, as it would fill the memory. */
void pulseview_settings_hide_session_files(void);

/* After PulseView may have saved its tabs. It also runs at exit, but a crash can come first. */
void pulseview_settings_hide_tabs(void);
