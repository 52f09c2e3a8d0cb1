/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where the rest of edgewise is, whether this launcher is installed or in its build tree. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define OVERLAY_LIBRARY "libedgewise.so"
#define LINKS_FOLDER "bin"

/* The folder with the overlay library, which is checked to be loadable. */
char *install_find_folder(GError **error);

/* Adds the overlay in that folder to this process's LD_PRELOAD. */
bool install_preload(const char *folder, GError **error);

/* Looks a command up like a shell, but passes over our own links. NULL if there is none. */
char *install_find_command(const char *name);
