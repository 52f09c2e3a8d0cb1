/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/csv/csv-output.h"

#include <math.h>

#include "output/csv/csv-gnuplot.h"
#include "output/csv/csv-head.h"
#include "output/level-watch.h"
#include "output/number-text.h"

typedef struct {
	const Recording *recording;
	CsvStyle style;
	Aligner *aligner;
	LevelWatch watch;
	TimeColumn time;
	size_t separator_size, record_end_size;
	unsigned head_lines, waiting_frames;
	GArray *triggers; /* the numbers of the rows still to be marked */
	ValueRange *ranges;

	/* The text of the latest row's cells, which is changed only where the samples do. */
	GString *levels, *values;
	GString *new_values;
	bool has_levels;
	uint64_t rows, rows_written_to;
} CsvWriter;

static void write_row(CsvWriter *writer, uint64_t number, bool is_trigger)
{
	const CsvStyle *style = &writer->style;
	TextOut *out = writer->recording->text;
	char *at = text_out_reserve(out, NUMBER_TEXT_BYTES + writer->separator_size +
	                                         writer->levels->len + writer->values->len + 1 +
	                                         writer->record_end_size);

	if (style->has_time) {
		at = put_fixed(at, sample_clock_time(&writer->time.clock, number),
		               writer->time.decimals);
		at = mempcpy(at, style->separator, writer->separator_size);
	}
	/* Every cell ends with a separator, which the last does not need. */
	at = mempcpy(at, writer->levels->str, writer->levels->len);
	if (writer->values->len)
		at = mempcpy(at, writer->values->str, writer->values->len);
	if (style->has_trigger)
		*at++ = is_trigger ? '1' : '0';
	else
		at -= writer->separator_size;
	if (writer->record_end_size == 1)
		*at++ = *style->record_end;
	else
		at = mempcpy(at, style->record_end, writer->record_end_size);
	text_out_commit(out, at);
	writer->rows_written_to = number + 1;
}

/* Cells stay empty for a channel that has no more samples while others do. */
static void lay_out_levels(CsvWriter *writer, bool has_levels)
{
	const GArray *channels = writer->recording->logic;

	g_string_truncate(writer->levels, 0);
	for (guint i = 0; i < channels->len; i++) {
		if (has_levels)
			g_string_append_c(writer->levels,
			                  level_watch_level(&writer->watch,
			                                    output_channel(channels, i)->index)
			                          ? '1'
			                          : '0');
		g_string_append(writer->levels, writer->style.separator);
	}
	writer->has_levels = has_levels;
}

/* Returns whether any has changed. */
static bool update_values(CsvWriter *writer, const Rows *rows, size_t row)
{
	GString *values = g_string_truncate(writer->new_values, 0);
	char text[NUMBER_TEXT_BYTES];

	for (guint i = 0; i < writer->recording->analog->len; i++) {
		if (rows->analog[i]) {
			float value = rows->analog[i][row];

			g_string_append_len(values, text, put_float(text, value) - text);
			writer->ranges[i] =
				(ValueRange){ fminf(writer->ranges[i].least, value),
				              fmaxf(writer->ranges[i].greatest, value) };
		}
		g_string_append_len(values, writer->style.separator,
		                    (gssize)writer->separator_size);
	}
	writer->new_values = writer->values;
	writer->values = values;
	return !g_string_equal(writer->values, writer->new_values);
}

/* Comparing the numbers costs a hundredth of writing them out. */
static bool repeats_values(const CsvWriter *writer, const Rows *rows, size_t row)
{
	for (guint i = 0; row && !rows->are_equal && i < writer->recording->analog->len; i++) {
		uint32_t bits[2] = { 0 };

		if (rows->analog[i])
			memcpy(bits, rows->analog[i] + row - 1, sizeof(bits));
		if (bits[0] != bits[1])
			return false;
	}
	return row;
}

static uint64_t next_trigger(const CsvWriter *writer)
{
	return writer->triggers->len ? g_array_index(writer->triggers, uint64_t, 0) : UINT64_MAX;
}

/* Writes rows in which the logic levels are the same. */
static void write_stretch(CsvWriter *writer, const Rows *rows, size_t row, size_t end,
                          bool has_changed)
{
	bool has_analog = writer->recording->analog->len;

	for (; row < end; row++, has_changed = false) {
		uint64_t number = writer->rows + row;
		bool is_trigger = number == next_trigger(writer);

		if (has_analog && !repeats_values(writer, rows, row))
			has_changed |= update_values(writer, rows, row);
		if (is_trigger)
			g_array_remove_index(writer->triggers, 0);
		if (!writer->style.dedups || has_changed || is_trigger)
			write_row(writer, number, is_trigger);
		else if (!has_analog || rows->are_equal)
			row = MIN(end, next_trigger(writer) - writer->rows) - 1;
	}
}

