/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Channel names inside the comments of a VCD or CSV file: any name as one harmless word. */
#pragma once

#include <stdbool.h>

/* Percent-encodes all but letters, digits and a few marks that mean nothing in either format. */
char *name_escape(const char *name);

/* Text that is not encoded properly is returned as it is. */
char *name_unescape(const char *word);

/* Whether a spreadsheet would take a cell that starts with this for a formula. */
static inline bool starts_formula(char letter)
{
	return letter == '=' || letter == '+' || letter == '-' || letter == '@' || letter == '\t' ||
	       letter == '\r';
}
