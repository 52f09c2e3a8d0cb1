/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/spi/spi-framing.h"

#include "output/inspect/identify/spi/clock-groups.h"

/* A memory card is clocked while deselected, and another chip's line may be missing. */
#define LEAST_COVERAGE 0.5
/* An interrupt or a reset line is high nearly all the time, so this level needs more proof. */
#define LEAST_COVERAGE_WHEN_HIGH 0.97
#define LEAST_COVERAGE_WHEN_OPEN 0.75

typedef struct {
	SpiFraming framing;
	ClockGroups groups;
	bool is_proof; /* of whole words, by itself */
} Select;

static void select_clear(void *select)
{
	clock_groups_clear(&((Select *)select)->groups);
}

static double coverage(const Select *select)
{
	return (double)select->groups.grouped_edges / (double)MAX(1, select->groups.all_edges);
}

static void consider(GArray *selects, const Line *clock, const Line *line, bool is_active_high)
{
	Select select = { .groups = clock_groups_by_select(clock, line, is_active_high) };
	const ClockGroups *groups = &select.groups;
	unsigned word_bits =
		clock_groups_word_bits(groups, is_active_high || !clock->beat.is_regular ? 0 : 2);

	select.is_proof =
		word_bits && (groups->sizes->len > 1 ||
	                      (groups->tight && (!is_active_high || groups->spans->len > 1)));
	/* A selection that the capture cuts off shows nothing about the words. */
	bool is_open = !groups->sizes->len && groups->tight &&
	               coverage(&select) >= LEAST_COVERAGE_WHEN_OPEN;
	select.framing =
		(SpiFraming){ line, is_active_high, word_bits, clock_groups_rest_high(groups), 0 };
	/* A line of another bus may rest during each transfer, but it changes a lot in between. */
	if (groups->grouped_edges && groups->idle <= groups->spans->len + 2 &&
	    (select.is_proof || is_open) &&
	    (!is_active_high || (select.is_proof && coverage(&select) >= LEAST_COVERAGE_WHEN_HIGH)))
		g_array_append_val(selects, select);
	else
		select_clear(&select);
}

/* The true select line takes in the most pulses, divides them best, and is mostly active low. */
static int compare_selects(const void *first, const void *second)
{
	const Select *one = first, *other = second;
	int more_covered = (int)(16 * coverage(other) + 0.5) - (int)(16 * coverage(one) + 0.5);

	if (one->is_proof != other->is_proof &&
	    MIN(coverage(one), coverage(other)) >= LEAST_COVERAGE)
		return other->is_proof - one->is_proof;
	if (more_covered)
		return more_covered;
	if (one->groups.spans->len != other->groups.spans->len)
		return (int)other->groups.spans->len - (int)one->groups.spans->len;
	return one->framing.is_active_high - other->framing.is_active_high;
}

/* Leaves the selects that never choose their chips together. */
static void drop_overlapping(GArray *selects)
{
	for (guint kept = 0; kept < selects->len; kept++)
		for (guint i = selects->len - 1; i > kept; i--) {
			const Select *one = &g_array_index(selects, Select, kept),
				     *other = &g_array_index(selects, Select, i);

			if (one->framing.select == other->framing.select ||
			    clock_groups_overlap(&one->groups, &other->groups))
				g_array_remove_index(selects, i);
		}
}

static GArray *find_selects(const Line *clock, const GPtrArray *others)
{
	GArray *selects = g_array_new(FALSE, FALSE, sizeof(Select));
	double covered = 0;

	g_array_set_clear_func(selects, select_clear);
	for (guint i = 0; i < others->len; i++) {
		const Line *line = g_ptr_array_index(others, i);

		if (!changes_in_pauses(line, clock))
			continue;
		consider(selects, clock, line, false);
		consider(selects, clock, line, true);
	}
	g_array_sort(selects, compare_selects);
	drop_overlapping(selects);
	for (guint i = 0; i < selects->len; i++)
		covered += coverage(&g_array_index(selects, Select, i));
	return g_array_set_size(selects, covered >= LEAST_COVERAGE ? selects->len : 0);
}

/*
 * Eleven pulses are a frame of PS/2, and longer odd words are those of other buses. Nine may be a
 * byte of I2C, but that clock rests low between bytes and high between messages.
 */
static bool is_likely_odd_word(unsigned word_bits, const ClockGroups *groups)
{
	return (word_bits == 9 || word_bits == 10 || word_bits == 12) &&
	       MIN(groups->rests[0], groups->rests[1]) <= groups->sizes->len / 64;
}

/* Software that makes the clock itself may pause anywhere, but pauses longer between words. */
static SpiFraming framing_by_pauses(const Line *clock)
{
	static const double pause_periods[] = { 1.25, 2.5, 10 };
	bool is_regular = clock->beat.is_regular;
	SpiFraming framing = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(pause_periods) && framing.word_bits != 8; i++) {
		g_auto(ClockGroups) groups = clock_groups_by_pauses(
			clock, pause_periods[i] * clock->beat.slowest + (double)clock->grain);
		unsigned word_bits = groups.sizes->len >= (is_regular ? 2 : 4)
		                             ? clock_groups_word_bits(&groups, is_regular ? 4 : 0)
		                             : 0;

		if (!word_bits || clock_groups_share_in_step(&groups, clock, word_bits) < 0.75)
			continue;
		/* In I2C the ninth pulse may stand alone, or eight bytes may come together. */
		if (groups.idle > 2 + groups.sizes->len / 8 ||
		    (word_bits == 8 && clock_groups_fit(&groups, 9) > 0.9))
			continue;
		if (word_bits == 8 ||
		    (!framing.word_bits && is_likely_odd_word(word_bits, &groups)))
			framing = (SpiFraming){ .word_bits = word_bits,
				                .clock_rests_high = clock_groups_rest_high(&groups),
				                .word_start = groups.first_whole };
	}
	return framing;
}

GArray *spi_framings(const Line *clock, const GPtrArray *others)
{
	GArray *framings = g_array_new(FALSE, FALSE, sizeof(SpiFraming));
	g_autoptr(GArray) selects = find_selects(clock, others);
	SpiFraming by_pauses = framing_by_pauses(clock);

	for (guint i = 0; i < selects->len; i++) {
		const Select *select = &g_array_index(selects, Select, i);
		SpiFraming framing = select->is_proof ? select->framing : by_pauses;

		framing.select = select->framing.select;
		if (framing.word_bits)
			g_array_append_val(framings, framing);
	}
	if (!framings->len && by_pauses.word_bits)
		g_array_append_val(framings, by_pauses);
	return framings;
}
