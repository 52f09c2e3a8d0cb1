/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text of the setting `triggerpattern`: "3 high < 20ns", "stop" or "none". */
#pragma once

#include "bus/trigger.h"

#define PATTERN_NONE "none"
#define PATTERN_STOP "stop"

typedef struct {
	enum { PATTERN_IS_NONE, PATTERN_IS_STOP, PATTERN_IS_PULSE } kind;

	/* Of a pulse. Its channel is looked up later, as a client may rename channels until then.
	 */
	char *channel_name;
	char *source, *width; /* the two halves, tidied: "3 high" and "< 20 ns" */
	Pulse pulse;
} TriggerPattern;

/* Replaces `pattern`, which starts as all zeros, or fails and leaves it as it was. */
bool trigger_pattern_read(TriggerPattern *pattern, const char *text, uint64_t samplerate,
                          GError **error);
void trigger_pattern_clear(TriggerPattern *pattern);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TriggerPattern, trigger_pattern_clear)

/* Text that reads as the same pattern. The caller frees it. */
char *trigger_pattern_text(const TriggerPattern *pattern);

/* Gives a pulse pattern's pulse, with its channel found among these, by name or by number. */
bool trigger_pattern_pulse(const TriggerPattern *pattern, const GSList *channels, Pulse *pulse,
                           GError **error);
