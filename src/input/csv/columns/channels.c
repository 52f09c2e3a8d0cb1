/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/columns/schema.h"

static uint32_t count_channels(const Column *column)
{
	return column->kind == COLUMN_BUS
	               ? column->heading.width
	               : column->kind == COLUMN_LOGIC || column->kind == COLUMN_ANALOG;
}

static void append_path(const void *data, size_t index, GString *path)
{
	const Column *column = (const Column *)data + index;

	if (column_name(column))
		g_string_append(path, column_name(column));
	else
		g_string_append_printf(path, "%zu", column->first_number);
}

static char *channel_name(const Column *column, size_t bit)
{
	if (!column_name(column))
		return g_strdup_printf("%zu", column->first_number + bit);
	if (column->kind == COLUMN_BUS && column->heading.numbering.step)
		return g_strdup_printf("%s[%" PRId64 "]", column_name(column),
		                       bit_index(column->heading.numbering, bit));
	return g_strdup(column_name(column));
}

/* Some tools list a bus, and then each of its bits again. */
static void drop_repeated_buses(Schema *schema)
{
	g_autoptr(GHashTable) wires = g_hash_table_new(g_str_hash, g_str_equal);

	for (Column *column = schema->columns; column < schema->end; column++)
		if (column->kind == COLUMN_LOGIC && column->heading.full_name)
			g_hash_table_add(wires, column->heading.full_name);
	for (Column *column = schema->columns; column < schema->end && !schema->options->formats;
	     column++) {
		bool is_repeated = column->kind == COLUMN_BUS && column_name(column);

		for (size_t bit = 0; is_repeated && bit < column->heading.width; bit++) {
			g_autofree char *name = channel_name(column, bit);

			is_repeated = g_hash_table_contains(wires, name);
		}
		column->kind = is_repeated ? COLUMN_IGNORED : column->kind;
	}
}

static void add_pick(Column *column, const Pick *pick, ChannelPlan *plan)
{
	bool is_analog = column->kind == COLUMN_ANALOG;

	if (!column->pick_count++) {
		column->picks = pick;
		column->position =
			is_analog ? plan->shape.analog_channels : plan->shape.logic_channels;
	}
	for (size_t bit = pick->first_bit; bit < pick->first_bit + pick->width; bit++) {
		g_autofree char *name = channel_name(column, bit);

		if (is_analog)
			channel_plan_add_analog(plan, name, column->heading.unit.meaning);
		else
			channel_plan_add_logic(plan, name);
	}
	if (column_name(column) && pick->width > 1 && column->pick_count == 1)
		channel_plan_add_group(plan, column_name(column), pick->width);
}

static ChannelPlan *plan_channels(Schema *schema)
{
	ChannelPlan *plan = channel_plan_new();
	const Pick *pick = (const void *)schema->picks->data, *end = pick + schema->picks->len;
	/*
	 * A time column belongs to the channels on its right, except in rows such as
	 * "a,time,b,time".
	 */
	bool places_left =
		schema->columns->kind >= COLUMN_LOGIC && schema->end[-1].kind == COLUMN_TIME;

	for (size_t i = 0; i < schema->width; i++) {
		Column *column = &schema->columns[i];
		size_t clock = column->position + places_left;

		if (column->kind == COLUMN_TIME && clock && clock < schema->axis.clock_count)
			schema->axis.clocks[clock].channels_left = plan->shape;
		for (; pick < end && pick->signal == i; pick++)
			add_pick(column, pick, plan);
		if (count_channels(column) && !column->pick_count)
			column->kind = column == schema->trigger ? COLUMN_MARK : COLUMN_IGNORED;
	}
	plan->shape.has_marks = schema->trigger;
	for (Column *column = schema->columns; column < schema->end; column++) {
		if (column->kind == COLUMN_ANALOG)
			column->position = shape_analog_offset(&plan->shape, column->position);
		/*
		 * While a row is read, the trigger's level is kept in the word that will count the
		 * marks.
		 */
		if (column->kind == COLUMN_MARK)
			column->position = 64 * (shape_state_words(&plan->shape) - 1);
	}
	if (!schema->is_our_export)
		channel_plan_make_names_unique(plan);
	schema->axis.shape = plan->shape;
	return plan;
}

bool columns_declare_channels(Schema *schema, Pipeline *pipeline, GError **error)
{
	size_t next_numbers[2] = { 0 };
	g_autofree Signal *signals = g_new(Signal, schema->width);
	SignalList list = { signals, schema->width, 0, append_path, schema->columns };
	bool are_all_logic = pipeline_options(pipeline)->thresholds_all;

	drop_repeated_buses(schema);
	for (size_t i = 0; i < schema->width; i++) {
		Column *column = &schema->columns[i];
		bool is_analog = column->kind == COLUMN_ANALOG;

		signals[i] = (Signal){ count_channels(column), .source = (uint32_t)i,
			               .is_analog = is_analog };
		if (column->kind == COLUMN_BUS)
			signals[i].numbering = column->heading.numbering;
		/* As in sigrok, logic and analog channels are numbered apart. */
		column->first_number = next_numbers[is_analog && !are_all_logic];
		next_numbers[is_analog && !are_all_logic] += signals[i].width;
	}
	if (!next_numbers[0] && !next_numbers[1])
		return fail(error, ERROR_DATA,
		            "the file holds no samples: none of its columns has levels or numbers "
		            "to show");
	schema->picks = pipeline_choose_signals(pipeline, &list, error);
	if (!schema->picks)
		return false;

	ChannelPlan *plan = plan_channels(schema);

	schema->axis.omits_channels = schema->options->formats ||
	                              plan->shape.logic_channels + plan->shape.analog_channels <
	                                      next_numbers[0] + next_numbers[1];
	return pipeline_declare(pipeline, plan, error);
}
