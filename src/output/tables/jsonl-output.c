/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/tables/jsonl-output.h"

#include "output/escaped-text.h"
#include "output/number-text.h"
#include "output/tables/row-text.h"
#include "output/tables/table.h"

static inline char *put_key(char *out, const char *key)
{
	return put_plain(put_plain(put_plain(out, ",\""), key), "\":");
}

static char *put_quote(char *out)
{
	*out = '"';
	return out + 1;
}

static inline char *put_text(char *out, const char *key, const char *text, size_t size)
{
	return put_quote(put_escaped(put_quote(put_key(out, key)), text, size, "\\\""));
}

static char *put_times(char *out, const TableContext *table, const Transaction *row)
{
	if (table->has_seconds) {
		out = put_seconds(put_plain(out, "{\"start\":"), table, row->start);
		out = put_seconds(put_key(out, "end"), table, row->end);
	} else {
		out = put_plain(out, "{\"start\":null,\"end\":null");
	}
	if (table->has_seconds && table->recording->clock.has_start)
		out = put_quote(
			put_time_of_day(put_quote(put_key(out, "time")), table, row->start));
	if (table->has_sample_numbers) {
		out = put_unsigned(put_key(out, "start_sample"), row->start);
		out = put_unsigned(put_key(out, "end_sample"), row->end);
	}
	return out;
}

static char *put_errors(char *out, unsigned faults)
{
	out = put_plain(put_key(out, "errors"), "[");
	for (Fault fault = 0; faults >> fault; fault++)
		if (faults & BIT(fault))
			out = put_plain(put_plain(put_quote(out), fault_names[fault]),
			                faults >> fault > 1 ? "\"," : "\"");
	return put_plain(out, "]");
}

static void write_row(const TableContext *table, size_t decoder, const Transaction *row)
{
	const char *name = table->plan->decoders[decoder].name;
	char *out = put_times(row_text_reserve(table, decoder, row), table, row);

	out = put_text(out, "decoder", name, strlen(name));
	out = put_text(out, "type", row->type, strlen(row->type));
	for (NumberField field = 0; field < NUMBER_FIELDS; field++)
		if (row->known_numbers & BIT(field))
			out = put_number_field(put_key(out, number_field_names[field]), row, field);
	for (WordsField field = 0; field < WORDS_FIELDS; field++)
		if (row->words[field])
			out = put_quote(put_words(put_quote(put_key(out, words_field_names[field])),
			                          row, field));
	if (row->text)
		out = put_text(out, "text", row->text, row->text_size);
	if (row->is_continuation)
		out = put_plain(put_key(out, "continued"), "true");
	text_out_commit(table->recording->text, put_plain(put_errors(out, row->faults), "}\n"));
}

static const RowFormat rows = { .write_row = write_row };

static void *open_writer(const Recording *recording, const Options *options, GError **error)
{
	return table_open(&rows, recording, options, error);
}

const OutputFormat jsonl_output = {
	.id = "jsonl",
	.name = "JSON lines",
	.description = "What -P decodes, as a JSON object for each transaction",
	.extensions = (const char *const[]){ "jsonl", NULL },
	.options = (const OptionSpec[]){ TABLE_SAMPLES_OPTION, { 0 } },
	.rows = &rows,
	.open = open_writer,
	TABLE_WRITER,
};
