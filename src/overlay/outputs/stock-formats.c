/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/outputs/stock-formats.h"

#include <libsigrok/libsigrok.h>

#include "base/error.h"

bool stock_format_is_display(const char *id)
{
	return g_strv_contains((const char *const[]){ "bits", "hex", "ascii", NULL }, id);
}

static bool has_enabled(const GSList *channels, int type)
{
	for (; channels; channels = channels->next) {
		const struct sr_channel *channel = channels->data;

		if (channel->enabled && channel->type == type)
			return true;
	}
	return false;
}

static bool refuse(const char *id, const char *held, const char *given, GError **error)
{
	return fail(
		error, ERROR_ARGUMENT,
		"the format %s holds only %s samples, and these are all %s; use srzip, vcd or csv",
		id, held, given);
}

bool stock_format_check(const char *id, const GSList *channels, bool displays_show_analog,
                        GError **error)
{
	static const char *const logic_only[] = { "binary", "chronovu-la8", "ols", "wavedrom",
		                                  NULL };
	static const char *const analog_only[] = { "analog", "wav", NULL };
	bool has_logic = has_enabled(channels, SR_CHANNEL_LOGIC);
	bool has_analog = has_enabled(channels, SR_CHANNEL_ANALOG);

	if (has_analog && !has_logic &&
	    (g_strv_contains(logic_only, id) ||
	     (stock_format_is_display(id) && !displays_show_analog)))
		return refuse(id, "logic", "analog", error);
	if (has_logic && !has_analog && g_strv_contains(analog_only, id))
		return refuse(id, "analog", "logic", error);
	return true;
}
