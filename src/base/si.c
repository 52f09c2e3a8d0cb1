/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/si.h"

#include <glib.h>
#include <math.h>

static SiText spell(double value, const char *format, const char *prefix, const char *unit)
{
	char number[G_ASCII_DTOSTR_BUF_SIZE];
	SiText result;

	g_ascii_formatd(number, sizeof(number), format, value);
	g_snprintf(result.text, sizeof(result.text), "%s %s%s", number, prefix, unit);
	return result;
}

SiText si(double value, const char *unit)
{
	static const char *const prefixes[] = {
		"f", "p", "n", "u", "m", "", "k", "M", "G", "T", "P"
	};
	enum { NO_PREFIX = 5 };
	/* The nudge keeps 0.9999999 us from becoming 1000 ns. */
	int step = isnormal(value) ? (int)floor(log10(fabs(value) * 1.0000005) / 3) : 0;

	step = CLAMP(step, -NO_PREFIX, g_str_equal(unit, "s") ? 0 : NO_PREFIX);
	return spell(value / pow(1000, step), "%.6g", prefixes[NO_PREFIX + step], unit);
}

SiText si_rounded(double value, int digits, const char *unit)
{
	double step = isnormal(value) ? pow(10, floor(log10(fabs(value))) + 1 - digits) : 1;

	return si(round(value / step) * step, unit);
}

SiText si_bytes(double bytes)
{
	static const char *const prefixes[] = { "", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei" };
	size_t step = 0;

	for (; bytes >= 1024 && step + 1 < G_N_ELEMENTS(prefixes); step++)
		bytes /= 1024;
	return spell(bytes, "%.4g", prefixes[step], "B");
}
