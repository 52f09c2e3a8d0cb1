/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/threshold-option.h"

#include "base/error.h"
#include "input/stages/channel-plan.h"
#include "input/stages/shared-options.h"

static void rule_clear(void *rule)
{
	g_free(((ThresholdRule *)rule)->channels);
}

static bool add_rule(GArray *rules, char *item)
{
	char *equals = strrchr(item, '=');
	const char *level = g_strstrip(equals ? equals + 1 : item);
	ThresholdRule rule = { .is_automatic = !g_ascii_strcasecmp(level, "auto") };
	Quantity quantity;

	if (!rule.is_automatic && !typed_quantity_read(level, &quantity))
		return false;
	rule.level = rule.is_automatic ? 0 : quantity_value(&quantity);
	if (equals) {
		*equals = '\0';
		rule.channels = g_strdup(g_strstrip(item));
	}
	g_array_append_val(rules, rule);
	return true;
}

GArray *threshold_rules_read(const char *text, GError **error)
{
	g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(ThresholdRule));
	/* Only a comma before NAME= ends an item; any other is a decimal mark. */
	g_auto(GStrv) items = g_regex_split_simple(",(?=[^,]*=)", text, G_REGEX_RAW, 0);

	g_array_set_clear_func(rules, rule_clear);
	for (char **item = items; *item; item++) {
		if (add_rule(rules, *item))
			continue;
		fail(error, ERROR_ARGUMENT,
		     "threshold=%s is not a level such as 1.65 or 900mV, a list such as "
		     "CH1=2.5,CH2=600mV, or auto",
		     excerpt_of(text).text);
		return NULL;
	}
	return g_steal_pointer(&rules);
}

static bool applies_to(const ThresholdRule *rule, const char *channel)
{
	return !rule->channels || g_pattern_match_simple(rule->channels, channel);
}

const ThresholdRule *threshold_rule_for(const GArray *rules, const char *channel)
{
	for (guint i = rules->len; i--;)
		if (applies_to(&g_array_index(rules, ThresholdRule, i), channel))
			return &g_array_index(rules, ThresholdRule, i);
	return NULL;
}

bool threshold_rules_check(const GArray *rules, const GPtrArray *channels, GError **error)
{
	for (guint i = 0; i < rules->len; i++) {
		const ThresholdRule *rule = &g_array_index(rules, ThresholdRule, i);
		bool is_used = !rule->channels;

		for (guint n = 0; n < channels->len && !is_used; n++)
			is_used = applies_to(rule, channels->pdata[n]);
		if (is_used)
			continue;

		g_autofree char *listed = channel_names_list(channels);

		return fail(error, ERROR_ARGUMENT,
		            "threshold= names %s, which is no analog channel; the file has %s",
		            excerpt_of(rule->channels).text, listed);
	}
	return true;
}
