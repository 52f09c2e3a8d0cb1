/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/export.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/log.h"

enum { TIME_NOTE_INTERVAL_US = 500000 };

struct Export {
	gint64 next_time_note; /* 0: never */
	const OutputFormat *format;
	void *writer;
	Recording recording;
	char *filename;
	GHashTable *analog_positions; /* struct sr_channel * -> 1 + its place in the recording */
	GByteArray *repacked;
	GArray *values, *one_channel;
	bool starts_at_header;
	bool has_samples, has_ended, said_rate_change;
	bool expects_more; /* packets at once, so the text can wait for them */
};

static void channel_clear(void *data)
{
	OutputChannel *channel = data;

	g_free(channel->name);
	g_free(channel->unit);
}

static GArray *channels_new(void)
{
	GArray *channels = g_array_new(FALSE, FALSE, sizeof(OutputChannel));

	g_array_set_clear_func(channels, channel_clear);
	return channels;
}

static void list_channels(Export *export, const GSList *channels)
{
	Recording *recording = &export->recording;

	for (const GSList *each = channels; each; each = each->next) {
		struct sr_channel *channel = each->data;
		bool is_logic = channel->type == SR_CHANNEL_LOGIC;

		recording->all_channels++;
		if (is_logic)
			recording->logic_slots =
				MAX(recording->logic_slots, (size_t)channel->index + 1);
		if (!channel->enabled)
			continue;

		OutputChannel kept = { g_utf8_make_valid(channel->name ? channel->name : "", -1),
			               channel->index, NULL };

		g_array_append_vals(is_logic ? recording->logic : recording->analog, &kept, 1);
		if (!is_logic)
			g_hash_table_insert(export->analog_positions, channel,
			                    GUINT_TO_POINTER(recording->analog->len));
	}
}

Export *export_new(const OutputFormat *format, const Options *options, const ExportSource *source,
                   const ExportTarget *target, GError **error)
{
	g_autoptr(Export) export = g_new0(Export, 1);

	export->format = format;
	export->starts_at_header = source->starts_at_header;
	export->filename =
		target->filename && *target->filename ? g_strdup(target->filename) : NULL;
	export->recording = (Recording){ .logic = channels_new(),
		                         .analog = channels_new(),
		                         .samplerate = source->samplerate,
		                         .source = source->name,
		                         .filename = export->filename,
		                         .text = target->text,
		                         .table = target->table };
	export->analog_positions = g_hash_table_new(NULL, NULL);
	export->repacked = g_byte_array_new();
	export->values = g_array_new(FALSE, FALSE, sizeof(float));
	export->one_channel = g_array_new(FALSE, FALSE, sizeof(float));
	if (format->note_time && source->is_live)
		export->next_time_note = g_get_monotonic_time() + TIME_NOTE_INTERVAL_US;
	list_channels(export, source->channels);
	export->writer = format->open(&export->recording, options, error);
	return export->writer ? g_steal_pointer(&export) : NULL;
}

static bool end(Export *export, GError **error)
{
	export->has_ended = true;
	return !export->has_samples || (export->format->end(export->writer, error) &&
	                                text_out_close(export->recording.text, error));
}

void export_free(Export *export)
{
	if (!export)
		return;
	if (!export->has_ended)
		end(export, NULL);
	if (export->writer)
		export->format->close(export->writer);
	text_out_free(export->recording.text);
	g_array_unref(export->recording.logic);
	g_array_unref(export->recording.analog);
	g_hash_table_unref(export->analog_positions);
	g_byte_array_unref(export->repacked);
	g_array_unref(export->values);
	g_array_unref(export->one_channel);
	g_free(export->filename);
	g_free(export);
}

/* The device's own unit size is kept, if it has room for every enabled channel. */
static void note_samples(Export *export, size_t unitsize)
{
	Recording *recording = &export->recording;

	if (export->has_samples)
		return;
	export->has_samples = true;
	recording->unitsize = unitsize;
	for (guint i = 0; i < recording->logic->len; i++)
		if ((size_t)output_channel(recording->logic, i)->index >= 8 * unitsize)
			recording->unitsize = (recording->logic_slots + 7) / 8;
}

static void take_start_time(Export *export, const struct sr_datafeed_header *header)
{
	export->recording.clock.has_start = true;
	export->recording.clock.start_ns =
		((int64_t)header->starttime.tv_sec * G_USEC_PER_SEC + header->starttime.tv_usec) *
		1000;
}

static void take_meta(Export *export, const struct sr_datafeed_meta *meta)
{
	for (GSList *each = meta->config; each; each = each->next) {
		const struct sr_config *setting = each->data;
		uint64_t rate = setting->key == SR_CONF_SAMPLERATE
		                        ? g_variant_get_uint64(setting->data)
		                        : 0;

		if (rate && !export->has_samples) {
			export->recording.samplerate = rate;
		} else if (rate && rate != export->recording.samplerate &&
		           !export->said_rate_change) {
			export->said_rate_change = true;
			log_notice("the rate changes to %" PRIu64
			           " Hz, but a file has only one: later times in it are wrong",
			           rate);
		}
	}
}

/* How many of them a writer may read. */
static size_t readable_count(const Samples *samples)
{
	return samples->run_count == 1 ? 1 : samples->count;
}

