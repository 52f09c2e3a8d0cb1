/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-channels.h"

#include <inttypes.h>

#include "base/error.h"

static uint32_t channel_count(const CsvColumn *column)
{
	if (column->kind == COLUMN_BUS)
		return column->width;
	return column->kind == COLUMN_LOGIC || column->kind == COLUMN_ANALOG ||
	       column->kind == COLUMN_THRESHOLD;
}

/* A column without a name is numbered among the channels of its type, as in sigrok. */
typedef struct {
	const CsvLayout *layout;
	size_t *numbers;
} Naming;

static void append_path(const void *data, size_t index, GString *path)
{
	const Naming *naming = data;
	const char *name = csv_layout_column(naming->layout, index)->name;

	if (name)
		g_string_append(path, name);
	else
		g_string_append_printf(path, "%zu", naming->numbers[index]);
}

static char *channel_name(const Naming *naming, size_t index, size_t bit)
{
	const CsvColumn *column = csv_layout_column(naming->layout, index);

	if (!column->name)
		return g_strdup_printf("%zu", naming->numbers[index] + bit);
	if (column->kind == COLUMN_BUS && column->numbering.step)
		return g_strdup_printf("%s[%" PRId64 "]", column->name,
		                       bit_index(column->numbering, bit));
	return g_strdup(column->name);
}

/* SignalTap lists a bus, and then each of its bits again. */
static void drop_repeated_buses(const Naming *naming)
{
	const CsvLayout *layout = naming->layout;
	g_autoptr(GHashTable) wires = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < layout->columns->len; i++)
		if (csv_layout_column(layout, i)->kind == COLUMN_LOGIC &&
		    csv_layout_column(layout, i)->name)
			g_hash_table_add(wires, csv_layout_column(layout, i)->name);
	for (guint i = 0; i < layout->columns->len && !layout->is_given; i++) {
		CsvColumn *column = csv_layout_column(layout, i);
		bool is_repeated = column->kind == COLUMN_BUS && column->name;

		for (size_t bit = 0; is_repeated && bit < column->width; bit++) {
			g_autofree char *name = channel_name(naming, i, bit);

			is_repeated = g_hash_table_contains(wires, name);
		}
		if (is_repeated)
			column->kind = COLUMN_IGNORED;
	}
}

static void add_pick(const Naming *naming, size_t pick_index, ChannelPlan *plan)
{
	const Pick *pick = &g_array_index(naming->layout->picks, Pick, pick_index);
	CsvColumn *column = csv_layout_column(naming->layout, pick->signal);
	bool is_analog = column->kind == COLUMN_ANALOG;

	if (!column->pick_count++) {
		column->first_pick = pick_index;
		column->position =
			is_analog ? plan->shape.analog_channels : plan->shape.logic_channels;
	}
	for (size_t bit = pick->first_bit; bit < pick->first_bit + pick->width; bit++) {
		g_autofree char *name = channel_name(naming, pick->signal, bit);

		if (is_analog)
			channel_plan_add_analog(plan, name, column->unit.meaning);
		else
			channel_plan_add_logic(plan, name);
	}
	if (column->kind == COLUMN_BUS && column->name && pick->width > 1 &&
	    column->pick_count == 1)
		channel_plan_add_group(plan, column->name, pick->width);
}

static void settle_columns(CsvLayout *layout, ChannelPlan *plan)
{
	for (guint i = 0; i < layout->columns->len; i++) {
		CsvColumn *column = csv_layout_column(layout, i);

		if (channel_count(column) && !column->pick_count)
			column->kind = column->marks_trigger ? COLUMN_TRIGGER : COLUMN_IGNORED;
		if (column->kind == COLUMN_ANALOG)
			column->position = shape_analog_offset(&plan->shape, column->position);
		plan->shape.has_marks |= column->marks_trigger;
	}
	layout->shape = plan->shape;
}

bool csv_channels_assign(CsvLayout *layout, const CsvOptions *options, Pipeline *pipeline,
                         ChannelPlan *plan, GError **error)
{
	size_t count = layout->columns->len, next_numbers[2] = { 0 };
	g_autofree Signal *candidates = g_new(Signal, count);
	g_autofree size_t *numbers = g_new0(size_t, count);
	Naming naming = { layout, numbers };
	SignalList list = { candidates, count, 0, append_path, &naming };

	drop_repeated_buses(&naming);
	for (size_t i = 0; i < count; i++) {
		const CsvColumn *column = csv_layout_column(layout, i);

		candidates[i] = (Signal){ .width = channel_count(column),
			                  .numbering = column->numbering,
			                  .source = (uint32_t)i,
			                  .is_analog = column->kind == COLUMN_ANALOG };

		size_t *next = &next_numbers[candidates[i].is_analog && !options->thresholds_all];

		numbers[i] = *next;
		*next += candidates[i].width;
	}
	if (!next_numbers[0] && !next_numbers[1])
		return fail(error, ERROR_DATA,
		            "the file holds no samples: none of its columns has levels or numbers "
		            "to show");
	layout->picks = pipeline_choose_signals(pipeline, &list, error);
	if (!layout->picks)
		return false;
	for (guint i = 0; i < layout->picks->len; i++)
		add_pick(&naming, i, plan);
	settle_columns(layout, plan);
	return true;
}
