/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/pulseview/whole-save.h"

#include "base/error.h"
#include "base/log.h"
#include "overlay/clients/pulseview/kept-capture.h"

enum {
	BLOCK_SAMPLES = 64 << 10,
	/* The start time alone is not worth a larger temporary file. */
	MOST_BYTES_FOR_START = 256 << 20,
};

typedef struct {
	const KeptStream *kept;
	SampleTape *held; /* what PulseView has sent */
	TapeHead first, later;
} Track;

typedef struct {
	KeptCapture *capture;
	PacketWriter writer;
	GArray *tracks; /* one for each stream that is being saved */
	enum { HOLDING, PASSING, WRITTEN } state;
	uint64_t position;
	PacketNote note;
	void *block;
} Save;

static Track *track_at(const Save *save, size_t index)
{
	return &g_array_index(save->tracks, Track, index);
}

static bool has_enabled_logic(const struct sr_dev_inst *device)
{
	for (GSList *each = sr_dev_inst_channels_get(device); each; each = each->next) {
		const struct sr_channel *channel = each->data;

		if (channel->enabled && channel->type == SR_CHANNEL_LOGIC)
			return true;
	}
	return false;
}

static void *save_new(const struct sr_dev_inst *device, PacketWriter writer)
{
	KeptCapture *capture = kept_capture_of(device);

	if (!capture)
		return NULL;

	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&capture->lock);
	Save *save = g_new(Save, 1);
	size_t largest = 0;

	*save = (Save){ .capture = capture,
		        .writer = writer,
		        .tracks = g_array_new(FALSE, FALSE, sizeof(Track)),
		        .state = capture->events->len || capture->clock.has_start ? HOLDING
		                                                                  : PASSING };
	for (guint i = 0; i < capture->streams->len; i++) {
		const KeptStream *kept = capture->streams->pdata[i];
		size_t size = sample_tape_sample_size(kept->later_frames);

		if (kept->channel ? !kept->channel->enabled : !has_enabled_logic(device))
			continue;

		SampleTape *held = sample_tape_new(size);

		g_array_append_vals(
			save->tracks,
			&(Track){ kept, held, { .tape = held }, { .tape = kept->later_frames } },
			1);
		largest = MAX(largest, size);
	}
	save->block = g_malloc(BLOCK_SAMPLES * largest);
	return save;
}

static void save_free(void *data)
{
	Save *save = data;

	for (guint i = 0; i < save->tracks->len; i++)
		sample_tape_free(track_at(save, i)->held);
	g_array_unref(save->tracks);
	kept_capture_unref(save->capture);
	g_free(save->block);
	g_free(save);
}

typedef struct {
	const Save *save;
	GError **error;
	bool is_written;
} Attempt;

static void write_built(void *data, const struct sr_datafeed_packet *packet, const PacketNote *note)
{
	Attempt *attempt = data;
	const PacketWriter *writer = &attempt->save->writer;

	attempt->is_written = writer->write(writer->data, packet, note, attempt->error);
}

/* PulseView calls all analog values volts, so even its own are sent in packets of ours. */
static bool write_samples(const Save *save, const Track *track, void *samples, size_t count,
                          GError **error)
{
	Attempt attempt = { save, error, true };
	BusOutlet outlet = { .deliver = write_built,
		             .data = &attempt,
		             .analog = &(AnalogOutlet){ track->kept->channel,
		                                        track->kept->meaning } };

	if (track->kept->channel)
		packet_send_analog(&outlet, &save->note, 0, samples, count);
	else
		packet_send_logic(&outlet, &save->note, samples,
		                  sample_tape_sample_size(track->held), count);
	return attempt.is_written;
}

/* Writes what the tape has before `end`, which is no more than a block away. */
static bool play(Save *save, const Track *track, TapeHead *head, uint64_t end, GError **error)
{
	size_t count = MIN(end, sample_tape_length(head->tape)) - head->position;

	return !count || (tape_head_read(head, save->block, count, error) &&
	                  write_samples(save, track, save->block, count, error));
}

static bool play_to(Save *save, uint64_t end, bool with_later_frames, GError **error)
{
	while (save->position < end) {
		save->position = MIN(end, save->position + BLOCK_SAMPLES);
		for (guint i = 0; i < save->tracks->len; i++) {
			Track *track = track_at(save, i);
			uint64_t past_first = save->position -
			                      MIN(save->position, sample_tape_length(track->held));

			if (!play(save, track, &track->first, save->position, error) ||
			    (with_later_frames &&
			     !play(save, track, &track->later, past_first, error)))
				return false;
		}
	}
	return true;
}

