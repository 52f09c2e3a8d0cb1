/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-sigrok.h"

#include "base/name-escape.h"
#include "input/source/charset.h"

/* The items of a comment such as "; Channels (2/8): D0, D1"; NULL if there is none. */
static GStrv read_list(const CsvOutline *outline, const CsvVendor *vendor, const char *title)
{
	for (size_t i = 0; i < outline->first_data_row; i++) {
		const CsvRow *row = csv_table_row(outline->table, i);
		g_autofree char *line = text_to_utf8(row->start, (size_t)(row->end - row->start));
		const char *start = strstr(line, title), *list = start ? strstr(start, ": ") : NULL;

		if (!list)
			continue;

		/* A spreadsheet may have quoted the line, padded it, or changed its separators. */
		GStrv items = g_strsplit_set(list + 1, ",;\t", 0);
		guint count = g_strv_length(items);

		for (; count && (!*items[count - 1] || g_str_equal(items[count - 1], "\r"));
		     count--)
			g_clear_pointer(&items[count - 1], g_free);
		for (char **item = items; *item; item++) {
			g_autofree char *word = g_strstrip(g_strdelimit(*item, "\"", ' '));

			*item = vendor->quirks & VENDOR_ESCAPED_NAMES ? name_unescape(word)
			                                              : g_strdup(word);
		}
		return items;
	}
	return NULL;
}

/* The coarsest of s, ms, us and so on that is not longer than a sample. */
static void describe_time(ColumnHeading *heading, double rate)
{
	if (heading->hint == HINT_INDEX || unit_is_time(&heading->unit)) {
		heading->hint = heading->hint == HINT_INDEX ? HINT_INDEX : HINT_TIME;
		return;
	}
	heading->hint = rate > 0 ? HINT_TIME : HINT_INDEX;
	unit_read("s", 1, &heading->unit);
	for (uint64_t per_second = 1; (double)per_second < rate && heading->unit.scale > -18;
	     per_second *= 1000)
		heading->unit.scale -= 3;
}

static void describe_channel(ColumnHeading *heading, const char *name, const char *unit,
                             bool has_units_row)
{
	bool is_analog =
		unit ? !g_str_equal(unit, "logic") : has_units_row && heading->hint != HINT_LOGIC;
	Unit kept = has_units_row ? heading->unit : NO_UNIT;

	g_free(heading->full_name);
	g_free(heading->name);
	*heading = (ColumnHeading){ .full_name = g_strdup(name),
		                    .name = g_strdup(name),
		                    .unit = kept,
		                    .hint = is_analog ? HINT_ANALOG : HINT_NONE,
		                    .profile = heading->profile };
	if (unit)
		unit_read(unit, strlen(unit), &heading->unit);
}

/*
 * Of a file with one column more than it has channels: whether that is the trigger, and not the
 * time.
 */
static bool ends_with_trigger(const CsvOutline *outline, const ColumnHeading *headings, GStrv kinds)
{
	if (kinds)
		return g_str_equal(kinds[outline->width - 1], "Trigger");
	if (!outline->units && !csv_table_cell(outline->table, outline->names, 0).size)
		return !headings->profile.always_rises;
	/* Channels may be called Time and Trigger too. */
	return headings[outline->width - 1].hint == HINT_TRIGGER &&
	       !(headings->hint != HINT_LOGIC && headings->profile.always_rises &&
	         headings->profile.filled > 2);
}

void csv_sigrok_describe(const CsvOutline *outline, const CsvVendor *vendor, double stated_rate,
                         ColumnHeading *headings)
{
	g_auto(GStrv) names = read_list(outline, vendor, "Channels (");
	g_auto(GStrv) kinds = read_list(outline, vendor, " Columns:");
	size_t count = names ? g_strv_length(names) : 0;

	if (!count || count > outline->width || count + 2 < outline->width)
		return;
	if (kinds && g_strv_length(kinds) != outline->width)
		g_clear_pointer(&kinds, g_strfreev);

	size_t extra = outline->width - count;
	bool has_trigger =
		extra == 2 || (extra == 1 && ends_with_trigger(outline, headings, kinds));
	bool has_time = extra - has_trigger;

	if (has_trigger)
		headings[outline->width - 1].hint = HINT_TRIGGER;
	if (has_time)
		describe_time(headings, stated_rate);
	for (size_t i = has_time; i < has_time + count; i++)
		describe_channel(&headings[i], names[i - has_time], kinds ? kinds[i] : NULL,
		                 outline->units && !(vendor->quirks & VENDOR_ESCAPED_NAMES));
}
