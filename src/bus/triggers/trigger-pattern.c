/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/triggers/trigger-pattern.h"

#include "bus/triggers/content-trigger.h"
#include "bus/triggers/pulse-trigger.h"

/* The first to claim a text gets it. */
static const TriggerKind *const kinds[] = { &content_trigger, &pulse_trigger };

static const TriggerKind *kind_of(const char *text)
{
	size_t i = 0;

	while (i + 1 < G_N_ELEMENTS(kinds) && !kinds[i]->claims(text))
		i++;
	return kinds[i];
}

bool trigger_pattern_read(TriggerPattern *pattern, const char *text, uint64_t samplerate,
                          GError **error)
{
	g_autofree char *trimmed = g_strstrip(g_utf8_make_valid(text, -1));
	TriggerPattern result = { .is_stop = !g_ascii_strcasecmp(trimmed, PATTERN_STOP) };

	if (!result.is_stop && *trimmed && g_ascii_strcasecmp(trimmed, PATTERN_NONE) != 0) {
		result.kind = kind_of(trimmed);
		result.text = result.kind->check(trimmed, samplerate, error);
		if (!result.text)
			return false;
	}
	trigger_pattern_clear(pattern);
	*pattern = result;
	return true;
}

void trigger_pattern_clear(TriggerPattern *pattern)
{
	g_free(pattern->text);
	*pattern = (TriggerPattern){ 0 };
}

const char *trigger_pattern_text(const TriggerPattern *pattern)
{
	return pattern->kind ? pattern->text : pattern->is_stop ? PATTERN_STOP : PATTERN_NONE;
}