static bool has_later_frames(const Save *save)
{
	for (guint i = 0; i < save->tracks->len; i++)
		if (sample_tape_length(track_at(save, i)->kept->later_frames))
			return true;
	return false;
}

static bool write_whole(Save *save, GError **error)
{
	const KeptCapture *capture = save->capture;

	save->state = WRITTEN;
	if (capture->error) {
		g_propagate_prefixed_error(
			error, g_error_copy(capture->error),
			"the frames after the first could not be kept for saving: ");
		return false;
	}
	/* A range that spans a frame cannot be told from a plain save. */
	if (has_later_frames(save))
		log_notice("all frames are saved, whichever is shown or selected");
	save->note.clock = (CaptureClock){ capture->clock.has_start, capture->clock.start_ns, 0 };
	for (guint i = 0; i < capture->events->len; i++) {
		KeptEvent event = g_array_index(capture->events, KeptEvent, i);

		if (!play_to(save, event.position, true, error))
			return false;
		if (event.type == SR_DF_FRAME_BEGIN)
			save->note.clock.frame_start = event.frame_start;
		if (!save->writer.write(save->writer.data,
		                        &(struct sr_datafeed_packet){ .type = event.type },
		                        &save->note, error))
			return false;
	}
	return play_to(save, capture->length, true, error);
}

/* Where a part lies in the frame is not known, so it has no marks and no start time. */
static bool write_as_part(Save *save, GError **error)
{
	save->state = PASSING;
	return play_to(save, save->capture->length, false, error);
}

/* How many of the tracks hold all of their first frame. */
static size_t count_whole_tracks(const Save *save)
{
	size_t count = 0;

	for (guint i = 0; i < save->tracks->len; i++)
		count += sample_tape_length(track_at(save, i)->held) >=
		         track_at(save, i)->kept->first_length;
	return count;
}

/* Of channels that differ in length, PulseView saves as many samples as any one of them has. */
static bool write_at_end(Save *save, GError **error)
{
	for (guint i = 0; i < save->tracks->len; i++)
		if (sample_tape_length(track_at(save, i)->held) ==
		            track_at(save, i)->kept->first_length &&
		    sample_tape_length(track_at(save, i)->kept->later_frames))
			return write_whole(save, error);
	if (has_later_frames(save))
		return fail(error, ERROR_ARGUMENT,
		            "nothing is saved: PulseView takes a range from the first frame, "
		            "whichever is shown. Save all frames, and cut that file with the "
		            "import options skip and stop");
	return write_as_part(save, error);
}

static bool hold(Save *save, Track *track, const void *samples, size_t count, GError **error)
{
	if (!sample_tape_append(track->held, samples, count, error))
		return false;
	if (count_whole_tracks(save) == save->tracks->len)
		return write_whole(save, error);
	if (save->capture->events->len ||
	    sample_tape_stored_bytes(track->held) <= MOST_BYTES_FOR_START)
		return true;
	log_notice("the start time is left out: the capture has too many edges for PulseView to "
	           "save it");
	return write_as_part(save, error);
}

static Track *find_track(const Save *save, const struct sr_channel *channel)
{
	for (guint i = 0; i < save->tracks->len; i++)
		if (track_at(save, i)->kept->channel == channel)
			return track_at(save, i);
	return NULL;
}

static bool take_samples(Save *save, Track *track, void *samples, size_t count, GError **error)
{
	if (save->state == HOLDING)
		return hold(save, track, samples, count, error);
	return save->state == WRITTEN || write_samples(save, track, samples, count, error);
}

/* PulseView's analog packets have one channel each, and floats. */
static bool save_packet(void *data, const struct sr_datafeed_packet *packet, GError **error)
{
	Save *save = data;
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&save->capture->lock);
	const struct sr_datafeed_logic *logic = packet->payload;
	const struct sr_datafeed_analog *analog = packet->payload;
	Track *track;

	if (packet->type == SR_DF_LOGIC && (track = find_track(save, NULL)))
		return take_samples(save, track, logic->data,
		                    logic->length / sample_tape_sample_size(track->held), error);
	if (packet->type == SR_DF_ANALOG &&
	    (track = find_track(save, analog->meaning->channels->data)))
		return take_samples(save, track, analog->data, analog->num_samples, error);
	if (packet->type == SR_DF_END && save->state == HOLDING && !write_at_end(save, error))
		return false;
	return save->writer.write(save->writer.data, packet, NULL, error);
}

static bool is_chosen(G_GNUC_UNUSED const char *id)
{
	return true;
}

const OutputHooks pulseview_output_hooks = {
	.is_chosen = is_chosen,
	.relay_new = save_new,
	.relay_packet = save_packet,
	.relay_free = save_free,
};
