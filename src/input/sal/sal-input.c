/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/sal/sal-input.h"

#include <inttypes.h>
#include <math.h>

#include "base/error.h"
#include "base/log.h"
#include "base/si.h"
#include "input/sal/sal-channel.h"
#include "input/sal/sal-meta.h"
#include "input/zip/damage.h"
#include "input/zip/level-runs.h"
#include "input/zip/local-headers.h"
#include "input/zip/named-channels.h"

enum { CHANGES_BETWEEN_CHECKS = 4096 };

typedef struct {
	Pipeline *pipeline;
	Archive *archive;
	SalMeta meta;
	GPtrArray *names, *channels; /* of the declared ones */
	double rate;
	uint64_t first, last; /* the samples that are kept, as the members count them */
	GError *loss;         /* why a channel is left out */
} SalReader;

static SalChannel *channel_at(const SalReader *reader, size_t index)
{
	return reader->channels->pdata[index];
}

static bool recognises(const char *start, size_t size)
{
	return zip_start_has_member(start, size,
	                            (const char *const[]){ "digital-*.bin", "analog-*.bin",
	                                                   "instrument-*.bin", "trigger-store.bin",
	                                                   NULL });
}

static void *open_reader(G_GNUC_UNUSED const Options *options, Pipeline *pipeline,
                         G_GNUC_UNUSED GError **error)
{
	SalReader *reader = g_new0(SalReader, 1);

	reader->pipeline = pipeline;
	reader->names = g_ptr_array_new();
	reader->channels = g_ptr_array_new_with_free_func(sal_channel_free);
	reader->last = UINT64_MAX;
	return reader;
}

static void close_reader(void *data)
{
	SalReader *reader = data;

	g_clear_error(&reader->loss);
	g_ptr_array_unref(reader->channels);
	g_ptr_array_unref(reader->names);
	sal_meta_clear(&reader->meta);
	archive_free(reader->archive);
	g_free(reader);
}

/* A channel that has not one sound sample is left out, so that the others are not lost with it. */
static bool add_channel(SalReader *reader, const SalEntry *entry, size_t count, GError **error)
{
	g_autoptr(GError) damage = NULL;
	const Member *member = archive_find(reader->archive, entry->member, &damage);
	g_autoptr(SalChannel) channel =
		member ? sal_channel_new(reader->archive, member, count) : NULL;

	if (channel && channel->is_of_unknown_version)
		return damage_report(channel->damage, error);
	if (!channel || !channel->run_end) {
		fail(first_damage(&reader->loss), ERROR_DATA, "channel %s is left out: %s",
		     excerpt_of(entry->name).text, (channel ? channel->damage : damage)->message);
		return true;
	}
	if (reader->channels->len && channel->rate != reader->rate)
		return fail(error, ERROR_DATA,
		            "%s is sampled at %s and %s at %s; choose channels of one rate with "
		            "signals=",
		            excerpt_of(reader->names->pdata[0]).text, si(reader->rate, "Hz").text,
		            excerpt_of(entry->name).text, si(channel->rate, "Hz").text);
	reader->rate = channel->rate;
	reader->first = MAX(reader->first, channel->first);
	reader->last = MIN(reader->last, channel->last);
	g_ptr_array_add(reader->names, entry->name);
	g_ptr_array_add(reader->channels, g_steal_pointer(&channel));
	return true;
}

static bool add_chosen_channels(SalReader *reader, GError **error)
{
	const GArray *entries = reader->meta.digital;
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	for (guint i = 0; i < entries->len; i++)
		g_ptr_array_add(names, g_array_index(entries, SalEntry, i).name);

	g_autoptr(GArray) picks = choose_named_channels(reader->pipeline, names, names->len, error);

	for (guint i = 0; picks && i < picks->len; i++)
		if (!add_channel(reader, &g_array_index(entries, SalEntry, picked_signal(picks, i)),
		                 picks->len, error))
			return false;
	return picks && (reader->channels->len || damage_report(reader->loss, error));
}

/* No header states the length. All members have the same, and the smallest is soonest walked. */
static uint64_t count_samples(const SalReader *reader)
{
	const Member *smallest = channel_at(reader, 0)->member;

	for (guint i = 1; i < reader->channels->len; i++)
		if (channel_at(reader, i)->member->size < smallest->size)
			smallest = channel_at(reader, i)->member;

	g_autoptr(SalChannel) channel =
		sal_channel_new(reader->archive, smallest, reader->channels->len);

	sal_channel_seek(channel, MIN(reader->last, INT64_MAX));

	uint64_t end = MIN(MAX(channel->run_end, channel->chunk_end), reader->last);

	return end - MIN(end, reader->first);
}

static uint64_t trigger_sample(const SalReader *reader)
{
	double sample = round(reader->meta.trigger_time * reader->rate);

	return reader->meta.trigger_time >= 0 && sample < 0x1p63 &&
	                       (uint64_t)sample >= reader->first
	               ? (uint64_t)sample - reader->first
	               : NO_TRIGGER;
}

/* The members state the time of the capture's sample 0, which trimming may have taken away. */
static void state_start_time(const SalReader *reader)
{
	long double start = channel_at(reader, 0)->start_ms;

	if (start >= 1)
		marks_set_start_seconds(pipeline_marks(reader->pipeline),
		                        start / 1000 + (long double)reader->first / reader->rate);
}

