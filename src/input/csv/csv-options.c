/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-options.h"

#include <inttypes.h>

#include "base/error.h"
#include "input/numbers/units.h"

#define AUTO "auto"

enum { DEFAULT_ANALOG_DIGITS = 3 };

const OptionSpec csv_option_specs[] = {
	{ "column_formats", "Column formats",
	  "What the columns hold, as a list such as t,8l,*a: a count (* for the rest), then - to "
	  "ignore, t for time, l for logic, a for analog, or b, o, d, x and a number of bits for a "
	  "bus; empty to work it out",
	  OPTION_TEXT, "", NULL },
	{ "single_column", "Read only column (0: all)",
	  "Read only this column, as a bus of logic_channels bits; the first is 1", OPTION_COUNT,
	  "0", NULL },
	{ "first_column", "First logic column (0: automatic)",
	  "Read the columns from this one on as logic; the first is 1", OPTION_COUNT, "0", NULL },
	{ "logic_channels", "Logic channels (0: automatic)",
	  "How many logic columns to read, or the bits of single_column", OPTION_COUNT, "0", NULL },
	{ "single_format", "Base of the single column", "The number base of single_column",
	  OPTION_TEXT, "bin", (const char *const[]){ "bin", "hex", "oct", NULL } },
	{ "start_line", "Start at line", "Ignore the lines before this one", OPTION_COUNT, "1",
	  NULL },
	{ "header", "First row holds names", "Whether a row of names comes before the data",
	  OPTION_TEXT, AUTO, (const char *const[]){ AUTO, "true", "false", NULL } },
	{ "samplerate", "Sample rate",
	  "The rate of evenly spaced rows, or the rate at which to sample others, such as 24M; "
	  "empty or 0 to take it from the file",
	  OPTION_TEXT, "", NULL },
	{ "column_separator", "Column separator",
	  "The text between columns, or auto, tab, space or colon", OPTION_TEXT, AUTO, NULL },
	{ "comment_leader", "Comments start with",
	  "The text that starts a comment; auto for ; and #, empty for none", OPTION_TEXT, AUTO,
	  NULL },
	{ "decimal_mark", "Decimal mark", "Whether one and a half is 1.5 or 1,5", OPTION_TEXT, AUTO,
	  (const char *const[]){ AUTO, "point", "comma", NULL } },
	{ "time_unit", "Unit of the time column",
	  "The unit of the time column, such as ms; empty to take it from the file", OPTION_TEXT,
	  "", NULL },
	{ "date_order", "Order in dates", "Whether 01/02/2024 has the day or the month first",
	  OPTION_TEXT, AUTO, (const char *const[]){ AUTO, "dmy", "mdy", NULL } },
	{ 0 },
};

static bool read_format(const char *item, bool is_last, ColumnFormat *format)
{
	char *at = (char *)item;
	guint64 size;

	format->count = 1;
	if (*at == '*' && is_last) {
		format->count = 0;
		at++;
	} else if (g_ascii_isdigit(*at) && !(format->count = g_ascii_strtoull(at, &at, 10))) {
		return false;
	}
	format->kind = (char)(*at == '/' ? '-' : *at);
	if (!*at || !strchr("-lboxdat", format->kind) || format->count > G_MAXUINT32)
		return false;
	format->radix = *at == 'b' ? 2 : *at == 'o' ? 8 : *at == 'd' ? 10 : *at == 'x' ? 16 : 0;
	size = *at == 'x' ? 4 : *at == 'o' ? 3 : *at == 'a' ? DEFAULT_ANALOG_DIGITS : 1;
	if (at[1] && !g_ascii_string_to_unsigned(at + 1, 10, format->kind != 'a', CSV_MAX_BUS_WIDTH,
	                                         &size, NULL))
		return false;
	format->size = format->kind == 'l' ? 1 : (unsigned)size;
	return true;
}

