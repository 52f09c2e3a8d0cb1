/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/vcd/vcd-output.h"

#include <inttypes.h>

#include "base/log.h"
#include "output/level-watch.h"
#include "output/number-text.h"
#include "output/vcd/vcd-head.h"

/* A frame's start or a trigger mark, which waits until the rows have reached it. */
typedef struct {
	uint64_t sample, true_start;
	bool is_trigger;
} WaitingMark;

typedef struct {
	const Recording *recording;
	Aligner *aligner;
	LevelWatch watch;
	SampleClock clock;
	CodeLine *codes; /* the logic channels', then the analog ones' */
	uint32_t *reals; /* the bits of each analog channel's latest value */
	uint64_t samples;
	uint64_t stamped; /* the sample of the latest timestamp */
	GQueue marks;
	bool has_frames, said_late_frame;
} VcdWriter;

static char *put_code(char *at, const CodeLine *code)
{
	memcpy(at, code, sizeof(*code));
	return at + code->size;
}

static void write_level(VcdWriter *writer, size_t channel, bool level)
{
	char *at = text_out_reserve(writer->recording->text, 1 + sizeof(CodeLine));

	*at++ = level ? '1' : '0';
	text_out_commit(writer->recording->text, put_code(at, &writer->codes[channel]));
}

static void write_real(VcdWriter *writer, size_t channel, const float *value)
{
	char *at =
		text_out_reserve(writer->recording->text, 2 + NUMBER_TEXT_BYTES + sizeof(CodeLine));

	memcpy(&writer->reals[channel], value, sizeof(*value));
	*at++ = 'r';
	at = put_float(at, *value);
	*at++ = ' ';
	text_out_commit(writer->recording->text,
	                put_code(at, &writer->codes[writer->recording->logic->len + channel]));
}

static void write_stamp(VcdWriter *writer, uint64_t sample)
{
	if (sample == writer->stamped)
		return;

	char *at = text_out_reserve(writer->recording->text, 2 + NUMBER_TEXT_BYTES);

	writer->stamped = sample;
	*at++ = '#';
	at = put_unsigned(at, sample_clock_time(&writer->clock, sample));
	*at++ = '\n';
	text_out_commit(writer->recording->text, at);
}

static void write_marks_before(VcdWriter *writer, uint64_t end)
{
	const Recording *recording = writer->recording;

	for (WaitingMark *mark; (mark = g_queue_peek_head(&writer->marks)) && mark->sample < end;
	     g_free(g_queue_pop_head(&writer->marks))) {
		write_stamp(writer, mark->sample);
		if (mark->is_trigger)
			text_out_printf(recording->text, "$dumpon $end\n");
		else
			text_out_printf(recording->text, "r%" PRIu64 " %s",
			                sample_clock_time(&writer->clock, mark->true_start),
			                vcd_frame_code(recording).text);
	}
}

static void write_time(VcdWriter *writer, uint64_t sample)
{
	if (G_UNLIKELY(writer->marks.length))
		write_marks_before(writer, sample + 1);
	write_stamp(writer, sample);
}

static void write_first_row(VcdWriter *writer, const Rows *rows)
{
	const Recording *recording = writer->recording;

	writer->clock = vcd_head_write(recording, writer->has_frames);
	level_watch_init(&writer->watch, recording);
	level_watch_step(&writer->watch, rows, 0);
	text_out_printf(recording->text, "#0\n$dumpvars\n");
	for (guint i = 0; rows->logic && i < recording->logic->len; i++)
		write_level(writer, i,
		            level_watch_level(&writer->watch,
		                              output_channel(recording->logic, i)->index));
	for (guint i = 0; i < recording->analog->len; i++)
		if (rows->analog[i])
			write_real(writer, i, rows->analog[i]);
	text_out_printf(recording->text, "$end\n");
}

