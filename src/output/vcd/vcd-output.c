/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/vcd/vcd-output.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/name-escape.h"
#include "config.h"
#include "output/level-watch.h"
#include "output/number-text.h"
#include "output/sample-clock.h"

enum {
	FINEST_EXPONENT = 15,
	ASSUMED_RATE = 1000000000,
	CODE_LETTERS = '~' - '!' + 1,
	MAX_IDENTIFIER_LETTERS = 1024
};

/* A code and the line end after it, to be copied as one word. */
typedef struct {
	char text[sizeof(uint64_t) - 1];
	uint8_t size;
} CodeLine;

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

static CodeLine code_of(size_t number)
{
	CodeLine code = { 0 };

	for (number++; number; number = (number - 1) / CODE_LETTERS)
		code.text[code.size++] = (char)('!' + (number - 1) % CODE_LETTERS);
	code.text[code.size++] = '\n';
	return code;
}

/* One word that cannot be taken for a keyword. */
static char *identifier_of(const char *name)
{
	char *identifier = g_utf8_substring(
		*name ? name : "_", 0, CLAMP(g_utf8_strlen(name, -1), 1, MAX_IDENTIFIER_LETTERS));

	for (char *at = identifier; *at; at++)
		if ((unsigned char)*at <= ' ' || *at == '$' || *at == 0x7f)
			*at = '_';
	return identifier;
}

static void declare_unit(TextOut *out, const char *unit)
{
	g_autofree char *escaped = unit && *unit ? name_escape(unit) : NULL;

	if (escaped)
		text_out_printf(out, "$comment edgewise unit %s $end\n", escaped);
}

static void declare(VcdWriter *writer, const GArray *channels, size_t first_code, const char *kind,
                    GHashTable *taken)
{
	TextOut *out = writer->recording->text;

	for (guint i = 0; i < channels->len; i++) {
		const char *name = output_channel(channels, i)->name;
		char *identifier = identifier_of(name);
		CodeLine code = writer->codes[first_code + i] = code_of(first_code + i);
		bool is_faithful =
			g_str_equal(identifier, name) && !g_hash_table_contains(taken, identifier);

		text_out_printf(out, "$var %s %.*s %s $end\n", kind, code.size - 1, code.text,
		                identifier);
		g_hash_table_add(taken, identifier);
		if (!is_faithful) {
			g_autofree char *escaped = name_escape(name);

			text_out_printf(out, "$comment edgewise name %s $end\n", escaped);
		}
		declare_unit(out, output_channel(channels, i)->unit);
	}
}

/*
 * Stock sigrok stops reading at a comment among the values. So a frame is a value of a variable of
 * its own, and a trigger mark is a keyword that changes nothing; these comments say so.
 */
static void declare_marks(const VcdWriter *writer)
{
	const Recording *recording = writer->recording;
	CodeLine code = code_of(recording_channel_count(recording));

	if (recording->clock.has_start)
		text_out_printf(recording->text, "$comment edgewise start %" PRId64 " $end\n",
		                recording->clock.start_ns);
	text_out_printf(recording->text, "$comment edgewise trigger dumpon $end\n");
	if (writer->has_frames)
		text_out_printf(recording->text,
		                "$scope module edgewise $end\n$var real 64 %.*s frame_start $end\n"
		                "$comment edgewise frames $end\n$upscope $end\n",
		                code.size - 1, code.text);
}

static void write_timescale(VcdWriter *writer)
{
	static const char *const units[] = { "s", "ms", "us", "ns", "ps", "fs" };
	const Recording *recording = writer->recording;
	bool has_rate =
		recording->samplerate && recording->samplerate <= power_of_ten(FINEST_EXPONENT);
	uint64_t rate = has_rate ? recording->samplerate : ASSUMED_RATE;
	unsigned exponent = sample_clock_exponent(rate, 0, FINEST_EXPONENT),
		 unit = (exponent + 2) / 3;
	g_autofree char *spelled = sr_samplerate_string(rate);

	if (has_rate)
		text_out_printf(recording->text,
		                "$comment\n  Acquisition with %zu/%zu channels at "
		                "%s\n$end\n$comment edgewise samplerate %" PRIu64 " $end\n",
		                recording_channel_count(recording), recording->all_channels,
		                spelled, rate);
	else
		log_notice(
			"the samples have no rate, and a VCD needs one: each is written as 1 ns");
	text_out_printf(recording->text, "$timescale %" PRIu64 " %s $end\n",
	                power_of_ten(3 * unit - exponent), units[unit]);
	writer->clock = sample_clock(power_of_ten(exponent), rate);
}

static void write_header(VcdWriter *writer)
{
	const Recording *recording = writer->recording;
	g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GDateTime) now = g_date_time_new_now_local();
	g_autofree char *date = g_date_time_format(now, "%F %T");

	text_out_printf(recording->text, "$date %s $end\n$version " PACKAGE_STRING " $end\n", date);
	write_timescale(writer);
	text_out_printf(recording->text, "$scope module libsigrok $end\n");
	declare(writer, recording->logic, 0, "wire 1", taken);
	declare(writer, recording->analog, recording->logic->len, "real 64", taken);
	text_out_printf(recording->text, "$upscope $end\n");
	declare_marks(writer);
	text_out_printf(recording->text, "$enddefinitions $end\n");
}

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
			                code_of(recording_channel_count(recording)).text);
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

	write_header(writer);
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
