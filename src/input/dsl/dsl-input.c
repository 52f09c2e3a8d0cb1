/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/dsl/dsl-input.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/log.h"
#include "input/dsl/bit-planes.h"
#include "input/dsl/dsl-header.h"
#include "input/zip/damage.h"
#include "input/zip/local-headers.h"
#include "input/zip/named-channels.h"

/* DSView stores whole words, so it may leave out this many samples of its total. */
enum { SPARE_SAMPLES = 64 };

typedef struct {
	Pipeline *pipeline;
	Archive *archive;
	DslHeader header;
	GPtrArray *names,
		*blocks; /* of each declared channel: its name, and its series of Members */
	uint64_t length;
	GError *early_end; /* why the length is less than it should be */
	GError *loss;      /* why a channel is left out */
} DslReader;

static bool recognises(const char *start, size_t size)
{
	return zip_start_has_member(start, size, (const char *const[]){ "header", NULL }) &&
	       zip_start_has_member(start, size,
	                            (const char *const[]){ "L-*/*", "O-*/*", "A-*/*", "decoders",
	                                                   "session", "data", NULL });
}

static void *open_reader(G_GNUC_UNUSED const Options *options, Pipeline *pipeline,
                         G_GNUC_UNUSED GError **error)
{
	DslReader *reader = g_new0(DslReader, 1);

	reader->pipeline = pipeline;
	reader->names = g_ptr_array_new();
	reader->blocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	return reader;
}

static void close_reader(void *data)
{
	DslReader *reader = data;

	g_clear_error(&reader->early_end);
	g_clear_error(&reader->loss);
	g_ptr_array_unref(reader->blocks);
	g_ptr_array_unref(reader->names);
	dsl_header_clear(&reader->header);
	archive_free(reader->archive);
	g_free(reader);
}

static uint64_t samples_in(const GPtrArray *blocks)
{
	return 8 * MIN(series_size(blocks), INT64_MAX / 8);
}

/* The capture is as long as its shortest channel. One that has nothing at all is left out. */
static void add_channel(DslReader *reader, size_t number)
{
	g_autofree char *prefix = g_strdup_printf("L-%zu/", number);
	g_autoptr(GError) gap = NULL;
	g_autoptr(GPtrArray) blocks = archive_find_series(reader->archive, prefix, 0,
	                                                  MAX(1, reader->header.blocks), &gap);
	char *name = reader->header.names->pdata[number];

	/* Saving between cursors can leave further blocks, which do not join on to these. */
	if (reader->header.blocks && blocks->len >= reader->header.blocks) {
		g_ptr_array_set_size(blocks, (int)reader->header.blocks);
		g_clear_error(&gap);
	}
	if (gap && !blocks->len) {
		g_prefix_error(&gap, "channel %s is left out: ", excerpt_of(name).text);
		damage_report(gap, first_damage(&reader->loss));
		return;
	}
	if (samples_in(blocks) < reader->length) {
		reader->length = samples_in(blocks);
		g_clear_error(&reader->early_end);
		damage_report(gap, &reader->early_end);
	}
	g_ptr_array_add(reader->names, name);
	g_ptr_array_add(reader->blocks, g_steal_pointer(&blocks));
}

/* A part that was saved between the cursors keeps the numbers of the whole capture. */
static bool is_part_of_capture(const DslReader *reader)
{
	uint64_t stated = reader->header.samples;

	return !reader->early_end && stated != UINT64_MAX &&
	       reader->length + SPARE_SAMPLES <= stated &&
	       archive_check_whole(reader->archive, NULL);
}

/* The header has the time of the trigger, or of the first sample if there was none. */
static void state_start_time(const DslReader *reader)
{
	const DslHeader *header = &reader->header;
	uint64_t trigger = header->trigger == NO_TRIGGER ? 0 : header->trigger;

	if (header->trigger_ms && header->rate && !is_part_of_capture(reader))
		marks_set_start_seconds(pipeline_marks(reader->pipeline),
		                        (long double)header->trigger_ms / 1000 -
		                                (long double)trigger / header->rate);
}

