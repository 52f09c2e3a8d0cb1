/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/srzip/srzip-output.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/sr-additions.h"
#include "output/srzip/chunk-writer.h"
#include "output/srzip/sr-description.h"
#include "runs/bit-packer.h"

#define FORMAT_VERSION "2"

/* After these come the logic samples, if there are any, and then each analog channel. */
enum { UNITS_STREAM, MARKS_STREAM, SIDE_STREAMS };

typedef struct {
	const Recording *recording;
	ZipFile *zip;
	ChunkWriter *chunks;
	BitPacker *packer; /* NULL if the logic samples are saved as they come */
	uint64_t *lengths; /* of each stream of samples */
	uint64_t position; /* the greatest of those */
	GString *marks;    /* lines that wait for the next samples */
} SrzipWriter;

static size_t first_analog_stream(const Recording *recording)
{
	return recording->logic->len > 0;
}

static GStrv stream_prefixes(const Recording *recording)
{
	g_autoptr(GStrvBuilder) prefixes = g_strv_builder_new();

	g_strv_builder_add(prefixes, SR_UNITS_PREFIX);
	g_strv_builder_add(prefixes, SR_MARKS_PREFIX);
	if (recording->logic->len)
		g_strv_builder_add(prefixes, SR_LOGIC_PREFIX);
	for (guint i = 0; i < recording->analog->len; i++) {
		g_autofree char *prefix =
			g_strdup_printf("analog-1-%zu", sr_analog_number(recording, i));

		g_strv_builder_add(prefixes, prefix);
	}
	return g_strv_builder_end(prefixes);
}

/* NULL if the logic channels are all there, each at its place. */
static BitPacker *packer_for(const Recording *recording)
{
	size_t count = recording->logic->len;
	g_autofree size_t *bits = g_new(size_t, count);
	bool is_packed = count == recording->logic_slots;

	for (size_t i = 0; i < count; i++) {
		bits[i] = (size_t)output_channel(recording->logic, i)->index;
		is_packed &= bits[i] == i;
	}
	return is_packed || !count ? NULL : bit_packer_new(bits, count);
}

static bool begin(SrzipWriter *writer, GError **error)
{
	if (writer->chunks)
		return true;

	const Recording *recording = writer->recording;
	g_autofree char *metadata = sr_description_new(
		recording, writer->packer ? (recording->logic->len + 7) / 8 : recording->unitsize);

	writer->zip = zip_file_create(recording->filename, error);
	if (!writer->zip ||
	    !zip_file_add(writer->zip, "version", FORMAT_VERSION, strlen(FORMAT_VERSION), error) ||
	    !zip_file_add(writer->zip, "metadata", metadata, strlen(metadata), error))
		return false;
	writer->chunks = chunk_writer_new(writer->zip, stream_prefixes(recording), SIDE_STREAMS);
	return true;
}

static void *open_writer(const Recording *recording, G_GNUC_UNUSED const Options *options,
                         GError **error)
{
	if (!recording->filename) {
		fail(error, ERROR_ARGUMENT,
		     "a .sr file cannot go to standard output; name it with -o");
		return NULL;
	}
	return g_memdup2(&(SrzipWriter){ .recording = recording,
	                                 .packer = packer_for(recording),
	                                 .lengths = g_new0(uint64_t, 1 + recording->analog->len),
	                                 .marks = g_string_new(NULL) },
	                 sizeof(SrzipWriter));
}

static void close_writer(void *data)
{
	SrzipWriter *writer = data;

	bit_packer_free(writer->packer);
	g_free(writer->lengths);
	g_string_free(writer->marks, TRUE);
	g_free(writer);
}

/* As one sample, a line is never split between two members. */
static bool add_lines(SrzipWriter *writer, size_t stream, const char *lines, GError **error)
{
	for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
		if (!chunk_writer_add(writer->chunks, stream,
		                      &(Samples){ lines, (size_t)(end + 1 - lines), 1, NULL, 0 },
		                      error))
			return false;
	return true;
}

static bool add_marks(SrzipWriter *writer, GError **error)
{
	bool is_added = add_lines(writer, MARKS_STREAM, writer->marks->str, error);

	g_string_truncate(writer->marks, 0);
	return is_added;
}

static bool add_samples(SrzipWriter *writer, size_t stream, const Samples *samples, GError **error)
{
	writer->lengths[stream] += samples->count;
	writer->position = MAX(writer->position, writer->lengths[stream]);
	return add_marks(writer, error) &&
	       chunk_writer_add(writer->chunks, SIDE_STREAMS + stream, samples, error);
}

static bool write_logic(void *data, const Samples *samples, GError **error)
{
	SrzipWriter *writer = data;
	Samples saved = writer->packer ? bit_packer_pack(writer->packer, samples) : *samples;

	return begin(writer, error) && add_samples(writer, 0, &saved, error);
}

/* A unit is known only with the channel's first samples, which may come long after the metadata. */
static bool add_unit(SrzipWriter *writer, size_t channel, GError **error)
{
	const char *unit = output_channel(writer->recording->analog, channel)->unit;

	if (!unit || g_str_equal(unit, SR_USUAL_UNIT))
		return true;

	g_autofree char *line =
		g_strdup_printf("%zu %s\n", sr_analog_number(writer->recording, channel), unit);

	return add_lines(writer, UNITS_STREAM, line, error);
}

static bool write_analog(void *data, size_t channel, const Samples *values, GError **error)
{
	SrzipWriter *writer = data;
	size_t stream = first_analog_stream(writer->recording) + channel;

	return begin(writer, error) &&
	       (writer->lengths[stream] || add_unit(writer, channel, error)) &&
	       add_samples(writer, stream, values, error);
}

static bool write_event(void *data, int type, G_GNUC_UNUSED GError **error)
{
	SrzipWriter *writer = data;

	if (type == SR_DF_FRAME_BEGIN)
		g_string_append_printf(writer->marks, SR_FRAME_WORD " %" PRIu64 " %" PRIu64 "\n",
		                       writer->position,
		                       recording_frame_start(writer->recording, writer->position));
	else if (type == SR_DF_TRIGGER)
		g_string_append_printf(writer->marks, SR_TRIGGER_WORD " %" PRIu64 "\n",
		                       writer->position);
	return true;
}

static bool sync_file(void *data, GError **error)
{
	SrzipWriter *writer = data;

	return !writer->chunks || chunk_writer_sync(writer->chunks, error);
}

static bool end(void *data, GError **error)
{
	SrzipWriter *writer = data;

	/* If this fails, so does the finish. */
	if (writer->chunks)
		add_marks(writer, NULL);

	bool is_written =
		!writer->chunks || chunk_writer_finish(g_steal_pointer(&writer->chunks), error);

	return (!writer->zip ||
	        zip_file_close(g_steal_pointer(&writer->zip), is_written ? error : NULL)) &&
	       is_written;
}

const OutputFormat srzip_output = {
	.id = "srzip",
	.name = "srzip",
	.description = "srzip session file format data",
	.extensions = (const char *const[]){ "sr", NULL },
	.options = (const OptionSpec[]){ { 0 } },
	.needs_file = true,
	.open = open_writer,
	.close = close_writer,
	.write_logic = write_logic,
	.write_analog = write_analog,
	.write_event = write_event,
	.sync = sync_file,
	.end = end,
};
