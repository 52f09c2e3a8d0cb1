/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/zip/damage.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/si.h"

bool damage_report(const GError *damage, GError **error)
{
	if (damage)
		g_propagate_error(error, g_error_copy(damage));
	return !damage;
}

bool damage_report_at(const GError *damage, uint64_t sample, double rate, GError **error)
{
	if (!damage)
		return true;

	g_autofree char *time =
		rate > 0 ? g_strdup_printf(" (%s)", si((double)sample / rate, "s").text) : NULL;

	return fail(error, damage->code, "%s; the capture ends there, at sample %" PRIu64 "%s",
	            damage->message, sample, time ? time : "");
}
