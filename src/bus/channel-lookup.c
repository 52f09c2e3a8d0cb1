/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/channel-lookup.h"

#include <string.h>

#include "base/error.h"
#include "bus/channel-origins.h"

enum { MOST_LISTED = 64, MOST_LISTED_PATHS = 8 };

typedef int Comparison(const char *text, const char *other, size_t size);

typedef enum { FITS_NOT, FITS_THE_END, FITS_WHOLE } Fit;

typedef struct {
	const struct sr_channel *channel;
	const ChannelOrigin *origin; /* or NULL */
} Candidate;

typedef struct {
	const GSList *channels;
	const char *name;
	const ChannelOrigins *origins; /* or NULL */
	GHashTable *origin_by_name;
	GArray *candidates;
} Lookup;

/* Compares from the right, a scope at a time, so that no path has to be built. */
static Fit fit_of(const Lookup *lookup, Candidate candidate, Comparison *compare)
{
	const char *part = candidate.channel->name ? candidate.channel->name : "";
	uint32_t scope = candidate.origin ? candidate.origin->scope : 0;

	for (size_t left = strlen(lookup->name);;) {
		size_t size = strlen(part);

		if (left < size)
			return candidate.origin && part[size - left - 1] == '.' &&
			                       !compare(lookup->name, part + size - left, left)
			               ? FITS_THE_END
			               : FITS_NOT;
		left -= size;
		if (compare(lookup->name + left, part, size))
			return FITS_NOT;
		if (!left)
			return scope ? FITS_THE_END : FITS_WHOLE;
		if (!scope || !lookup->origins || (size && lookup->name[--left] != '.'))
			return FITS_NOT;

		const OriginScope *next =
			&g_array_index(lookup->origins->scopes, OriginScope, scope);

		part = next->name;
		scope = next->outer;
	}
}

/* A whole path wins over the ends of longer ones, which can be told apart by saying more. */
static bool gather_by_name(Lookup *lookup, Comparison *compare)
{
	Fit best = FITS_THE_END;

	for (const GSList *each = lookup->channels; each; each = each->next) {
		const struct sr_channel *channel = each->data;
		Candidate candidate = { channel,
			                g_hash_table_lookup(lookup->origin_by_name,
			                                    channel->name ? channel->name : "") };
		Fit fit = fit_of(lookup, candidate, compare);

		if (fit > best)
			g_array_set_size(lookup->candidates, 0);
		if (fit >= best)
			g_array_append_val(lookup->candidates, candidate);
		best = MAX(best, fit);
	}
	return lookup->candidates->len;
}

static bool gather_by_number(Lookup *lookup)
{
	if (!lookup->origins || !lookup->origins->are_numbered)
		return false;
	for (const GSList *each = lookup->channels; each; each = each->next) {
		Candidate candidate = { each->data, NULL };
		g_autofree char *spellings =
			g_strdup_printf("^(ch|channel)?\\s*%d$", candidate.channel->index + 1);

		if (g_regex_match_simple(spellings, lookup->name, G_REGEX_CASELESS | G_REGEX_RAW,
		                         0))
			g_array_append_val(lookup->candidates, candidate);
	}
	return lookup->candidates->len;
}

/* The channel that has the very name; otherwise the first that is on, or just the first. */
static Candidate favourite(const Lookup *lookup)
{
	const Candidate *all = (const Candidate *)lookup->candidates->data, *best = all;

	for (const Candidate *each = all; each < all + lookup->candidates->len; each++) {
		bool is_named = !g_strcmp0(each->channel->name, lookup->name);
		bool was_named = !g_strcmp0(best->channel->name, lookup->name);

		if (is_named > was_named ||
		    (is_named == was_named && each->channel->enabled && !best->channel->enabled))
			best = each;
	}
	return *best;
}

/* Someone who has switched all the others off, and kept one under this very name, has chosen. */
static bool has_rival(const Lookup *lookup, Candidate chosen)
{
	bool is_kept = chosen.channel->enabled && !g_strcmp0(chosen.channel->name, lookup->name);

	for (guint i = 0; i < lookup->candidates->len; i++) {
		Candidate other = g_array_index(lookup->candidates, Candidate, i);
		bool is_same_wire =
			other.channel == chosen.channel ||
			(other.origin && chosen.origin && other.origin != chosen.origin &&
		         other.origin->wire == chosen.origin->wire);

		if (!is_same_wire && (other.channel->enabled || !is_kept))
			return true;
	}
	return false;
}

static void refuse_rivals(const Lookup *lookup, GError **error)
{
	g_autoptr(GString) list = g_string_new(NULL);
	guint count = lookup->candidates->len;

	for (guint i = 0; i < MIN(count, MOST_LISTED_PATHS); i++) {
		Candidate each = g_array_index(lookup->candidates, Candidate, i);
		g_autofree char *path = each.origin
		                                ? channel_origins_path(lookup->origins, each.origin)
		                                : g_strdup(each.channel->name);

		g_string_append_printf(list, "%s%s", i ? ", " : "", excerpt_of(path).text);
	}
	if (count > MOST_LISTED_PATHS)
		g_string_append_printf(list, " and %u more", count - MOST_LISTED_PATHS);
	fail(error, ERROR_ARGUMENT, "%s is more than one wire; name one of %s",
	     excerpt_of(lookup->name).text, list->str);
}

char *channel_lookup_choices(const GSList *channels)
{
	GString *list = g_string_new(NULL);
	size_t count = 0;

	for (const GSList *each = channels; each; each = each->next) {
		const struct sr_channel *channel = each->data;

		if (channel->type == SR_CHANNEL_LOGIC && count++ < MOST_LISTED)
			g_string_append_printf(list, "%s%s",
			                       count > 1 ? ", " : "the logic channels are ",
			                       excerpt_of(channel->name).text);
	}
	if (count > MOST_LISTED)
		g_string_append_printf(list, " and %zu more, which --show lists",
		                       count - MOST_LISTED);
	if (!count)
		g_string_append(list, "there are no logic channels");
	return g_string_free(list, FALSE);
}

static const struct sr_channel *refuse(const Lookup *lookup, const char *cause, GError **error)
{
	g_autofree char *choices = channel_lookup_choices(lookup->channels);

	fail(error, ERROR_ARGUMENT, "%s %s; %s", cause, excerpt_of(lookup->name).text, choices);
	return NULL;
}

const struct sr_channel *channel_lookup(const GSList *channels, const char *name, GError **error)
{
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
	Lookup lookup = { channels, name, channel_origins_of(channels), by_name, candidates };

	for (guint i = 0; lookup.origins && i < lookup.origins->channels->len; i++) {
		ChannelOrigin *origin = &g_array_index(lookup.origins->channels, ChannelOrigin, i);

		g_hash_table_insert(by_name, (char *)origin->name, origin);
	}
	if (!*name || !(gather_by_name(&lookup, strncmp) ||
	                gather_by_name(&lookup, g_ascii_strncasecmp) || gather_by_number(&lookup)))
		return refuse(&lookup, "there is no channel", error);

	Candidate chosen = favourite(&lookup);

	if (has_rival(&lookup, chosen)) {
		refuse_rivals(&lookup, error);
		return NULL;
	}
	return chosen.channel->type == SR_CHANNEL_LOGIC
	               ? chosen.channel
	               : refuse(&lookup, "it cannot read the analog channel", error);
}
