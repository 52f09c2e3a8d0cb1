/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-layout.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/log.h"
#include "base/si.h"

static void column_clear(void *data)
{
	CsvColumn *column = data;

	g_free(column->name);
	g_free(column->label);
}

CsvLayout *csv_layout_new(void)
{
	CsvLayout *layout = g_new0(CsvLayout, 1);

	layout->columns = g_array_new(FALSE, TRUE, sizeof(CsvColumn));
	g_array_set_clear_func(layout->columns, column_clear);
	return layout;
}

void csv_layout_free(CsvLayout *layout)
{
	if (!layout)
		return;
	g_array_unref(layout->columns);
	g_clear_pointer(&layout->picks, g_array_unref);
	g_free(layout);
}

bool csv_layout_is_analog(const CsvLayout *layout)
{
	for (guint i = 0; i < layout->columns->len; i++)
		if (csv_layout_column(layout, i)->kind == COLUMN_THRESHOLD)
			return true;
	return layout->shape.analog_channels;
}

static char *describe(const CsvLayout *layout, const CsvColumn *column)
{
	const CsvClock *clock = &layout->clock;

	switch (column->kind) {
	case COLUMN_TIME:
		if (clock->is_index || clock->has_stamps)
			return g_strdup(clock->is_index ? "sample index" : "time of day");
		return g_strdup_printf(
			"time, in units of %s",
			si(decimal_to_double(&(Decimal){ .digits = clock->unit.multiple },
		                             clock->unit.scale),
		           "s")
				.text);
	case COLUMN_LOGIC:
		return g_strdup("logic");
	case COLUMN_BUS:
		return g_strdup_printf("bus of %u bits in base %u", column->width, column->radix);
	case COLUMN_ANALOG:
		return g_strdup_printf("analog, scaled by 1e%d", column->unit.scale);
	case COLUMN_THRESHOLD:
		return g_strdup_printf("logic, low below %s and high above %s",
		                       si(column->falls_below, "V").text,
		                       si(column->rises_above, "V").text);
	case COLUMN_TRIGGER:
		return g_strdup("trigger mark");
	default:
		return g_strdup("ignored");
	}
}

void csv_layout_log(const CsvLayout *layout)
{
	log_info("CSV layout: %s vendor, separator %s, decimal mark '%c', data from line %" PRIu64
	         ", stated rate %s",
	         layout->vendor->name, excerpt_of(layout->dialect.separator).text,
	         layout->dialect.numbers.decimal_mark, layout->data_line,
	         layout->stated_rate > 0 ? si(layout->stated_rate, "Hz").text : "none");
	for (guint i = 0; i < layout->columns->len; i++) {
		const CsvColumn *column = csv_layout_column(layout, i);
		g_autofree char *description = describe(layout, column);

		log_info("CSV column %u %s: %s", i + 1,
		         excerpt_of(column->name ? column->name : "").text, description);
	}
}
