/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What an input format offers. A reader gets text, cut at any byte, in two phases: the head, from
 * which it learns the channels, and the body, which it turns into runs.
 */
#pragma once

#include "base/options.h"
#include "input/stages/channel-plan.h"
#include "input/stages/feed.h"

typedef struct {
	const char *id, *name, *description;
	const char *const *extensions; /* ends with NULL */
	const OptionSpec *options;

	/* Whether text that starts like this is of this format. */
	bool (*recognises)(const char *text, size_t size);

	void *(*open)(const Options *options, const ClientLimits *limits, GError **error);
	void (*close)(void *reader);

	/* Uses all of the text, unless the channels are known before its end. */
	bool (*read_head)(void *reader, const char *text, size_t size, size_t *used,
	                  GError **error);
	/* Settles on the channels early: it must if the text has ended, and otherwise it may. */
	bool (*end_head)(void *reader, bool text_has_ended, GError **error);
	/* NULL until the channels are known. The caller takes the plan over, once. */
	ChannelPlan *(*take_plan)(void *reader);

	bool (*begin_body)(void *reader, Feed *feed, GError **error);
	bool (*read_body)(void *reader, const char *text, size_t size, GError **error);
	bool (*end_body)(void *reader, GError **error);
	/* Delivers what it still holds. Follows begin_body always, after an error too. */
	bool (*drain)(void *reader, GError **error);

	uint64_t (*line)(const void *reader);
} InputFormat;
