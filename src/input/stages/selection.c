/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/selection.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/log.h"
#include "input/stages/signal-filter.h"

static GArray *picks_new(void)
{
	return g_array_new(FALSE, FALSE, sizeof(Pick));
}

static Pick *pick_at(GArray *picks, size_t index)
{
	return &g_array_index(picks, Pick, index);
}

static void drop_empty_picks(GArray *picks)
{
	guint kept = 0;

	for (guint i = 0; i < picks->len; i++)
		if (pick_at(picks, i)->width)
			*pick_at(picks, kept++) = *pick_at(picks, i);
	g_array_set_size(picks, kept);
}

/* As in sigrok, a signal that does not fit is left out whole, and later ones are still taken. */
static void keep_first_channels(GArray *picks, uint64_t room)
{
	for (guint i = 0; i < picks->len; i++) {
		Pick *pick = pick_at(picks, i);

		pick->width = pick->width <= room ? pick->width : 0;
		room -= pick->width;
	}
	drop_empty_picks(picks);
}

static int compare_usefulness(const void *left, const void *right, void *data)
{
	const Candidate *candidates = data;
	const Candidate *a = &candidates[(*(Pick *const *)left)->candidate];
	const Candidate *b = &candidates[(*(Pick *const *)right)->candidate];

	if (a->is_constant != b->is_constant)
		return a->is_constant - b->is_constant;
	if (a->depth != b->depth)
		return a->depth < b->depth ? -1 : 1;
	return (a->width > 1) - (b->width > 1);
}

/*
 * Whole signals in order of usefulness; what room is left goes to the best vector that was too
 * wide.
 */
static void keep_most_useful(GArray *picks, const Candidate *candidates, size_t count,
                             uint64_t room)
{
	g_autoptr(GPtrArray) ranked = g_ptr_array_new();
	g_autofree size_t *first_alias = g_new0(size_t, count);
	Pick *too_wide = NULL;
	bool has_variables = false;

	for (guint i = 0; i < picks->len; i++)
		if (!candidates[pick_at(picks, i)->candidate].is_analog)
			g_ptr_array_add(ranked, pick_at(picks, i));
	g_ptr_array_sort_with_data(ranked, compare_usefulness, (void *)candidates);
	for (guint i = 0; i < ranked->len; i++) {
		Pick *pick = ranked->pdata[i];
		const Candidate *candidate = &candidates[pick->candidate];
		size_t *first = &first_alias[candidate->source];

		*first = *first ? *first : 1 + pick->candidate;
		has_variables |= !candidate->is_constant;

		bool is_useful =
			*first == 1 + pick->candidate && !(candidate->is_constant && has_variables);

		if (is_useful && pick->width > room && !too_wide)
			too_wide = pick;
		if (!is_useful || pick->width > room)
			pick->width = 0;
		room -= pick->width;
	}
	if (too_wide)
		too_wide->width = (uint32_t)room;
	drop_empty_picks(picks);
}

static uint64_t count_channels(GArray *picks, const Candidate *candidates, bool analog)
{
	uint64_t channels = 0;

	for (guint i = 0; i < picks->len; i++)
		if (candidates[pick_at(picks, i)->candidate].is_analog == analog)
			channels += pick_at(picks, i)->width;
	return channels;
}

static bool fit_client(GArray *picks, const Candidate *candidates, size_t count,
                       const ClientLimits *limits, GError **error)
{
	uint64_t bits = count_channels(picks, candidates, false);
	uint64_t channels = bits + count_channels(picks, candidates, true);

	if (!limits->keeps_samples && channels > limits->logic_channels)
		return fail(error, ERROR_DATA,
		            "the file has %" PRIu64
		            " channels, and the limit is %zu; choose some with signals=",
		            channels, limits->logic_channels);
	if (bits <= limits->logic_channels)
		return true;
	keep_most_useful(picks, candidates, count, limits->logic_channels);
	log_notice("showing %" PRIu64 " of the %" PRIu64
	           " bits, as PulseView holds %zu logic channels at "
	           "most. To choose others, import the file with the option Signals (signals=)",
	           count_channels(picks, candidates, false), bits, limits->logic_channels);
	return true;
}

GArray *select_channels(const Candidate *candidates, size_t count, const SelectionRules *rules,
                        GError **error)
{
	g_autoptr(GArray) picks = picks_new();

	for (size_t i = 0; !*rules->patterns && i < count; i++)
		if (candidates[i].width)
			g_array_append_vals(picks, &(Pick){ i, 0, candidates[i].width }, 1);
	if (*rules->patterns && !signal_filter_pick(candidates, count, rules, picks, error))
		return NULL;
	if (rules->most_channels && picks->len) {
		keep_first_channels(picks, rules->most_channels);
		if (!picks->len) {
			fail(error, ERROR_ARGUMENT, "no signal fits into numchannels=%" PRIu64,
			     rules->most_channels);
			return NULL;
		}
	}
	return fit_client(picks, candidates, count, rules->limits, error) ? g_steal_pointer(&picks)
	                                                                  : NULL;
}
