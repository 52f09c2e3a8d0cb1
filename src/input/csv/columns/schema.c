/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/columns/schema.h"

#include <math.h>

#include "base/si.h"

void schema_free(Schema *schema)
{
	if (!schema)
		return;
	for (size_t i = 0; i < schema->width; i++)
		heading_clear(&schema->columns[i].heading);
	g_clear_pointer(&schema->picks, g_array_unref);
	table_free(schema->outline.table);
	g_free(schema->columns);
	g_free(schema->axis.clocks);
	g_free(schema);
}

const char *column_name(const Column *column)
{
	const Heading *heading = &column->heading;
	bool has_unused_range = column->kind != COLUMN_BUS && (heading->width || heading->radix);

	return column->kind == COLUMN_LOGIC || has_unused_range ? heading->full_name
	                                                        : heading->name;
}

ColumnTitle column_title(const Column *column)
{
	const char *name = column_name(column);
	ColumnTitle title;

	g_snprintf(title.text, sizeof(title.text), "column %zu%s%s", column->index + 1,
	           name ? " " : "", name ? excerpt_of(name).text : "");
	return title;
}

static char *describe(const Schema *schema, const Column *column)
{
	const Heading *heading = &column->heading;
	const CsvClock *clock =
		column->kind == COLUMN_TIME ? &schema->axis.clocks[column->position] : NULL;

	if (clock && clock->kind == CLOCK_OF_NUMBERS)
		return g_strdup_printf(
			"time, in units of %s",
			si(clock->unit.multiple * pow(10, clock->unit.scale), "s").text);
	if (clock)
		return g_strdup(clock->kind == CLOCK_OF_DAY ? "time of day" : "sample index");
	if (column->kind == COLUMN_BUS)
		return g_strdup_printf("bus of %u bits in base %u", heading->width, heading->radix);
	if (column->kind == COLUMN_ANALOG)
		return g_strdup_printf("analog, scaled by 1e%d", heading->unit.scale);
	if (column->kind == COLUMN_LOGIC || column->kind == COLUMN_MARK)
		return g_strdup(column->kind == COLUMN_LOGIC ? "logic" : "trigger mark");
	return g_strdup(column->kind == COLUMN_DATE ? "date" : "ignored");
}

void schema_log(const Schema *schema)
{
	double rate = schema->axis.stated_rate;

	log_info("CSV layout: %s vendor, separator %s, decimal mark '%c', data from line %" PRIu64
	         ", stated rate %s",
	         schema->vendor_name, excerpt_of(schema->dialect.separator).text,
	         schema->dialect.numbers.decimal_mark, schema->outline.data->line,
	         rate > 0 ? si(rate, "Hz").text : "none");
	for (size_t i = 0; i < schema->width; i++) {
		g_autofree char *description = describe(schema, &schema->columns[i]);

		log_info("CSV %s: %s", column_title(&schema->columns[i]).text, description);
	}
}
