/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/measure/survey.h"

#include "output/level-watch.h"
#include "runs/edge-reader.h"

enum { RUNS_AT_ONCE = 512, MOST_KEPT_FRAMES = 1 << 16 };

/* Up to 64 channels are read as runs of one word, which is faster. More take the level watch. */
typedef struct SurveyReader {
	EdgeReader edges;
	Track *track_of_bit[MOST_PICKED_CHANNELS];
	uint64_t levels;
	LevelWatch watch;

	LogPool pool;
	bool is_in_frame;
	uint64_t frame_start;
} SurveyReader;

static size_t track_count(const Survey *survey)
{
	return survey->recording->logic->len;
}

static size_t bit_of(const Survey *survey, size_t track)
{
	return (size_t)output_channel(survey->recording->logic, track)->index;
}

static bool is_narrow(const Survey *survey)
{
	return track_count(survey) <= MOST_PICKED_CHANNELS;
}

Survey *survey_new(const Recording *recording)
{
	Survey *survey = g_new(Survey, 1);
	SurveyReader *reader = g_new0(SurveyReader, 1);

	*survey = (Survey){ .recording = recording,
		            .tracks = g_new0(Track, recording->logic->len),
		            .analog = g_new0(AnalogMeter, recording->analog->len),
		            .frames = g_array_new(FALSE, FALSE, sizeof(Span)),
		            .reader = reader };
	for (size_t i = 0; is_narrow(survey) && i < track_count(survey); i++)
		channel_pick_add(&reader->edges.pick, bit_of(survey, i));
	for (size_t i = 0; is_narrow(survey) && i < track_count(survey); i++)
		reader->track_of_bit[__builtin_ctzll(channel_pick_mask(
			&reader->edges.pick, bit_of(survey, i)))] = &survey->tracks[i];
	return survey;
}

void survey_free(Survey *survey)
{
	if (!survey)
		return;
	for (size_t i = 0; i < track_count(survey); i++) {
		edge_log_clear(&survey->tracks[i].log);
		g_free(survey->tracks[i].meter);
	}
	edge_reader_clear(&survey->reader->edges);
	level_watch_clear(&survey->reader->watch);
	g_array_unref(survey->frames);
	g_free(survey->reader);
	g_free(survey->tracks);
	g_free(survey->analog);
	g_free(survey);
}

/* A simulation has many channels that never change, so a meter is made only when one does. */
static void measure(const Survey *survey, Track *track)
{
	uint64_t frame_start = survey->reader->frame_start;

	if (!track->meter) {
		track->meter = g_new0(PulseMeter, 1);
		pulse_meter_begin_frame(track->meter, 0, track->first_level);
		pulse_meter_end_frame(track->meter, frame_start);
	}
	if (track->measured < track->log.count)
		pulse_meter_add(track->meter, track->log.edges + track->measured,
		                track->log.count - track->measured);
	track->measured = track->log.count;
}

static void make_room(Survey *survey, Track *track, uint64_t time)
{
	measure(survey, track);
	edge_log_make_room(&track->log, &survey->reader->pool, time);
	track->measured = track->log.count;
}

static inline void add_edge(Survey *survey, Track *track, uint64_t time)
{
	if (G_UNLIKELY(track->log.count == track->log.room))
		make_room(survey, track, time);
	track->log.edges[track->log.count++] = time;
}

/* A level that differs after a gap is no edge to be measured, but the log has to follow it. */
static void begin_track_frame(Survey *survey, Track *track, bool level)
{
	if (!survey->frame_count)
		track->first_level = level;
	if (level != (track->meter ? track->meter->level : track->first_level)) {
		add_edge(survey, track, survey->length);
		track->measured = track->log.count;
	}
	if (track->meter)
		pulse_meter_begin_frame(track->meter, survey->length, level);
}

static void begin_frame(Survey *survey, const uint8_t *sample, size_t size)
{
	SurveyReader *reader = survey->reader;

	reader->is_in_frame = true;
	reader->frame_start = survey->length;
	for (size_t i = 0; i < track_count(survey); i++)
		begin_track_frame(survey, &survey->tracks[i],
		                  sample[bit_of(survey, i) / 8] >> bit_of(survey, i) % 8 & 1);
	if (is_narrow(survey)) {
		reader->levels = channel_pick_levels(&reader->edges.pick, sample, size);
	} else {
		if (!survey->frame_count)
			level_watch_init(&reader->watch, survey->recording);
		level_watch_step(&reader->watch, &(Rows){ .count = 1, .logic = sample }, 0);
	}
	survey->frame_count++;
}

static void add_narrow_samples(Survey *survey, const Samples *samples)
{
	SurveyReader *reader = survey->reader;
	uint64_t time = survey->length, levels = reader->levels;
	NarrowRun runs[RUNS_AT_ONCE];

	edge_reader_enter(&reader->edges, samples);
	for (size_t count; (count = edge_reader_read(&reader->edges, runs, RUNS_AT_ONCE));)
		for (size_t i = 0; i < count; time += runs[i++].length) {
			for (uint64_t changed = runs[i].levels ^ levels; changed;
			     changed &= changed - 1)
				add_edge(survey, reader->track_of_bit[__builtin_ctzll(changed)],
				         time);
			levels = runs[i].levels;
		}
	reader->levels = levels;
}

static void add_wide_samples(Survey *survey, const Samples *samples)
{
	LevelWatch *watch = &survey->reader->watch;
	Rows rows = { .count = samples->count,
		      .logic = samples->data,
		      .are_equal = samples->run_count > 0 };

	for (size_t row = 0, run = 0; row < samples->count;) {
		uint64_t time = survey->length + row;

		if (samples->run_count) {
			rows.logic = samples_of_run(samples, run);
			level_watch_step(watch, &rows, 0);
			row = samples->run_ends[run++];
		} else {
			row = level_watch_step(watch, &rows, row);
		}
		for (size_t i = 0; i < watch->change_count; i++)
			add_edge(survey, &survey->tracks[watch->changes[i] / 2], time);
	}
}

void survey_add_logic(Survey *survey, const Samples *samples)
{
	if (!survey->reader->is_in_frame)
		begin_frame(survey, samples->data, samples->size);
	(is_narrow(survey) ? add_narrow_samples : add_wide_samples)(survey, samples);
	survey->length += samples->count;
}

void survey_end_frame(Survey *survey)
{
	Span frame = { survey->reader->frame_start, survey->length };

	if (!survey->reader->is_in_frame)
		return;
	survey->reader->is_in_frame = false;
	for (size_t i = 0; i < track_count(survey); i++)
		if (survey->tracks[i].meter) {
			measure(survey, &survey->tracks[i]);
			pulse_meter_end_frame(survey->tracks[i].meter, survey->length);
		}
	if (survey->frames->len < MOST_KEPT_FRAMES)
		g_array_append_val(survey->frames, frame);
}

uint64_t survey_sample_count(const Survey *survey)
{
	uint64_t count = survey->length;

	for (size_t i = 0; i < survey->recording->analog->len; i++)
		count = MAX(count, survey->analog[i].length);
	return count;
}
