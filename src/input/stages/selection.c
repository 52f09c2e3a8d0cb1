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
	const Signal *signals = data;
	const Signal *a = &signals[(*(Pick *const *)left)->signal];
	const Signal *b = &signals[(*(Pick *const *)right)->signal];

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
static void keep_most_useful(GArray *picks, const Signal *signals, size_t count, uint64_t room)
{
	g_autoptr(GPtrArray) ranked = g_ptr_array_new();
	g_autofree size_t *first_alias = g_new0(size_t, count);
	Pick *too_wide = NULL;
	bool has_variables = false;

	for (guint i = 0; i < picks->len; i++)
		if (!signals[pick_at(picks, i)->signal].is_analog)
			g_ptr_array_add(ranked, pick_at(picks, i));
	g_ptr_array_sort_with_data(ranked, compare_usefulness, (void *)signals);
	for (guint i = 0; i < ranked->len; i++) {
		Pick *pick = ranked->pdata[i];
		const Signal *signal = &signals[pick->signal];
		size_t *first = &first_alias[signal->source];

		*first = *first ? *first : 1 + pick->signal;
		has_variables |= !signal->is_constant;

		bool is_useful =
			*first == 1 + pick->signal && !(signal->is_constant && has_variables);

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

static uint64_t count_channels(GArray *picks, const Signal *signals, bool analog)
{
	uint64_t channels = 0;

	for (guint i = 0; i < picks->len; i++)
		if (signals[pick_at(picks, i)->signal].is_analog == analog)
			channels += pick_at(picks, i)->width;
	return channels;
}

static bool fit_client(GArray *picks, const Signal *signals, size_t count,
                       const ClientLimits *limits, GError **error)
{
	uint64_t bits = count_channels(picks, signals, false);
	uint64_t channels = bits + count_channels(picks, signals, true);

	if (!limits->keeps_samples && channels > limits->logic_channels)
		return fail(error, ERROR_DATA,
		            "the file has %" PRIu64
		            " channels, and the limit is %zu; choose some with signals=",
		            channels, limits->logic_channels);
	if (bits <= limits->logic_channels)
		return true;
	keep_most_useful(picks, signals, count, limits->logic_channels);
	log_notice("showing %" PRIu64 " of the %" PRIu64
	           " bits, as PulseView holds %zu logic channels at "
	           "most. To choose others, import the file with the option Signals (signals=)",
	           count_channels(picks, signals, false), bits, limits->logic_channels);
	return true;
}

GArray *select_channels(const SignalList *list, const char *patterns, const ClientLimits *limits,
                        GError **error)
{
	g_autoptr(GArray) picks = picks_new();

	for (size_t i = 0; !*patterns && i < list->count; i++)
		if (list->signals[i].width)
			g_array_append_vals(picks, &(Pick){ i, 0, list->signals[i].width }, 1);
	if (*patterns && !signal_filter_pick(list, patterns, picks, error))
		return NULL;
	if (list->most_channels && picks->len) {
		keep_first_channels(picks, list->most_channels);
		if (!picks->len) {
			fail(error, ERROR_ARGUMENT, "no signal fits into numchannels=%" PRIu64,
			     list->most_channels);
			return NULL;
		}
	}
	return fit_client(picks, list->signals, list->count, limits, error)
	               ? g_steal_pointer(&picks)
	               : NULL;
}
