/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The client's command line, for what sigrok-cli does not tell the libraries. */
#pragma once

#include <glib.h>

/* The values given for one option, in order. Free the list, which may be empty. */
GStrv command_line_values(char short_name, const char *long_name);