static void explain_length(DslReader *reader)
{
	DslHeader *header = &reader->header;

	for (guint i = 0; i < reader->blocks->len; i++)
		if (MIN(samples_in(reader->blocks->pdata[i]), header->samples) > reader->length)
			fail(first_damage(&reader->early_end), ERROR_DATA,
			     "other channels have fewer samples than %s",
			     excerpt_of(reader->names->pdata[i]).text);
	if (header->trigger == NO_TRIGGER || !is_part_of_capture(reader))
		return;
	log_notice("the trigger mark is left out: the file holds %" PRIu64
	           " of the capture's %" PRIu64 " samples, and does not say which",
	           reader->length, header->samples);
	header->trigger = NO_TRIGGER;
}

static bool read_head(void *data, const SeekableFile *file, GError **error)
{
	DslReader *reader = data;
	DslHeader *header = &reader->header;

	reader->archive = archive_open(file, "a DSView capture", error);
	if (!reader->archive || !dsl_header_read(header, reader->archive, error))
		return false;

	g_autoptr(GArray) picks =
		choose_named_channels(reader->pipeline, header->names, header->names->len, error);

	if (!picks)
		return false;
	reader->length = header->samples;
	for (guint i = 0; i < picks->len; i++)
		add_channel(reader, picked_signal(picks, i));
	if (!reader->names->len)
		return damage_report(reader->loss, error);
	explain_length(reader);
	state_start_time(reader);
	return level_runs_declare(reader->pipeline, reader->names, (double)header->rate,
	                          reader->length, header->trigger, error);
}

static bool report_damage(DslReader *reader, const GPtrArray *planes, uint64_t position,
                          GError **error)
{
	g_autoptr(GError) damage = NULL;

	for (guint i = 0; i < planes->len; i++)
		sample_stream_check(planes->pdata[i], first_damage(&damage));
	return damage_report_at(damage ? damage : reader->early_end, position,
	                        (double)reader->header.rate, error) &&
	       damage_report(reader->loss, error) && archive_check_whole(reader->archive, error);
}

static bool read_body(void *data, GError **error)
{
	DslReader *reader = data;
	Span window = pipeline_window(reader->pipeline);
	uint64_t start = MIN(window.start, reader->length), end = MIN(window.stop, reader->length);
	g_autoptr(Unpacker) unpacker = unpacker_new(reader->archive, reader->blocks->len);
	g_autoptr(GPtrArray) planes = g_ptr_array_new_with_free_func(sample_stream_free);
	g_auto(LevelRuns) runs = { 0 };
	Span bytes = { start / 8, end < reader->length ? (end + 7) / 8 : UINT64_MAX };
	uint64_t position = 8 * bytes.start;

	for (guint i = 0; i < reader->blocks->len; i++)
		g_ptr_array_add(planes,
		                sample_stream_new(unpacker, reader->blocks->pdata[i], 1, bytes));
	level_runs_init(&runs, reader->pipeline, start);
	if (!bit_planes_send((SampleStream *const *)planes->pdata, planes->len, reader->pipeline,
	                     &runs, &position, end, error) ||
	    !level_runs_finish(&runs, MAX(start, position), error))
		return false;
	if (!pipeline_wants_more(reader->pipeline))
		return true;
	/* A large member's checksum fails only after its last byte. */
	for (guint i = 0; i < planes->len && position == end; i++)
		sample_stream_peek(planes->pdata[i]);
	return report_damage(reader, planes, position, error);
}

const InputFormat dsl_input = {
	.id = "dsl",
	.name = "DSView",
	.description = "DSView logic capture",
	.extensions = (const char *const[]){ "dsl", NULL },
	.need = READS_FILE,
	.recognises = recognises,
	.open = open_reader,
	.close = close_reader,
	.file = { read_head, read_body },
};
