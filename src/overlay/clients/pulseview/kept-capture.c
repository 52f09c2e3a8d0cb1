/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/pulseview/kept-capture.h"

#include "overlay/sessions/delivered-note.h"

static GMutex table_lock;
static GHashTable *captures; /* by device */

static void free_stream(void *data)
{
	sample_tape_free(((KeptStream *)data)->later_frames);
	g_free(data);
}

static void clear_capture(void *data)
{
	KeptCapture *capture = data;

	g_ptr_array_unref(capture->streams);
	g_array_unref(capture->events);
	g_clear_error(&capture->error);
	g_mutex_clear(&capture->lock);
}

void kept_capture_unref(KeptCapture *capture)
{
	if (capture)
		g_atomic_rc_box_release_full(capture, clear_capture);
}

static void begin_capture(const struct sr_dev_inst *device)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&table_lock);
	KeptCapture *capture = g_atomic_rc_box_new0(KeptCapture);

	g_mutex_init(&capture->lock);
	capture->streams = g_ptr_array_new_with_free_func(free_stream);
	capture->events = g_array_new(FALSE, FALSE, sizeof(KeptEvent));
	if (!captures)
		captures =
			g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)kept_capture_unref);
	g_hash_table_insert(captures, (void *)device, capture);
}

KeptCapture *kept_capture_of(const struct sr_dev_inst *device)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&table_lock);
	KeptCapture *capture = captures ? g_hash_table_lookup(captures, device) : NULL;

	return capture ? g_atomic_rc_box_acquire(capture) : NULL;
}

void kept_captures_forget(struct sr_session *session)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&table_lock);
	g_autoptr(GSList) devices = NULL;

	if (captures && sr_session_dev_list(session, &devices) == SR_OK)
		for (GSList *each = devices; each; each = each->next)
			g_hash_table_remove(captures, each->data);
}

static KeptStream *stream_for(KeptCapture *capture, struct sr_channel *channel, size_t sample_size)
{
	for (guint i = 0; i < capture->streams->len; i++)
		if (((const KeptStream *)capture->streams->pdata[i])->channel == channel)
			return capture->streams->pdata[i];

	KeptStream *stream = g_new(KeptStream, 1);

	*stream = (KeptStream){ .channel = channel, .later_frames = sample_tape_new(sample_size) };
	g_ptr_array_add(capture->streams, stream);
	return stream;
}

static void take_samples(KeptCapture *capture, KeptStream *stream, const void *samples,
                         size_t count)
{
	if (!stream->is_past_first_frame)
		stream->first_length += count;
	else if (!capture->error)
		sample_tape_append(stream->later_frames, samples, count, &capture->error);
	capture->length = MAX(capture->length,
	                      stream->first_length + sample_tape_length(stream->later_frames));
}

static void take_logic(KeptCapture *capture, const struct sr_datafeed_logic *logic)
{
	if (!logic->length)
		return;

	KeptStream *stream = stream_for(capture, NULL, logic->unitsize);

	/* PulseView, too, takes the unit size of the first packet for that of all. */
	take_samples(capture, stream, logic->data,
	             logic->length / sample_tape_sample_size(stream->later_frames));
}

/* The channels of one packet are interleaved. */
static void take_analog(KeptCapture *capture, const struct sr_datafeed_analog *analog)
{
	const struct sr_analog_meaning *meaning = analog->meaning;
	size_t channels = g_slist_length(meaning->channels), count = analog->num_samples, nth = 0;
	g_autofree float *all = NULL, *own = NULL;

	for (GSList *each = meaning->channels; count && each; each = each->next, nth++) {
		KeptStream *stream = stream_for(capture, each->data, sizeof(float));

		stream->meaning = (AnalogMeaning){ meaning->mq, meaning->unit, meaning->mqflags,
			                           analog->encoding->digits };
		if (stream->is_past_first_frame && !all) {
			all = g_new0(float, (count * channels));
			own = g_new(float, count);
			sr_analog_to_float(analog, all);
		}
		for (size_t i = 0; all && i < count; i++)
			own[i] = all[i * channels + nth];
		take_samples(capture, stream, own, count);
	}
}

static void take_event(KeptCapture *capture, uint16_t type, const PacketNote *note)
{
	KeptEvent event = { capture->length, note ? note->clock.frame_start : capture->length,
		            type };

	g_array_append_val(capture->events, event);
	for (guint i = 0; type == SR_DF_FRAME_END && i < capture->streams->len; i++)
		((KeptStream *)capture->streams->pdata[i])->is_past_first_frame = true;
}

void kept_capture_receive(const struct sr_dev_inst *device, const struct sr_datafeed_packet *packet,
                          G_GNUC_UNUSED void *unused)
{
	if (packet->type == SR_DF_HEADER)
		begin_capture(device);

	g_autoptr(KeptCapture) capture = kept_capture_of(device);
	const PacketNote *note = delivered_note();

	if (!capture)
		return;
	g_mutex_lock(&capture->lock);
	if (note && note->clock.has_start)
		capture->clock = note->clock;
	if (packet->type == SR_DF_LOGIC)
		take_logic(capture, packet->payload);
	else if (packet->type == SR_DF_ANALOG)
		take_analog(capture, packet->payload);
	else if (packet->type == SR_DF_TRIGGER || packet->type == SR_DF_FRAME_BEGIN ||
	         packet->type == SR_DF_FRAME_END)
		take_event(capture, packet->type, note);
	g_mutex_unlock(&capture->lock);
}
