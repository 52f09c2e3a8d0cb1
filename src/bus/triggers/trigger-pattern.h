/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The setting `triggerpattern`: "none", "stop", or a text of one of the kinds of trigger. */
#pragma once

#include "bus/triggers/trigger-kind.h"

#define PATTERN_NONE "none"
#define PATTERN_STOP "stop"

/* All zeros is "none". */
typedef struct {
	bool is_stop;
	const TriggerKind *kind;
	char *text; /* of a kind, tidied */
} TriggerPattern;

/* Replaces `pattern`, or fails and leaves it as it was. The rate is 0 if it is not known yet. */
bool trigger_pattern_read(TriggerPattern *pattern, const char *text, uint64_t samplerate,
                          GError **error);
void trigger_pattern_clear(TriggerPattern *pattern);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TriggerPattern, trigger_pattern_clear)

/* Text that reads as the same pattern. */
const char *trigger_pattern_text(const TriggerPattern *pattern);
