/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The client's command line, for what sigrok-cli does not tell the libraries. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The values given for one option, in order. Free the list, which may be empty. */
GStrv command_line_values(char short_name, const char *long_name);

bool command_line_has_flag(const char *long_name);
