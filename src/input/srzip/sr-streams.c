/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/srzip/sr-streams.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/log.h"
#include "input/srzip/sr-metadata.h"
#include "input/srzip/sr-sender.h"
#include "input/zip/damage.h"

typedef struct {
	const char *analog_name; /* NULL for the logic */
	GPtrArray *chunks;
	size_t unit;
	uint64_t length;
	GError *gap; /* why the chunks end too soon; or NULL */
} Stream;

struct SrStreams {
	Archive *archive;
	GArray *list;
	size_t unitsize;
	const GArray *bits;
};

static Stream *stream_at(const SrStreams *streams, size_t index)
{
	return &g_array_index(streams->list, Stream, index);
}

static void clear_stream(void *data)
{
	Stream *stream = data;

	g_ptr_array_unref(stream->chunks);
	g_clear_error(&stream->gap);
}

SrStreams *sr_streams_new(Archive *archive)
{
	SrStreams *streams = g_new0(SrStreams, 1);

	streams->archive = archive;
	streams->list = g_array_new(FALSE, FALSE, sizeof(Stream));
	g_array_set_clear_func(streams->list, clear_stream);
	return streams;
}

void sr_streams_free(SrStreams *streams)
{
	if (streams)
		g_array_unref(streams->list);
	g_free(streams);
}

static void add_stream(SrStreams *streams, const char *member, size_t unit, const char *analog_name)
{
	const Member *only_chunk = archive_find(streams->archive, member, NULL);
	g_autofree char *prefix = g_strconcat(member, "-", NULL);
	Stream stream = { .analog_name = analog_name, .unit = unit };

	if (only_chunk) {
		stream.chunks = g_ptr_array_new();
		g_ptr_array_add(stream.chunks, (void *)only_chunk);
	} else {
		stream.chunks = archive_find_series(streams->archive, prefix, 1, 1, &stream.gap);
	}
	archive_check_whole(streams->archive, first_damage(&stream.gap));
	stream.length = series_size(stream.chunks) / unit;
	if (!stream.gap && series_size(stream.chunks) % unit)
		log_notice("%s ends in the middle of a sample, which is left out",
		           excerpt_of(member).text);
	g_array_append_val(streams->list, stream);
}

void sr_streams_add_logic(SrStreams *streams, const char *member, size_t unitsize,
                          const GArray *bits)
{
	streams->unitsize = unitsize;
	streams->bits = bits;
	add_stream(streams, member, unitsize, NULL);
}

void sr_streams_add_analog(SrStreams *streams, size_t channel, const char *name)
{
	g_autofree char *member = sr_analog_member(channel);

	add_stream(streams, member, sizeof(float), name);
}

uint64_t sr_streams_length(const SrStreams *streams)
{
	uint64_t length = 0;

	for (guint i = 0; i < streams->list->len; i++)
		length = MAX(length, stream_at(streams, i)->length);
	return length;
}

/* One pass over the streams. */
typedef struct {
	const SrStreams *streams;
	Pipeline *pipeline;
	GPtrArray *open; /* a SampleStream for each; NULL once it has ended */
	uint64_t position;
	GError *damage;
} Pass;

/* Returns false if the others cannot go on without it. */
static bool end_stream(Pass *pass, size_t index)
{
	const Stream *stream = stream_at(pass->streams, index);
	size_t channel = stream->analog_name ? index - (pass->streams->unitsize != 0) : ALL_LOGIC;

	sample_stream_free(g_steal_pointer(&pass->open->pdata[index]));
	if (pipeline_end_channel(pass->pipeline, channel))
		return true;
	if (!damage_report(stream->gap, first_damage(&pass->damage)))
		return false;
	/* An analog channel can say that it has no value, and a logic one cannot. */
	if (stream->analog_name && !*pipeline_options(pass->pipeline)->threshold) {
		log_notice("%s ends at sample %" PRIu64 ", and is NaN from there",
		           excerpt_of(stream->analog_name).text, stream->length);
		return true;
	}
	log_notice("the import ends with %s at sample %" PRIu64
	           ", though other channels go on to %" PRIu64
	           "; to have the rest, leave it out with signals=",
	           stream->analog_name ? excerpt_of(stream->analog_name).text : "the logic",
	           stream->length, sr_streams_length(pass->streams));
	return false;
}

/* Ends the streams that have run out, and finds where the next will. */
static bool find_next_end(Pass *pass, uint64_t *end)
{
	for (size_t i = 0; i < pass->open->len; i++) {
		uint64_t length = stream_at(pass->streams, i)->length;

		if (length > pass->position)
			*end = MIN(*end, length);
		else if (pass->open->pdata[i] && !end_stream(pass, i))
			return false;
	}
	return true;
}

static bool send_all(Pass *pass, uint64_t stop, GError **error)
{
	const SrStreams *streams = pass->streams;
	g_autoptr(SrSender) sender =
		sr_sender_new(pass->pipeline, streams->unitsize, streams->bits);

	for (uint64_t end = stop; pass->position < stop && find_next_end(pass, &end); end = stop) {
		if (!sr_sender_send(sender, (SampleStream *const *)pass->open->pdata,
		                    &pass->position, end, error))
			return false;
		if (pass->position < end)
			break;
	}
	return true;
}

/* A stream is read to its last byte, where it may have damage that spoils no whole sample. */
static void find_damage(Pass *pass)
{
	for (size_t i = 0; i < pass->open->len; i++) {
		const Stream *stream = stream_at(pass->streams, i);
		SampleStream *open = pass->open->pdata[i];

		if (open && !sample_stream_peek(open).count &&
		    sample_stream_check(open, first_damage(&pass->damage)))
			damage_report(stream->gap, first_damage(&pass->damage));
	}
}

bool sr_streams_send(SrStreams *streams, Pipeline *pipeline, double rate, GError **error)
{
	g_autoptr(Unpacker) unpacker = unpacker_new(streams->archive, streams->list->len);
	g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func(sample_stream_free);
	uint64_t length = sr_streams_length(streams);
	Span window = pipeline_window(pipeline);
	Pass pass = { streams, pipeline, open, MIN(window.start, length), NULL };

	for (guint i = 0; i < streams->list->len; i++)
		g_ptr_array_add(open, sample_stream_new(unpacker, stream_at(streams, i)->chunks,
		                                        stream_at(streams, i)->unit, window));
	pipeline_skip(pipeline, pass.position);

	bool is_sent = send_all(&pass, MIN(window.stop, length), error);

	if (is_sent && pipeline_wants_more(pipeline))
		find_damage(&pass);

	g_autoptr(GError) damage = pass.damage;

	if (!is_sent || !damage_report_at(damage, pass.position, rate, error))
		return false;
	for (guint i = 0; i < streams->list->len; i++)
		if (!open->pdata[i] && !damage_report(stream_at(streams, i)->gap, error))
			return false;
	return true;
}
