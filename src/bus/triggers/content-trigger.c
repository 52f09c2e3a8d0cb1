/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/triggers/content-trigger.h"

#include "base/error.h"
#include "bus/protocol-inputs.h"
#include "bus/triggers/content-pattern.h"
#include "protocols/listener.h"
#include "protocols/matcher.h"

#define TITLE "the trigger pattern's "

enum { RUNS_AT_ONCE = 512 };

typedef struct {
	Matcher *matcher;
	Listener *listener;
} Watcher;

static char *check(const char *text, G_GNUC_UNUSED uint64_t samplerate, GError **error)
{
	return content_pattern_check(text, error) ? g_strdup(text) : NULL;
}

/* A type or a field that has an input's name can come only from that input. */
static bool asks_for_input(const Conditions *conditions, const char *id)
{
	for (size_t i = 0; i < conditions->needle_count; i++)
		for (WordsField field = 0; field < WORDS_FIELDS; field++)
			if (conditions->needles[i].fields == BIT(field) &&
			    g_str_equal(id, words_field_names[field]))
				return true;
	return !g_strcmp0(conditions->type, id);
}

static bool connect_inputs(ContentPattern *pattern, const GSList *channels, GError **error)
{
	const Protocol *protocol = pattern->settings.protocol;
	g_autofree char *title = g_strconcat(TITLE, protocol->id, NULL);

	if (!protocol_inputs_connect(&pattern->settings, title, channels, error))
		return false;
	for (size_t i = 0; i < protocol_input_count(protocol); i++)
		if (pattern->settings.channels[i] == NO_CHANNEL &&
		    asks_for_input(&pattern->conditions, protocol->inputs[i].id))
			return fail(error, ERROR_ARGUMENT,
			            "%s can never fire without %s=CHANNEL before 'when'", title,
			            protocol->inputs[i].id);
	return true;
}

static void close_watcher(void *data)
{
	Watcher *watcher = data;

	listener_free(watcher->listener);
	matcher_free(watcher->matcher);
	g_free(watcher);
}

static void *open_watcher(const char *text, const TriggerSource *source, ChannelPick *pick,
                          GError **error)
{
	g_auto(ContentPattern) pattern = { 0 };

	if (!content_pattern_read(&pattern, text, source->decoders, error) ||
	    !connect_inputs(&pattern, source->channels, error))
		return NULL;

	Watcher *watcher = g_new(Watcher, 1);

	watcher->matcher = matcher_new(&pattern.conditions);

	TransactionSink sink = matcher_sink(watcher->matcher);

	watcher->listener = listener_new(&pattern.settings, source->samplerate, &sink, error);
	if (!watcher->listener) {
		g_prefix_error(error, TITLE);
		close_watcher(watcher);
		return NULL;
	}
	*pick = *listener_pick(watcher->listener);
	return watcher;
}

/* Most edges may be on other channels. Whether one is cannot be foreseen, so there is no branch. */
static size_t merge_runs(const NarrowRun *runs, size_t count, uint64_t mask, NarrowRun *merged)
{
	NarrowRun run = { 0, runs->levels & mask };
	size_t last = 0;

	for (size_t i = 0; i < count; i++) {
		uint64_t levels = runs[i].levels & mask, is_new = levels != run.levels;

		last += is_new;
		run = (NarrowRun){ (run.length & (is_new - 1)) + runs[i].length, levels };
		merged[last] = run;
	}
	return last + 1;
}

static void watch(void *data, const NarrowRun *runs, size_t count, GArray *fired)
{
	const Watcher *watcher = data;
	uint64_t mask = listener_pick(watcher->listener)->mask;
	NarrowRun merged[RUNS_AT_ONCE];

	for (size_t done = 0; done < count; done += RUNS_AT_ONCE)
		listener_feed(
			watcher->listener, merged,
			merge_runs(runs + done, MIN(count - done, RUNS_AT_ONCE), mask, merged));
	matcher_take_matches(watcher->matcher, fired);
}

const TriggerKind content_trigger = { .claims = content_pattern_claims,
	                              .check = check,
	                              .open = open_watcher,
	                              .close = close_watcher,
	                              .watch = watch,
	                              .reads_as_decoder = true };
