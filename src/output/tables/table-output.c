/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/tables/table-output.h"

#include "base/name-escape.h"
#include "output/escaped-text.h"
#include "output/number-text.h"
#include "output/tables/row-text.h"
#include "output/tables/table.h"

static void write_head(const TableContext *table)
{
	g_autofree char *numbers = g_strjoinv(",", (char **)number_field_names);
	g_autofree char *words = g_strjoinv(",", (char **)words_field_names);

	text_out_printf(table->recording->text,
	                "start,end,time,%sdecoder,type,%s,%s,text,continued,errors\n",
	                table->has_sample_numbers ? "start_sample,end_sample," : "", numbers,
	                words);
}

static char *put_comma(char *out)
{
	*out = ',';
	return out + 1;
}

static bool is_plain_word(const char *text, size_t size)
{
	for (size_t i = 0; i < size; i++)
		if (!g_ascii_isalnum(text[i]) && (!i || (text[i] != '-' && text[i] != '_')))
			return false;
	return true;
}

static char *put_text(char *out, const char *text, size_t size)
{
	if (is_plain_word(text, size))
		return mempcpy(out, text, size);
	out = put_plain(out, starts_formula(*text) && !g_ascii_iscntrl(*text) ? "\"'" : "\"");
	return put_plain(put_escaped(out, text, size, "\"\""), "\"");
}

static char *put_times(char *out, const TableContext *table, const Transaction *row)
{
	out = put_comma(table->has_seconds ? put_seconds(out, table, row->start) : out);
	out = put_comma(table->has_seconds ? put_seconds(out, table, row->end) : out);
	if (table->has_seconds && table->recording->clock.has_start)
		out = put_time_of_day(out, table, row->start);
	if (table->has_sample_numbers)
		out = put_unsigned(put_comma(put_unsigned(put_comma(out), row->start)), row->end);
	return out;
}

static char *put_errors(char *out, unsigned faults)
{
	for (Fault fault = 0; faults >> fault; fault++)
		if (faults & BIT(fault))
			out = put_plain(put_plain(out, fault_names[fault]),
			                faults >> fault > 1 ? " " : "");
	return out;
}

static void write_row(const TableContext *table, size_t decoder, const Transaction *row)
{
	const char *name = table->plan->decoders[decoder].name;
	char *out = put_times(row_text_reserve(table, decoder, row), table, row);

	out = put_text(put_comma(out), name, strlen(name));
	out = put_text(put_comma(out), row->type, strlen(row->type));
	for (NumberField field = 0; field < NUMBER_FIELDS; field++) {
		out = put_comma(out);
		if (row->known_numbers & BIT(field))
			out = put_number_field(out, row, field);
	}
	for (WordsField field = 0; field < WORDS_FIELDS; field++) {
		out = put_comma(out);
		if (row->words[field])
			out = put_words(out, row, field);
	}
	out = put_text(put_comma(out), row->text ? row->text : "", row->text_size);
	out = put_plain(out, row->is_continuation ? ",true," : ",,");
	text_out_commit(table->recording->text, put_plain(put_errors(out, row->faults), "\n"));
}

static const RowFormat rows = { .write_head = write_head, .write_row = write_row };

static void *open_writer(const Recording *recording, const Options *options, GError **error)
{
	return table_open(&rows, recording, options, error);
}

/* It has no extension of its own: a name that ends in .csv asks for samples. */
const OutputFormat table_output = {
	.id = "table",
	.name = "Table",
	.description = "What -P decodes, as a CSV row for each transaction",
	.extensions = (const char *const[]){ NULL },
	.options = (const OptionSpec[]){ TABLE_SAMPLES_OPTION, { 0 } },
	.rows = &rows,
	.open = open_writer,
	TABLE_WRITER,
};
