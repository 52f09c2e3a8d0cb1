/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Keeps our imports out of stock PulseView's way. PulseView saves the format, options and file of
 * each tab, and imports it again at the next start. Version 0.4.2 exits if that fails, as it does
 * without the overlay for our options, and for many files that only we can read.
 *
 * So a tab in one of our formats loses its key device_type, which makes it an empty tab to stock.
 * The key moves to a file of defaults that Qt is told of only here. In other clients these two
 * functions do nothing.
 */
#pragma once

/* Before PulseView restores its tabs. */
void pulseview_settings_prepare(void);

/* After PulseView may have saved its tabs. It also runs at exit, but a crash can come first. */
void pulseview_settings_hide_imports(void);