static bool check_has_digital(const SalMeta *meta, GError **error)
{
	if (!meta->digital->len)
		return damage_report(meta->damage, error) &&
		       fail(error, ERROR_DATA,
		            "the file has no digital channel, and its analog ones cannot be "
		            "read. " SAL_WAY_OUT);
	if (meta->others)
		log_notice("%u analog or other channel%s left out: only the digital ones of a .sal "
		           "file can be read. Logic 2's CSV export has them all",
		           meta->others, meta->others > 1 ? "s are" : " is");
	return true;
}

static bool read_head(void *data, const SeekableFile *file, GError **error)
{
	SalReader *reader = data;

	reader->archive = archive_open(file, "a Saleae capture", error);
	if (!reader->archive || !sal_meta_read(&reader->meta, reader->archive, error) ||
	    !check_has_digital(&reader->meta, error) || !add_chosen_channels(reader, error))
		return false;
	if (reader->last <= reader->first)
		return fail(error, ERROR_DATA, "the file's trimmed range holds no samples");
	if (reader->meta.damage)
		log_notice("the channels' names and the trigger mark are lost with 'meta.json'");
	state_start_time(reader);
	return level_runs_declare(reader->pipeline, reader->names, reader->rate,
	                          count_samples(reader), trigger_sample(reader), error);
}

/* The channel whose run ends first, and in `*others_end` the first end of another's. */
static size_t find_earliest(const uint64_t *ends, size_t count, uint64_t *others_end)
{
	uint64_t first = UINT64_MAX, second = UINT64_MAX;
	size_t earliest = 0;

	for (size_t i = 0; i < count; i++) {
		second = MIN(second, MAX(first, ends[i]));
		earliest = ends[i] < first ? i : earliest;
		first = MIN(first, ends[i]);
	}
	*others_end = second;
	return earliest;
}

/* Hands on changes up to `*end`, which it lowers if a channel ends first, or no more is wanted. */
static bool merge_channels(SalReader *reader, LevelRuns *runs, uint64_t *end, GError **error)
{
	uint64_t ends[MOST_LEVEL_CHANNELS] = { 0 }, others_end, changes = 0;
	size_t count = reader->channels->len;

	for (size_t i = 0; i < count; i++) {
		ends[i] = channel_at(reader, i)->run_end;
		runs->levels |= (uint64_t)channel_at(reader, i)->level << i;
	}
	for (size_t i; ends[i = find_earliest(ends, count, &others_end)] < *end;) {
		SalChannel *channel = channel_at(reader, i);

		for (uint64_t at; (at = channel->run_end) <= others_end && at < *end;) {
			if ((!(++changes % CHANGES_BETWEEN_CHECKS) &&
			     !pipeline_wants_more(reader->pipeline)) ||
			    !sal_channel_next_run(channel))
				*end = at;
			else if (channel->level != (runs->levels >> i & 1) &&
			         !level_runs_flip(runs, at - reader->first, UINT64_C(1) << i,
			                          error))
				return false;
		}
		ends[i] = channel->run_end;
	}
	return true;
}

static bool report_damage(SalReader *reader, uint64_t end, GError **error)
{
	const char *longer = NULL;

	for (guint i = 0; i < reader->channels->len; i++) {
		SalChannel *channel = channel_at(reader, i);
		bool goes_on = sal_channel_seek(channel, end);

		if (!goes_on && channel->damage && (end < reader->last || channel->run_end < end))
			return damage_report_at(channel->damage,
			                        channel->run_end -
			                                MIN(channel->run_end, reader->first),
			                        reader->rate, error);
		longer = goes_on && end < reader->last ? reader->names->pdata[i] : longer;
	}
	if (longer)
		log_notice("the import ends with the shortest channel, though %s goes on; signals= "
		           "chooses the channels",
		           excerpt_of(longer).text);
	return archive_check_whole(reader->archive, error) && damage_report(reader->loss, error) &&
	       damage_report(reader->meta.damage, error);
}

static bool read_body(void *data, GError **error)
{
	SalReader *reader = data;
	Span window = pipeline_window(reader->pipeline);
	uint64_t kept = reader->last - reader->first;
	uint64_t start = reader->first + MIN(window.start, kept);
	uint64_t end = reader->first + MIN(window.stop, kept);
	g_auto(LevelRuns) runs = { 0 };

	for (guint i = 0; i < reader->channels->len; i++)
		if (!sal_channel_seek(channel_at(reader, i), start))
			start = end = MAX(reader->first, MIN(end, channel_at(reader, i)->run_end));
	level_runs_init(&runs, reader->pipeline, start - reader->first);
	return (start == end || merge_channels(reader, &runs, &end, error)) &&
	       level_runs_finish(&runs, end - reader->first, error) &&
	       (!pipeline_wants_more(reader->pipeline) || report_damage(reader, end, error));
}

const InputFormat sal_input = {
	.id = "sal",
	.name = "Saleae",
	.description = "Saleae Logic 2 capture",
	.extensions = (const char *const[]){ "sal", NULL },
	.need = READS_FILE,
	.recognises = recognises,
	.open = open_reader,
	.close = close_reader,
	.file = { read_head, read_body },
};
