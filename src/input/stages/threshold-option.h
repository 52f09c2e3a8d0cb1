/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The threshold option: one level for all analog channels, a level for each, or auto. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
	char *channels; /* a name or a glob; NULL for all */
	bool is_automatic;
	double level;
} ThresholdRule;

/* The ThresholdRules in the option's text, of which there may be none; or NULL. */
GArray *threshold_rules_read(const char *text, GError **error);

/* The last rule for a channel counts. NULL if there is none. */
const ThresholdRule *threshold_rule_for(const GArray *rules, const char *channel);

/* Fails if a rule names none of the `channels`. */
bool threshold_rules_check(const GArray *rules, const GPtrArray *channels, GError **error);
