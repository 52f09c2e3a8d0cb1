/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/srzip/srzip-output.h"

#include <inttypes.h>

#include "base/error.h"
#include "output/srzip/chunk-writer.h"

#define FORMAT_VERSION "2"
#define DEVICE_GROUP "device 1"
#define LOGIC_PREFIX "logic-1"

/* The streams are the logic samples, if there are any, and then each analog channel. */
typedef struct {
	const Recording *recording;
	ZipFile *zip;
	ChunkWriter *chunks;
} SrzipWriter;

static bool has_logic(const Recording *recording)
{
	return recording->logic->len;
}

/* Channels are numbered from 1. Disabled logic channels keep their numbers; analog ones do not. */
static size_t analog_number(const Recording *recording, size_t channel)
{
	return (has_logic(recording) ? recording->logic_slots : 0) + channel + 1;
}

static void set_name(GKeyFile *file, const char *kind, size_t number, const char *name)
{
	char key[32];

	g_snprintf(key, sizeof(key), "%s%zu", kind, number);
	g_key_file_set_string(file, DEVICE_GROUP, key, name);
}

/* libsigrok reads a fraction such as "33.333333 MHz" through a double, which may cost a hertz. */
static char *spell_rate(uint64_t rate)
{
	g_autofree char *spelled = sr_samplerate_string(rate);
	uint64_t read_back;

	if (sr_parse_sizestring(spelled, &read_back) == SR_OK && read_back == rate)
		return g_steal_pointer(&spelled);
	return g_strdup_printf("%" PRIu64 " Hz", rate);
}

/* libsigrok needs the totals before the names. */
static char *metadata_of(const Recording *recording, size_t *size)
{
	g_autoptr(GKeyFile) file = g_key_file_new();
	g_autofree char *rate = spell_rate(recording->samplerate);

	g_key_file_set_string(file, "global", "sigrok version", sr_package_version_string_get());
	if (has_logic(recording)) {
		g_key_file_set_string(file, DEVICE_GROUP, "capturefile", LOGIC_PREFIX);
		g_key_file_set_uint64(file, DEVICE_GROUP, "total probes", recording->logic_slots);
	}
	g_key_file_set_string(file, DEVICE_GROUP, "samplerate", rate);
	g_key_file_set_uint64(file, DEVICE_GROUP, "total analog", recording->analog->len);
	for (guint i = 0; i < recording->logic->len; i++)
		set_name(file, "probe", (size_t)output_channel(recording->logic, i)->index + 1,
		         output_channel(recording->logic, i)->name);
	for (guint i = 0; i < recording->analog->len; i++)
		set_name(file, "analog", analog_number(recording, i),
		         output_channel(recording->analog, i)->name);
	if (has_logic(recording))
		g_key_file_set_uint64(file, DEVICE_GROUP, "unitsize", recording->unitsize);
	return g_key_file_to_data(file, size, NULL);
}

static GStrv stream_prefixes(const Recording *recording)
{
	GStrv prefixes = g_new0(char *, recording->analog->len + 2);

	if (has_logic(recording))
		prefixes[0] = g_strdup(LOGIC_PREFIX);
	for (guint i = 0; i < recording->analog->len; i++)
		prefixes[has_logic(recording) + i] =
			g_strdup_printf("analog-1-%zu", analog_number(recording, i));
	return prefixes;
}

static bool begin(SrzipWriter *writer, GError **error)
{
	if (writer->chunks)
		return true;

	size_t size;
	g_autofree char *metadata = metadata_of(writer->recording, &size);

	writer->zip = zip_file_create(writer->recording->filename, error);
	if (!writer->zip ||
	    !zip_file_add(writer->zip, "version", FORMAT_VERSION, strlen(FORMAT_VERSION), error) ||
	    !zip_file_add(writer->zip, "metadata", metadata, size, error))
		return false;
	writer->chunks = chunk_writer_new(writer->zip, stream_prefixes(writer->recording));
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
	return g_memdup2(&(SrzipWriter){ .recording = recording }, sizeof(SrzipWriter));
}

static bool write_logic(void *data, const Samples *samples, GError **error)
{
	SrzipWriter *writer = data;

	return begin(writer, error) && chunk_writer_add(writer->chunks, 0, samples, error);
}

static bool write_analog(void *data, size_t channel, const Samples *values, GError **error)
{
	SrzipWriter *writer = data;

	return begin(writer, error) &&
	       chunk_writer_add(writer->chunks, has_logic(writer->recording) + channel, values,
	                        error);
}

static bool sync_file(void *data, GError **error)
{
	SrzipWriter *writer = data;

	return !writer->chunks || chunk_writer_sync(writer->chunks, error);
}

static bool end(void *data, GError **error)
{
	SrzipWriter *writer = data;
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
	.close = g_free,
	.write_logic = write_logic,
	.write_analog = write_analog,
	.sync = sync_file,
	.end = end,
};