static const void *repack(Export *export, const struct sr_datafeed_logic *logic, size_t count)
{
	size_t unitsize = export->recording.unitsize;
	uint8_t *repacked =
		g_byte_array_set_size(export->repacked, (guint)(count * unitsize))->data;

	memset(repacked, 0, count * unitsize);
	for (size_t i = 0; i < count; i++)
		memcpy(repacked + i * unitsize, (const uint8_t *)logic->data + i * logic->unitsize,
		       MIN(unitsize, logic->unitsize));
	return repacked;
}

static bool take_logic(Export *export, const struct sr_datafeed_logic *logic,
                       const PacketNote *note, GError **error)
{
	Samples samples = noted_samples(note, logic->data, logic->unitsize,
	                                logic->unitsize ? logic->length / logic->unitsize : 0);

	if (!samples.count || !export->recording.logic->len)
		return true;
	note_samples(export, logic->unitsize);
	samples.size = export->recording.unitsize;
	if (samples.size != logic->unitsize)
		samples.data = repack(export, logic, readable_count(&samples));
	return export->format->write_logic(export->writer, &samples, error);
}

/* The channels of one packet are interleaved. */
static const float *values_of_channel(Export *export, size_t channel, size_t channels, size_t count)
{
	const float *all = (float *)export->values->data;

	if (channels == 1)
		return all;

	float *own = (void *)g_array_set_size(export->one_channel, (guint)count)->data;

	for (size_t i = 0; i < count; i++)
		own[i] = all[i * channels + channel];
	return own;
}

static bool take_analog(Export *export, const struct sr_datafeed_analog *analog,
                        const PacketNote *note, GError **error)
{
	Samples samples = noted_samples(note, analog->data, sizeof(float), analog->num_samples);
	size_t channels = g_slist_length(analog->meaning->channels), nth = 0;
	struct sr_datafeed_analog readable = *analog;

	if (!samples.count || !channels)
		return true;
	readable.num_samples = (uint32_t)readable_count(&samples);
	g_array_set_size(export->values, (guint)(readable.num_samples * channels));
	if (sr_analog_to_float(&readable, (float *)export->values->data) != SR_OK)
		return fail(
			error, ERROR_DATA,
			"the device's analog samples are in a form that libsigrok cannot convert");
	for (GSList *each = analog->meaning->channels; each; each = each->next, nth++) {
		size_t position =
			GPOINTER_TO_UINT(g_hash_table_lookup(export->analog_positions, each->data));

		if (!position--)
			continue;
		note_samples(export, 0);
		if (!output_channel(export->recording.analog, position)->unit)
			sr_analog_unit_to_string(
				analog, &output_channel(export->recording.analog, position)->unit);
		samples.data = values_of_channel(export, nth, channels, readable.num_samples);
		if (!export->format->write_analog(export->writer, position, &samples, error))
			return false;
	}
	return true;
}

static bool take_packet(Export *export, const struct sr_datafeed_packet *packet,
                        const PacketNote *note, GError **error)
{
	export->expects_more = note && note->is_followed;
	export->recording.is_in_tail = note && note->is_tail;
	if (note && packet->type != SR_DF_END) {
		export->recording.clock = note->clock;
		export->recording.has_frame_starts = true;
	}
	switch (packet->type) {
	case SR_DF_HEADER:
		if (!note && export->starts_at_header)
			take_start_time(export, packet->payload);
		return true;
	case SR_DF_META:
		take_meta(export, packet->payload);
		return true;
	case SR_DF_LOGIC:
		return take_logic(export, packet->payload, note, error);
	case SR_DF_ANALOG:
		return take_analog(export, packet->payload, note, error);
	case SR_DF_TRIGGER:
	case SR_DF_FRAME_BEGIN:
	case SR_DF_FRAME_END:
		return !export->format->write_event ||
		       export->format->write_event(export->writer, packet->type, error);
	case SR_DF_END:
		if (!export->has_samples && export->filename)
			log_notice("there are no samples, so nothing is written to %s",
			           export->filename);
		return end(export, error);
	default:
		return true;
	}
}

/* A capture may be killed, and a list of changes would then lack its quiet end. */
static bool write_out(Export *export, GError **error)
{
	if (export->next_time_note && !export->has_ended &&
	    g_get_monotonic_time() >= export->next_time_note) {
		export->format->note_time(export->writer);
		export->next_time_note = g_get_monotonic_time() + TIME_NOTE_INTERVAL_US;
	}
	if (export->expects_more && !export->next_time_note && !export->recording.text->error)
		return true;
	return text_out_flush(export->recording.text, error);
}

static bool give_up(Export *export)
{
	if (!export->has_ended)
		end(export, NULL);
	return false;
}

bool export_packet(Export *export, const struct sr_datafeed_packet *packet, const PacketNote *note,
                   GError **error)
{
	return export->has_ended || (note && note->is_tail && !export->format->takes_tail) ||
	       (take_packet(export, packet, note, error) && write_out(export, error)) ||
	       give_up(export);
}

void export_annotation(Export *export, const TableAnnotation *annotation)
{
	if (!export->has_ended)
		export->format->write_annotation(export->writer, annotation);
}

bool export_sync(Export *export, GError **error)
{
	return export->has_ended || !export->format->sync ||
	       export->format->sync(export->writer, error) || give_up(export);
}

GString *export_take_text(Export *export)
{
	return text_out_take(export->recording.text);
}
