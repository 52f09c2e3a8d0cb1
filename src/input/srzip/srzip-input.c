/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/srzip/srzip-input.h"

#include "base/error.h"
#include "input/srzip/sr-metadata.h"
#include "input/srzip/sr-notes.h"
#include "input/srzip/sr-streams.h"
#include "input/zip/damage.h"
#include "input/zip/local-headers.h"
#include "input/zip/named-channels.h"

#define KIND "a sigrok session"

enum { START_BYTES = 4 << 10 };

/* What sigrok takes a file's values for. Only ours may say otherwise. */
static const AnalogMeaning analog_meaning = { SR_MQ_VOLTAGE, SR_UNIT_VOLT, SR_MQFLAG_DC, 2 };

typedef struct {
	Pipeline *pipeline;
	Archive *archive;
	SrMetadata metadata;
	GArray *bits; /* of the chosen logic channels; NULL if the samples are handed on whole */
	SrStreams *streams;
	GError *loss; /* why some units or marks are missing */
} SrzipReader;

static bool shows_member(const char *start, size_t size, const char *glob)
{
	return zip_start_has_member(start, size, (const char *const[]){ glob, NULL });
}

static bool recognises(const char *start, size_t size)
{
	return shows_member(start, size, "logic-1*") || shows_member(start, size, "analog-1-*") ||
	       (shows_member(start, size, "version") && shows_member(start, size, "metadata"));
}

bool srzip_is_session(const SeekableFile *file)
{
	char start[START_BYTES];
	size_t size = MIN(sizeof(start), file->size);

	if (!seekable_file_read(file, 0, start, size, NULL) || !starts_like_zip(start, size))
		return false;
	if (recognises(start, size))
		return true;

	g_autoptr(Archive) archive = archive_open(file, KIND, NULL);

	return archive && archive_find(archive, "version", NULL) &&
	       (archive_find(archive, "metadata", NULL) || !archive_check_whole(archive, NULL));
}

static void *open_reader(G_GNUC_UNUSED const Options *options, Pipeline *pipeline,
                         G_GNUC_UNUSED GError **error)
{
	return g_memdup2(&(SrzipReader){ .pipeline = pipeline }, sizeof(SrzipReader));
}

static void close_reader(void *data)
{
	SrzipReader *reader = data;

	g_clear_error(&reader->loss);
	sr_streams_free(reader->streams);
	g_clear_pointer(&reader->bits, g_array_unref);
	sr_metadata_clear(&reader->metadata);
	archive_free(reader->archive);
	g_free(reader);
}

/* As in sigrok, each channel then keeps its bit, and the samples their spare ones. */
static bool keeps_layout(const SrzipReader *reader)
{
	const SharedOptions *options = pipeline_options(reader->pipeline);
	const SrMetadata *metadata = &reader->metadata;

	return !*options->signals &&
	       !(*options->threshold && metadata->names->len > metadata->logic_count) &&
	       MAX(8 * metadata->unitsize, metadata->logic_count) <=
	               pipeline_limits(reader->pipeline)->logic_channels;
}

static void plan_whole_logic(const SrMetadata *metadata, ChannelPlan *plan)
{
	for (size_t i = 0; i < metadata->logic_count; i++) {
		if (metadata->names->pdata[i])
			channel_plan_add_logic(plan, metadata->names->pdata[i]);
		else
			channel_plan_add_spare_bit(plan);
	}
	channel_plan_set_unitsize(plan, metadata->unitsize);
}

static void plan_chosen_logic(SrzipReader *reader, const GArray *picks, ChannelPlan *plan)
{
	reader->bits = g_array_new(FALSE, FALSE, sizeof(size_t));
	for (guint i = 0; i < picks->len; i++) {
		size_t bit = picked_signal(picks, i);

		if (bit >= reader->metadata.logic_count)
			continue;
		channel_plan_add_logic(plan, reader->metadata.names->pdata[bit]);
		g_array_append_val(reader->bits, bit);
	}
}

static AnalogMeaning *read_meanings(SrzipReader *reader)
{
	size_t count = reader->metadata.names->len;
	AnalogMeaning *meanings = g_new(AnalogMeaning, count);

	for (size_t i = 0; i < count; i++)
		meanings[i] = analog_meaning;
	sr_notes_read_units(reader->archive, meanings, count, &reader->loss);
	return meanings;
}

static bool declare(SrzipReader *reader, const GArray *picks, GError **error)
{
	const SrMetadata *metadata = &reader->metadata;
	g_autoptr(ChannelPlan) plan = channel_plan_new();
	g_autofree AnalogMeaning *meanings = read_meanings(reader);

	reader->streams = sr_streams_new(reader->archive);
	if (keeps_layout(reader))
		plan_whole_logic(metadata, plan);
	else
		plan_chosen_logic(reader, picks, plan);
	if (plan->shape.logic_channels)
		sr_streams_add_logic(reader->streams, metadata->logic_member, metadata->unitsize,
		                     reader->bits);
	for (guint i = 0; i < picks->len; i++) {
		size_t channel = picked_signal(picks, i);

		if (channel < metadata->logic_count)
			continue;
		channel_plan_add_analog(plan, metadata->names->pdata[channel], meanings[channel]);
		sr_streams_add_analog(reader->streams, channel, metadata->names->pdata[channel]);
	}
	if (!shape_sample_bytes(&plan->shape))
		return fail(error, ERROR_DATA, "'metadata' names no channel that has samples");
	return pipeline_declare(reader->pipeline, g_steal_pointer(&plan), error);
}

static bool read_head(void *data, const SeekableFile *file, GError **error)
{
	SrzipReader *reader = data;
	SrMetadata *metadata = &reader->metadata;

	reader->archive = archive_open(file, KIND, error);
	if (!reader->archive || !sr_metadata_read(metadata, reader->archive, error))
		return false;

	g_autoptr(GArray) picks = choose_named_channels(reader->pipeline, metadata->names,
	                                                metadata->logic_count, error);

	return picks && declare(reader, picks, error) &&
	       pipeline_begin_samples(reader->pipeline, (double)metadata->rate,
	                              sr_streams_length(reader->streams), error);
}

static bool read_body(void *data, GError **error)
{
	SrzipReader *reader = data;
	Marks *marks = pipeline_marks(reader->pipeline);

	if (reader->metadata.has_start)
		marks_set_start_time(marks, reader->metadata.start_ns);
	sr_notes_read_marks(reader->archive, marks, pipeline_window(reader->pipeline).stop,
	                    first_damage(&reader->loss));
	return sr_streams_send(reader->streams, reader->pipeline, (double)reader->metadata.rate,
	                       error) &&
	       damage_report(reader->loss, error);
}

const InputFormat srzip_input = {
	.id = "srzip",
	.name = "srzip",
	.description = "sigrok session, with options",
	.extensions = (const char *const[]){ "sr", NULL },
	.need = READS_FILE,
	.recognises = recognises,
	.open = open_reader,
	.close = close_reader,
	.file = { read_head, read_body },
};