static void write_rows(void *data, const Rows *rows)
{
	CsvWriter *writer = data;
	LevelWatch *watch = &writer->watch;
	bool is_new = !writer->rows || writer->has_levels != (rows->logic != NULL);

	if (!writer->rows) {
		writer->time = csv_time_column(writer->recording->samplerate);
		writer->head_lines =
			csv_head_write(writer->recording, &writer->style, &writer->time);
		level_watch_init(watch, writer->recording);
	}
	for (; writer->waiting_frames; writer->waiting_frames--)
		text_out_printf(writer->recording->text, "%s", writer->style.frame_start);
	if (is_new)
		lay_out_levels(writer, rows->logic);
	for (size_t row = 0, next; row < rows->count; row = next, is_new = false) {
		next = level_watch_step(watch, rows, row);
		for (size_t i = 0; i < watch->change_count; i++)
			writer->levels->str[watch->changes[i] / 2 * (1 + writer->separator_size)] =
				(char)('0' + watch->changes[i] % 2);
		write_stretch(writer, rows, row, next, is_new || watch->change_count);
	}
	writer->rows += rows->count;
}

static void *open_writer(const Recording *recording, const Options *options, GError **error)
{
	CsvStyle style;

	if (!csv_style_read(options, &style, error))
		return NULL;

	CsvWriter *writer = g_new(CsvWriter, 1);

	*writer = (CsvWriter){ .recording = recording,
		               .style = style,
		               .aligner = aligner_new(recording, write_rows, writer),
		               .separator_size = strlen(style.separator),
		               .record_end_size = strlen(style.record_end),
		               .triggers = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
		               .ranges = g_new(ValueRange, recording->analog->len),
		               .levels = g_string_new(NULL),
		               .values = g_string_new(NULL),
		               .new_values = g_string_new(NULL) };
	for (guint i = 0; i < recording->analog->len; i++)
		writer->ranges[i] = (ValueRange){ INFINITY, -INFINITY };
	return writer;
}

static void close_writer(void *data)
{
	CsvWriter *writer = data;

	aligner_free(writer->aligner);
	level_watch_clear(&writer->watch);
	g_array_unref(writer->triggers);
	g_free(writer->ranges);
	g_string_free(writer->levels, TRUE);
	g_string_free(writer->values, TRUE);
	g_string_free(writer->new_values, TRUE);
	g_free(writer);
}

static bool write_logic(void *data, const Samples *samples, GError **error)
{
	return aligner_add_logic(((CsvWriter *)data)->aligner, samples, error);
}

static bool write_analog(void *data, size_t channel, const Samples *values, GError **error)
{
	return aligner_add_analog(((CsvWriter *)data)->aligner, channel, values, error);
}

static bool write_event(void *data, int type, GError **error)
{
	CsvWriter *writer = data;
	GArray *triggers = writer->triggers;
	uint64_t position = aligner_position(writer->aligner);

	if (type != SR_DF_TRIGGER) {
		bool is_drained = aligner_drain(writer->aligner, error);

		writer->waiting_frames += type == SR_DF_FRAME_BEGIN;
		/* A trigger just after a frame's last sample has no row, and is not the next
		 * frame's. */
		if (type == SR_DF_FRAME_END)
			g_array_set_size(triggers, 0);
		return is_drained;
	}
	if (writer->style.has_trigger &&
	    (!triggers->len || g_array_index(triggers, uint64_t, triggers->len - 1) != position))
		g_array_append_val(triggers, position);
	return true;
}

/* The last row says how long the last values lasted. */
static void note_time(void *data)
{
	CsvWriter *writer = data;

	if (writer->rows_written_to < writer->rows)
		write_row(writer, writer->rows - 1, false);
}

static bool end(void *data, GError **error)
{
	CsvWriter *writer = data;

	if (!aligner_drain(writer->aligner, error))
		return false;
	note_time(writer);
	return !*writer->style.gnuplot_path ||
	       csv_gnuplot_write(writer->recording, &writer->style, writer->ranges,
	                         writer->head_lines, error);
}

static bool follows_edges(const Options *options)
{
	return options_flag(options, "dedup");
}

const OutputFormat csv_output = {
	.id = "csv",
	.name = "CSV",
	.description = "Comma-separated values",
	.extensions = (const char *const[]){ "csv", NULL },
	.options = csv_style_specs,
	.follows_edges = follows_edges,
	.open = open_writer,
	.close = close_writer,
	.write_logic = write_logic,
	.write_analog = write_analog,
	.write_event = write_event,
	.note_time = note_time,
	.end = end,
};
