/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Quantities for people to read: `si(62.5e-9, "s").text` is "62.5 ns". */
#pragma once

typedef struct {
	char text[48];
} SiText;

SiText si(double value, const char *unit);

/* With no more than that many significant digits, from 1 to 6. */
SiText si_rounded(double value, int digits, const char *unit);

/* With binary prefixes: "256 MiB". */
SiText si_bytes(double bytes);
