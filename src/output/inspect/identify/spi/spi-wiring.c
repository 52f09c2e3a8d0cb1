/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/spi/spi-wiring.h"

#include "output/inspect/identify/clocking.h"
#include "output/inspect/identify/finding.h"

/* With a select line as evidence fewer edges will do, and a flash may have four data lines. */
enum { LEAST_EDGES = 6, LEAST_SELECTED_EDGES = 3, MOST_LINES = 2, MOST_SELECTED_LINES = 4 };

typedef struct {
	const Line *line;
	Clocking clocking;
	bool is_firm; /* enough to make the bus; otherwise only to join it */
} DataLine;

/* A demodulator's output falls within a burst of its carrier, but only rises after it. */
static bool is_firm(const Clocking *clocking, bool has_select)
{
	size_t rarer = MIN(clocking->rising, clocking->clocked - clocking->rising);

	if (has_select)
		return clocking->clocked >= LEAST_SELECTED_EDGES;
	return clocking->clocked >= LEAST_EDGES && rarer >= (clocking->clocked + 4) / 5;
}

/* Positive for the master's output, negative for the slave's. */
static int mosi_hint(const Line *line)
{
	return line ? (name_suggests(line->name, "mosi") || name_suggests(line->name, "copi")) -
	                       (name_suggests(line->name, "miso") ||
	                        name_suggests(line->name, "cipo"))
	            : 0;
}

/* In a simulation, many inner signals follow the clock too. Names can tell which are the wires. */
static void keep_named_lines(GArray *found)
{
	int first_hint = 0;

	for (guint i = 0; i < found->len;) {
		int hint = mosi_hint(g_array_index(found, DataLine, i).line);

		if (!hint || hint == first_hint || i == SPI_DIRECTIONS)
			g_array_remove_index(found, i);
		else if (!i++)
			first_hint = hint;
	}
}

static size_t count_firm(const GArray *found)
{
	size_t firm = 0;

	for (guint i = 0; i < found->len; i++)
		firm += g_array_index(found, DataLine, i).is_firm;
	return firm;
}

static int compare_lines(const void *first, const void *second)
{
	const Clocking *one = &((const DataLine *)first)->clocking,
		       *other = &((const DataLine *)second)->clocking;

	return (int)(other->clocked + other->prompt) - (int)(one->clocked + one->prompt);
}

/* The busiest comes first. `companions` counts all lines that change only during the bursts. */
static GArray *find_data_lines(const Line *clock, const SpiFraming *framing,
                               const GPtrArray *others, size_t *companions)
{
	GArray *found = g_array_new(FALSE, FALSE, sizeof(DataLine));

	for (guint i = 0; i < others->len; i++) {
		DataLine data = { .line = g_ptr_array_index(others, i) };

		data.clocking =
			clocking_of(data.line, clock, framing->select, framing->is_active_high);
		data.is_firm = is_firm(&data.clocking, framing->select);
		*companions += data.clocking.clocked > 4 * data.clocking.stray;
		if (data.is_firm ? clocking_is_synchronous(&data.clocking, clock)
		                 : data.clocking.prompt >= MAX(1, data.clocking.clocked) &&
		                           data.clocking.stray <= data.clocking.prompt)
			g_array_append_val(found, data);
	}
	g_array_sort(found, compare_lines);
	return found;
}

/*
 * Data that changes as the clock rises is read as it falls. A slave's answer can be so late that it
 * seems to belong to the next edge, so where the lines disagree, the usual modes 0 and 3 win.
 */
static bool reads_on_falling_edge(const DataLine *lines, size_t count)
{
	bool all_agree = true, one_is_prompt = false;

	for (size_t i = 0; i < count && 8 * lines[i].clocking.clocked >= lines[0].clocking.clocked;
	     i++) {
		const Clocking *edges = &lines[i].clocking;
		size_t prompt = edges->at[1] + edges->early[1], few = edges->clocked / 7;

		/* Changes on both sides of the rising edge rule that edge out. */
		if (edges->at[1] > few && edges->early[1] > few)
			return true;
		all_agree &= edges->clocked - prompt - edges->late[1] <= few;
		one_is_prompt |= 2 * prompt >= edges->clocked && prompt;
	}
	return all_agree && one_is_prompt;
}

/* Without names to go by, the master is the one that speaks first. */
static void assign_directions(SpiWiring *wiring, const DataLine *one, const DataLine *other)
{
	const Line *other_line = other ? other->line : NULL;
	int hint = mosi_hint(one->line) - mosi_hint(other_line);
	bool is_mosi = hint ? hint > 0
	                    : !other || !other->clocking.clocked ||
	                               one->clocking.first <= other->clocking.first;

	wiring->data[SPI_MOSI] = is_mosi ? one->line : other_line;
	wiring->data[SPI_MISO] = is_mosi ? other_line : one->line;
	wiring->is_direction_guessed = !hint;
}

/*
 * Where all traffic repeats, a slow line meets any other in the same phase each time. So a bus that
 * is unusual anyway has to show about one change of its data for each word.
 */
static bool has_enough_data(const DataLine *busiest, const Line *clock, const SpiFraming *framing)
{
	return (clock->beat.is_regular && framing->word_bits == 8) ||
	       busiest->line->meter->edges >= clock->meter->edges / 2 / framing->word_bits;
}

bool spi_find_wiring(const Line *clock, const SpiFraming *framing, const GPtrArray *others,
                     SpiWiring *wiring)
{
	size_t companions = 0;
	g_autoptr(GArray) found = find_data_lines(clock, framing, others, &companions);
	if (framing->select ? count_firm(found) > MOST_SELECTED_LINES
	                    : MAX(found->len, companions) > MOST_LINES)
		keep_named_lines(found);

	const DataLine *lines = (const void *)found->data;
	size_t firm = count_firm(found), taken = MIN(found->len, SPI_DIRECTIONS);

	if (!firm || !has_enough_data(&lines[0], clock, framing))
		return false;
	*wiring = (SpiWiring){ .reads_on_falling_edge = reads_on_falling_edge(lines, taken),
		               .data_lines = firm };
	assign_directions(wiring, &lines[0], taken > 1 ? &lines[1] : NULL);
	return true;
}