static void write_changed_reals(VcdWriter *writer, const Rows *rows, size_t row)
{
	for (guint i = 0; i < writer->recording->analog->len; i++) {
		uint32_t bits = writer->reals[i];

		if (rows->analog[i])
			memcpy(&bits, rows->analog[i] + row, sizeof(bits));
		if (bits == writer->reals[i])
			continue;
		write_time(writer, writer->samples + row);
		write_real(writer, i, rows->analog[i] + row);
	}
}

static void write_rows(void *data, const Rows *rows)
{
	VcdWriter *writer = data;
	LevelWatch *watch = &writer->watch;

	if (!writer->samples)
		write_first_row(writer, rows);
	for (size_t row = 0, next; row < rows->count; row = next) {
		next = level_watch_step(watch, rows, row);
		if (watch->change_count)
			write_time(writer, writer->samples + row);
		for (size_t i = 0; i < watch->change_count; i++)
			write_level(writer, watch->changes[i] / 2, watch->changes[i] % 2);
		for (size_t each = row, end = rows->are_equal ? 1 : next;
		     writer->recording->analog->len && each < end; each++)
			write_changed_reals(writer, rows, each);
	}
	writer->samples += rows->count;
	write_marks_before(writer, writer->samples);
}

static void *open_writer(const Recording *recording, G_GNUC_UNUSED const Options *options,
                         G_GNUC_UNUSED GError **error)
{
	VcdWriter *writer = g_new0(VcdWriter, 1);

	writer->recording = recording;
	writer->aligner = aligner_new(recording, write_rows, writer);
	writer->codes = g_new(CodeLine, recording_channel_count(recording));
	for (size_t i = 0; i < recording_channel_count(recording); i++)
		writer->codes[i] = vcd_code(i);
	writer->reals = g_new0(uint32_t, recording->analog->len);
	return writer;
}

static void close_writer(void *data)
{
	VcdWriter *writer = data;

	aligner_free(writer->aligner);
	level_watch_clear(&writer->watch);
	g_queue_clear_full(&writer->marks, g_free);
	g_free(writer->codes);
	g_free(writer->reals);
	g_free(writer);
}

static bool write_logic(void *data, const Samples *samples, GError **error)
{
	return aligner_add_logic(((VcdWriter *)data)->aligner, samples, error);
}

static bool write_analog(void *data, size_t channel, const Samples *values, GError **error)
{
	return aligner_add_analog(((VcdWriter *)data)->aligner, channel, values, error);
}

static bool write_event(void *data, int type, G_GNUC_UNUSED GError **error)
{
	VcdWriter *writer = data;
	uint64_t sample = aligner_position(writer->aligner);
	WaitingMark mark = { sample, recording_frame_start(writer->recording, sample),
		             type == SR_DF_TRIGGER };

	writer->has_frames |= type == SR_DF_FRAME_BEGIN && !writer->samples;
	if (mark.is_trigger || (type == SR_DF_FRAME_BEGIN && writer->has_frames)) {
		g_queue_push_tail(&writer->marks, g_memdup2(&mark, sizeof(mark)));
	} else if (type == SR_DF_FRAME_BEGIN && !writer->said_late_frame) {
		writer->said_late_frame = true;
		log_notice("the VCD does not show the frames, as samples came before the first; a "
		           ".sr file does");
	}
	return true;
}

/* A bare timestamp marks the end of the last sample. */
static void note_time(void *data)
{
	VcdWriter *writer = data;

	if (writer->samples)
		write_time(writer, writer->samples);
}

static bool end(void *data, GError **error)
{
	bool is_drained = aligner_drain(((VcdWriter *)data)->aligner, error);

	note_time(data);
	return is_drained;
}

static bool follows_edges(G_GNUC_UNUSED const Options *options)
{
	return true;
}

const OutputFormat vcd_output = {
	.id = "vcd",
	.name = "VCD",
	.description = "Value Change Dump data",
	.extensions = (const char *const[]){ "vcd", NULL },
	.options = (const OptionSpec[]){ { 0 } },
	.follows_edges = follows_edges,
	.open = open_writer,
	.close = close_writer,
	.write_logic = write_logic,
	.write_analog = write_analog,
	.write_event = write_event,
	.note_time = note_time,
	.end = end,
};