static bool read_formats(const char *text, CsvOptions *read, GError **error)
{
	g_auto(GStrv) items = g_strsplit(text, ",", 0);
	uint64_t passed = 0;

	read->formats = g_array_new(FALSE, FALSE, sizeof(ColumnFormat));
	for (char **item = items; *item; item++) {
		ColumnFormat format;

		if (!read_format(g_strstrip(*item), !item[1], &format))
			return fail(error, ERROR_ARGUMENT,
			            "column_formats: %s is not a count, one of - t l a b o d x, "
			            "and a size of up to %d",
			            excerpt_of(*item).text, CSV_MAX_BUS_WIDTH);
		g_array_append_val(read->formats, format);
		passed += format.count;
		read->needed_columns = format.kind == '-' ? read->needed_columns : passed;
	}
	return true;
}

/* The older options say what column_formats can say too. */
static bool read_columns(const Options *options, CsvOptions *read, GError **error)
{
	int64_t single = options_count(options, "single_column");
	int64_t channels = options_count(options, "logic_channels");
	int64_t first = single > 0 ? single : options_count(options, "first_column");
	const char *base = options_text(options, "single_format");
	g_autoptr(GString) text = g_string_new(options_text(options, "column_formats"));

	if (text->len || (first <= 0 && channels <= 0))
		return !text->len || read_formats(text->str, read, error);
	if (single > 0 && channels <= 0)
		return fail(error, ERROR_ARGUMENT,
		            "single_column needs logic_channels, its number of bits");
	if (first > 1)
		g_string_printf(text, "%" PRId64 "-,", first - 1);
	if (single > 0)
		g_string_append_printf(text, "%c%" PRId64, *base == 'h' ? 'x' : *base, channels);
	else if (channels > 0)
		g_string_append_printf(text, "%" PRId64 "l", channels);
	else
		g_string_append(text, "*l");
	return read_formats(text->str, read, error);
}

static bool read_marks(const Options *options, CsvOptions *read, GError **error)
{
	static const char *const names[][2] = {
		{ "tab", "\t" }, { "\\t", "\t" }, { "space", " " }, { "colon", ":" }, { AUTO, NULL }
	};
	const char *separator = options_text(options, "column_separator");
	const char *leader = options_text(options, "comment_leader");

	if (!*separator || strpbrk(separator, "\r\n") || strpbrk(leader, "\r\n"))
		return fail(error, ERROR_ARGUMENT,
		            "column_separator cannot be empty, and neither it nor comment_leader "
		            "can hold a line end");
	read->separator = separator;
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (g_str_equal(separator, names[i][0]))
			read->separator = names[i][1];
	read->comment_leader = g_str_equal(leader, AUTO) ? NULL : leader;
	if (!options_is(options, "decimal_mark", AUTO))
		read->decimal_mark = options_is(options, "decimal_mark", "comma") ? ',' : '.';
	return true;
}

bool csv_options_read(const Options *options, CsvOptions *read, GError **error)
{
	const char *unit_name = options_text(options, "time_unit");
	Unit unit;

	*read = (CsvOptions){ .time_unit = *unit_name ? unit_name : NULL };
	read->start_line = (uint64_t)MAX(1, options_count(options, "start_line"));
	if (*unit_name && !(unit_read(unit_name, strlen(unit_name), &unit) && unit_is_time(&unit)))
		return fail(error, ERROR_ARGUMENT,
		            "time_unit=%s is not a unit of time such as s, ms or us",
		            excerpt_of(unit_name).text);
	if (!options_is(options, "header", AUTO))
		read->header = options_flag(options, "header") ? HEADER_PRESENT : HEADER_ABSENT;
	if (!options_is(options, "date_order", AUTO))
		read->date_order = options_is(options, "date_order", "dmy") ? DATES_DAY_FIRST
		                                                            : DATES_MONTH_FIRST;
	return read_columns(options, read, error) && read_marks(options, read, error) &&
	       rate_option_read("samplerate", options_text(options, "samplerate"),
	                        &read->samplerate, error);
}

ColumnFormat csv_options_format(const CsvOptions *options, size_t column)
{
	for (guint i = 0; options->formats && i < options->formats->len; i++) {
		ColumnFormat format = g_array_index(options->formats, ColumnFormat, i);

		if (!format.count || column < format.count)
			return format;
		column -= format.count;
	}
	return (ColumnFormat){ .kind = options->formats ? '-' : 0 };
}
