/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/triggers/pulse-trigger.h"

#include <math.h>

#include "base/duration.h"
#include "base/error.h"
#include "base/si.h"
#include "bus/channel-lookup.h"

#define EXAMPLES "write it as in \"3 high < 20ns\" or \"3 low > 1.5ms\", or as \"stop\""

#define SYNTAX                                                                                     \
	"^(?<channel>.+?)\\s*(?<level>high|low)\\s*(?<relation>[<>]=?)\\s*"                        \
	"(?<number>" DURATION_NUMBER ")\\s*(?<unit>\\pL*)$"

/* Far beyond any wait, and few enough that sums of them cannot overflow. */
#define MAX_WIDTH_SAMPLES 1e18

#define NEVER UINT64_MAX

typedef struct {
	char *channel, *tidy_text;
	bool is_high, is_longer;
	uint64_t samples;
} Pulse;

typedef struct {
	uint64_t channel, pulse_level; /* masks */
	bool is_longer;
	uint64_t samples;
	uint64_t position, level;
	uint64_t level_start; /* 0 for the level that was there from the start */
	uint64_t due;         /* the sample on which the present level fires, if it lasts */
} Watcher;

static void pulse_clear(Pulse *pulse)
{
	g_free(pulse->channel);
	g_free(pulse->tidy_text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pulse, pulse_clear)

static bool set_width(Pulse *pulse, const char *relation, double seconds, uint64_t samplerate,
                      GError **error)
{
	double samples = duration_in_samples(seconds, (double)samplerate);
	bool includes_equal = relation[1] == '=';

	if (samples > MAX_WIDTH_SAMPLES)
		return fail(error, ERROR_ARGUMENT, "has too long a time");
	pulse->is_longer = relation[0] == '>';
	if (pulse->is_longer)
		pulse->samples = (uint64_t)(includes_equal ? fmax(ceil(samples) - 1, 0) : samples);
	else
		pulse->samples = (uint64_t)(includes_equal ? floor(samples) + 1 : ceil(samples));
	if (!pulse->is_longer && pulse->samples <= 1)
		return fail(error, ERROR_ARGUMENT,
		            "can never fire, as the shortest pulse that is seen lasts %s",
		            si(1 / (double)samplerate, "s").text);
	return true;
}

static bool parse(Pulse *pulse, const char *text, uint64_t samplerate, GError **error)
{
	g_autoptr(GRegex) syntax = g_regex_new(SYNTAX, G_REGEX_CASELESS, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	double seconds;

	if (!g_regex_match(syntax, text, 0, &match))
		return fail(error, ERROR_ARGUMENT,
		            "is not a channel, high or low, < or >, and a time");

	g_autofree char *level = g_match_info_fetch_named(match, "level");
	g_autofree char *relation = g_match_info_fetch_named(match, "relation");
	g_autofree char *number = g_strdelimit(g_match_info_fetch_named(match, "number"), ",", '.');
	g_autofree char *unit = g_match_info_fetch_named(match, "unit");
	g_autofree char *time = g_strjoin(" ", number, unit, NULL);

	if (!duration_read(time, 0, &seconds))
		return fail(error, ERROR_ARGUMENT, "needs " DURATION_UNITS " after its number");
	pulse->is_high = !g_ascii_strcasecmp(level, "high");
	pulse->channel = g_match_info_fetch_named(match, "channel");
	pulse->tidy_text = g_strjoin(" ", pulse->channel, pulse->is_high ? "high" : "low", relation,
	                             time, NULL);
	return !samplerate || set_width(pulse, relation, seconds, samplerate, error);
}

static bool read_pulse(Pulse *pulse, const char *text, uint64_t samplerate, GError **error)
{
	g_autoptr(GError) fault = NULL;

	return parse(pulse, text, samplerate, &fault) ||
	       fail(error, ERROR_ARGUMENT, "the trigger pattern %s %s; " EXAMPLES,
	            excerpt_of(text).text, fault->message);
}

/* It is the last kind to be asked, so its messages are those for any text that is no pattern. */
static bool claims(G_GNUC_UNUSED const char *text)
{
	return true;
}

static char *check(const char *text, uint64_t samplerate, GError **error)
{
	g_auto(Pulse) pulse = { 0 };

	return read_pulse(&pulse, text, samplerate, error) ? g_steal_pointer(&pulse.tidy_text)
	                                                   : NULL;
}

const char *pulse_trigger_width(const char *text)
{
	const char *at = text + strlen(text);

	while (*at != '<' && *at != '>')
		at--;
	return at;
}

static bool can_fire(const Pulse *pulse, size_t channel, const StageTrigger *stages, GError **error)
{
	bool is_high = pulse->is_high == pulse->is_longer;
	bool has_changed = !pulse->is_longer || !pulse->samples;

	return stage_trigger_allows(stages, channel, is_high, has_changed) ||
	       fail(error, ERROR_ARGUMENT,
	            "the trigger can never fire: where the pattern does, its channel %s, which the "
	            "channel's own trigger rules out; put that on another channel, as in "
	            "\"3 high < 20ns\" with -t 5=0",
	            has_changed ? (is_high ? "rises" : "falls")
	                        : (is_high ? "stays high" : "stays low"));
}

static void *open_watcher(const char *text, const TriggerSource *source, ChannelPick *pick,
                          GError **error)
{
	g_auto(Pulse) pulse = { 0 };
	g_autoptr(GError) fault = NULL;

	if (!read_pulse(&pulse, text, source->samplerate, error))
		return NULL;

	const struct sr_channel *channel = channel_lookup(source->channels, pulse.channel, &fault);

	if (!channel) {
		fail(error, ERROR_ARGUMENT, "in the trigger pattern, %s; " EXAMPLES,
		     fault->message);
		return NULL;
	}
	if (!can_fire(&pulse, (size_t)channel->index, source->stages, error))
		return NULL;
	channel_pick_add(pick, (size_t)channel->index);

	/* No level has all bits set, so the first run counts as a new one. */
	Watcher watcher = { .channel = pick->mask,
		            .pulse_level = pulse.is_high ? pick->mask : 0,
		            .is_longer = pulse.is_longer,
		            .samples = pulse.samples,
		            .level = UINT64_MAX,
		            .due = NEVER };

	return g_memdup2(&watcher, sizeof(watcher));
}

static inline void begin_level(Watcher *watcher, uint64_t level)
{
	uint64_t now = watcher->position;

	if (watcher->is_longer)
		watcher->due = level == watcher->pulse_level ? now + watcher->samples : NEVER;
	else if (now - watcher->level_start < watcher->samples && level != watcher->pulse_level &&
	         watcher->level_start)
		watcher->due = now;
	watcher->level = level;
	watcher->level_start = now;
}

static void watch(void *data, const NarrowRun *runs, size_t count, GArray *fired)
{
	Watcher watcher = *(Watcher *)data;

	for (const NarrowRun *run = runs; run < runs + count; run++) {
		if ((run->levels & watcher.channel) != watcher.level)
			begin_level(&watcher, run->levels & watcher.channel);
		watcher.position += run->length;
		if (G_UNLIKELY(watcher.due < watcher.position)) {
			g_array_append_vals(fired, &(uint64_t){ watcher.due }, 1);
			watcher.due = NEVER;
		}
	}
	*(Watcher *)data = watcher;
}

const TriggerKind pulse_trigger = {
	.claims = claims, .check = check, .open = open_watcher, .close = g_free, .watch = watch
};
