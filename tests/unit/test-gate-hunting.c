/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Deglitching, pulse triggers, frames, the last moments and lower rates, in every combination,
 * against a plain reference that looks at every sample. Both write what the client gets as text: a
 * digit for each sample, "!" for a trigger mark, and brackets around a frame. The three channels
 * lie among few or many others, with or without an analog one.
 */
#include <inttypes.h>

#include "bus/path.h"
#include "capture.h"
#include "runs/state-bits.h"

/* At this rate a sample lasts a nanosecond. */
#define DEVICE_RATE SR_GHZ(1)

enum { CHANNELS = 3, MOST_CHANNELS = 130, SEEDS = 10000 };

typedef struct {
	GRand *random;
	SampleShape shape;
	struct sr_channel all_channels[MOST_CHANNELS], *channels; /* the three that move */
	GSList *channel_list;
	GByteArray *raw_stream, *stream; /* a byte for each sample, before and after deglitching */
	struct {
		const struct sr_trigger *trigger;
		uint64_t limit, frames, downsample, capture_ratio;
	} settings;
	TriggerPattern pattern;
	size_t glitch_width;
	GArray *glitch_channels;
	struct {
		int channel, level;
		bool is_longer;
		size_t width;
	} pulse;
} Trial;

typedef struct {
	const Trial *trial;
	GString *packets, *frame_reports, *values;
	bool has_loss, is_complete;
} Outcome;

static size_t pick(Trial *trial, int least, int most)
{
	return (size_t)g_rand_int_range(trial->random, least, most + 1);
}

static int level_at(const GByteArray *samples, int channel, size_t at)
{
	return samples->data[at] >> channel & 1;
}

static int number_of(const struct sr_channel *channel)
{
	return *channel->name - 'a';
}

/* ---- The reference ---- */

static void deglitch_channel(Trial *trial, int channel)
{
	const GByteArray *raw = trial->raw_stream;

	for (size_t at = 0, end; at < raw->len; at = end) {
		for (end = at;
		     end < raw->len && level_at(raw, channel, end) == level_at(raw, channel, at);)
			end++;

		bool is_glitch = at && end < raw->len && end - at < trial->glitch_width;

		if (is_glitch &&
		    level_at(trial->stream, channel, at - 1) != level_at(raw, channel, at))
			for (size_t i = at; i < end; i++)
				trial->stream->data[i] ^= (uint8_t)(1 << channel);
	}
}

static bool matches(const struct sr_trigger_match *match, const GByteArray *samples, size_t at)
{
	int now = level_at(samples, number_of(match->channel), at);
	int before = level_at(samples, number_of(match->channel), at ? at - 1 : 0);
	const bool holds[] = { [SR_TRIGGER_ZERO] = !now,
		               [SR_TRIGGER_ONE] = now,
		               [SR_TRIGGER_RISING] = now > before,
		               [SR_TRIGGER_FALLING] = now < before,
		               [SR_TRIGGER_EDGE] = now != before };

	return holds[match->match] || !match->channel->enabled;
}

static bool stages_end_at(const struct sr_trigger *trigger, const GByteArray *samples, size_t last)
{
	size_t count = trigger ? g_slist_length(trigger->stages) : 0;
	bool all_match = last + 1 >= count;

	for (size_t i = 0; all_match && i < count; i++) {
		const struct sr_trigger_stage *stage = g_slist_nth_data(trigger->stages, (guint)i);

		for (GSList *match = stage->matches; match; match = match->next)
			all_match &= matches(match->data, samples, last + 1 - count + i);
	}
	return all_match;
}

/* How many samples of the pulse's level come just before this one. */
static size_t level_samples_before(const Trial *trial, size_t at)
{
	size_t count = 0;

	while (count < at &&
	       level_at(trial->stream, trial->pulse.channel, at - 1 - count) == trial->pulse.level)
		count++;
	return count;
}

static bool pulse_fires_at(const Trial *trial, size_t at)
{
	bool has_level = level_at(trial->stream, trial->pulse.channel, at) == trial->pulse.level;
	size_t lasted = level_samples_before(trial, at);

	if (trial->pulse.is_longer)
		return has_level && lasted == trial->pulse.width;
	return !has_level && lasted && lasted < trial->pulse.width && lasted < at;
}

/* The first of the device's samples that fires in this one of the capture; SIZE_MAX if none. */
static size_t firing_within(const Trial *trial, const GByteArray *kept, size_t sample)
{
	size_t group = trial->settings.downsample, first = sample * group;

	if (trial->pattern.is_stop)
		return sample == kept->len && sample ? first : SIZE_MAX;
	if (!trial->pattern.kind)
		return sample < kept->len && stages_end_at(trial->settings.trigger, kept, sample)
		               ? first
		               : SIZE_MAX;
	for (size_t at = first; at < MIN(first + group, trial->stream->len); at++)
		if (pulse_fires_at(trial, at) &&
		    stages_end_at(trial->settings.trigger, trial->stream, at))
			return at;
	return SIZE_MAX;
}

static bool hides_a_pulse(const Trial *trial, size_t sample)
{
	size_t group = trial->settings.downsample;

	for (int channel = 0; channel < CHANNELS; channel++) {
		int changes = 0;

		for (size_t at = MAX(1, sample * group); at < (sample + 1) * group; at++)
			changes += level_at(trial->stream, channel, at) !=
			           level_at(trial->stream, channel, at - 1);
		if (changes > 1 && trial->channels[channel].enabled)
			return true;
	}
	return false;
}

static Outcome outcome_new(const Trial *trial)
{
	return (Outcome){ trial, g_string_new(NULL), g_string_new(NULL), g_string_new(NULL), false,
		          false };
}

static void expect_samples(const Trial *trial, const GByteArray *kept, size_t from, size_t to,
                           Outcome *outcome)
{
	for (size_t at = from; at < MIN(to, kept->len); at++) {
		g_string_append_c(outcome->packets, (char)('0' + kept->data[at]));
		if (trial->shape.analog_channels)
			g_string_append_c(
				outcome->values,
				(char)('0' +
			               trial->raw_stream
			                       ->data[(at + 1) * trial->settings.downsample - 1]));
		outcome->has_loss |= hides_a_pulse(trial, at);
	}
}

static void expect_report(const Trial *trial, size_t frame, size_t start, size_t fired,
                          GString *reports)
{
	g_string_append_printf(reports, "frame %zu of %" PRIu64 " begins at 0.%09" PRIu64 " s",
	                       frame + 1, trial->settings.frames,
	                       start * trial->settings.downsample);
	if (fired != SIZE_MAX)
		g_string_append_printf(reports, ", trigger at 0.%09zu s", fired);
	g_string_append_printf(reports, " (sample %" PRIu64 " of the capture)\n",
	                       frame * trial->settings.limit);
}

static Outcome reference(const Trial *trial)
{
	const __typeof__(trial->settings) *settings = &trial->settings;
	Outcome outcome = outcome_new(trial);
	g_autoptr(GByteArray) kept = g_byte_array_new();
	bool has_trigger = settings->trigger || trial->pattern.kind || trial->pattern.is_stop;
	size_t ratio = trial->pattern.is_stop ? 100 : settings->capture_ratio;
	size_t most_before = has_trigger ? settings->limit * ratio / 100 : 0;
	size_t frame = 0, wanted = MAX(1, settings->frames);

	for (size_t at = settings->downsample; at <= trial->stream->len; at += settings->downsample)
		g_byte_array_append(kept, trial->stream->data + at - 1, 1);
	for (size_t at = 0, busy_until = 0; at <= kept->len && frame < wanted; at++) {
		size_t fired = at < busy_until ? SIZE_MAX : firing_within(trial, kept, at);
		size_t start = at - MIN(at, most_before);

		if (fired == SIZE_MAX)
			continue;
		busy_until = settings->limit ? start + settings->limit : SIZE_MAX;
		g_string_append(outcome.packets, settings->frames ? "[" : "");
		expect_samples(trial, kept, start, at, &outcome);
		g_string_append(outcome.packets, has_trigger ? "!" : "");
		expect_samples(trial, kept, at, busy_until, &outcome);
		g_string_append(outcome.packets, settings->frames ? "]" : "");
		if (settings->frames)
			expect_report(trial, frame, start, has_trigger ? fired : SIZE_MAX,
			              outcome.frame_reports);
		outcome.is_complete = ++frame == wanted && busy_until <= kept->len;
	}
	return outcome;
}

/* ---- The gate ---- */

static void write_packet(void *data, const struct sr_datafeed_packet *packet,
                         G_GNUC_UNUSED const PacketNote *note)
{
	const Outcome *outcome = data;
	const struct sr_datafeed_logic *logic = packet->payload;
	const struct sr_datafeed_analog *analog = packet->payload;
	GString *text = outcome->packets;

	for (size_t i = 0; packet->type == SR_DF_LOGIC && i < logic->length; i += logic->unitsize) {
		char digit = '0';

		for (int bit = outcome->trial->channels->index, n = 0; n < CHANNELS; bit++, n++)
			digit = (char)(digit |
			               (((const uint8_t *)logic->data)[i + bit / 8] >> bit % 8 & 1)
			                       << n);
		g_string_append_c(text, digit);
	}
	for (size_t i = 0; packet->type == SR_DF_ANALOG && i < analog->num_samples; i++)
		g_string_append_c(outcome->values,
		                  (char)('0' + (int)((const float *)analog->data)[i]));
	g_string_append(text, packet->type == SR_DF_TRIGGER       ? "!"
	                      : packet->type == SR_DF_FRAME_BEGIN ? "["
	                      : packet->type == SR_DF_FRAME_END   ? "]"
	                                                          : "");
}

/* Runs are cut anywhere, and come in batches of any size. The analog value is the raw levels. */
static void pass_in_random_pieces(Trial *trial, Path *path)
{
	const GByteArray *stream = trial->raw_stream;
	size_t words = shape_run_words(&trial->shape);

	for (size_t at = 0; at < stream->len;) {
		size_t most = pick(trial, 0, 12), count = 0;
		g_autofree uint64_t *runs = g_new0(uint64_t, most * words + 1);

		for (uint64_t *run = runs; count < most && at < stream->len;
		     count++, run += words) {
			size_t start = at, end = at + pick(trial, 1, pick(trial, 0, 1) ? 3 : 60);

			while (at < MIN(end, stream->len) &&
			       stream->data[at] == stream->data[start])
				at++;
			run[RUN_LENGTH] = at - start;
			state_put_bits(run + RUN_STATE, (size_t)trial->channels->index, 7,
			               stream->data[start]);
			if (trial->shape.analog_channels)
				state_set_analog(run + RUN_STATE,
				                 shape_analog_offset(&trial->shape, 0),
				                 stream->data[start]);
		}
		path_send_runs(path, runs, count);
	}
}

/* Returns false if the settings are refused. */
static bool run_path(Trial *trial, Outcome *outcome)
{
	g_autoptr(GString) said = g_string_new(NULL);
	g_autoptr(GError) error = NULL;
	AnalogOutlet analog = { &(struct sr_channel){ .enabled = TRUE }, { 0 } };
	CaptureRequest request = {
		.settings = { .samplerate = DEVICE_RATE / trial->settings.downsample,
		              .limit_samples = trial->settings.limit,
		              .limit_frames = trial->settings.frames,
		              .capture_ratio = trial->settings.capture_ratio,
		              .pattern = trial->pattern },
		.trigger = trial->settings.trigger,
		.channels = trial->channel_list,
		.glitch_seconds = (double)trial->glitch_width / (double)DEVICE_RATE,
		.glitch_channels = trial->glitch_channels
	};
	Path *path = path_new(&trial->shape, DEVICE_RATE,
	                      &(BusOutlet){ .deliver = write_packet,
	                                    .data = outcome,
	                                    .analog = &analog,
	                                    .request = &request },
	                      NULL);

	if (!path)
		return false;
	collect_log(said);
	path_open(path);
	pass_in_random_pieces(trial, path);
	path_end(path, SOURCE_WAS_STOPPED, &error);
	g_assert_no_error(error);
	collect_log(NULL);
	for (const char *line = said->str; (line = strstr(line, "frame ")); line++)
		g_string_append_len(outcome->frame_reports, line, strchr(line, '\n') + 1 - line);
	outcome->has_loss = strstr(said->str, "are lost");
	outcome->is_complete = !path_wants_more(path);
	path_free(path);
	return true;
}

/* ---- Random trials ---- */

static void make_stream(Trial *trial)
{
	uint8_t levels = (uint8_t)pick(trial, 0, 7);
	int longest = pick(trial, 0, 1) ? 6 : 40;

	for (size_t runs = pick(trial, 0, 120); runs; runs--) {
		for (size_t length = pick(trial, 1, longest); length; length--)
			g_byte_array_append(trial->raw_stream, &levels, 1);
		levels ^=
			pick(trial, 0, 3) ? 1U << pick(trial, 0, CHANNELS - 1) : pick(trial, 0, 7);
	}
}

static struct sr_trigger *make_stages(Trial *trial)
{
	struct sr_trigger *trigger = sr_trigger_new(NULL);

	for (size_t stages = pick(trial, 0, 2) ? 1 : pick(trial, 2, 3); stages; stages--)
		sr_trigger_match_add(sr_trigger_stage_add(trigger),
		                     &trial->channels[pick(trial, 0, CHANNELS - 1)],
		                     (int)pick(trial, SR_TRIGGER_ZERO, SR_TRIGGER_EDGE), 0);
	return trigger;
}

static char *make_pulse(Trial *trial)
{
	trial->pulse.channel = (int)pick(trial, 0, CHANNELS - 1);
	trial->pulse.level = (int)pick(trial, 0, 1);
	trial->pulse.is_longer = pick(trial, 0, 1);
	trial->pulse.width = pick(trial, trial->pulse.is_longer ? 0 : 2, 25);
	return g_strdup_printf("%s %s %c %zuns", trial->channels[trial->pulse.channel].name,
	                       trial->pulse.level ? "high" : "low",
	                       trial->pulse.is_longer ? '>' : '<', trial->pulse.width);
}

static void make_channels(Trial *trial)
{
	static char names[CHANNELS + 1][2] = { "a", "b", "c", "-" };
	int count = pick(trial, 0, 2) ? CHANNELS : (int)pick(trial, CHANNELS, MOST_CHANNELS);
	int first = (int)pick(trial, 0, count - CHANNELS);

	trial->shape = (SampleShape){ (size_t)count, !pick(trial, 0, 3), false };
	trial->channels = trial->all_channels + first;
	for (int i = count - 1; i >= 0; i--) {
		trial->all_channels[i] = (struct sr_channel){
			.index = i,
			.type = SR_CHANNEL_LOGIC,
			.enabled = pick(trial, 0, 5) != 0,
			.name = names[i < first ? CHANNELS : MIN(i - first, CHANNELS)]
		};
		trial->channel_list = g_slist_prepend(trial->channel_list, &trial->all_channels[i]);
	}
}

static void make_deglitching(Trial *trial)
{
	trial->stream = g_byte_array_append(g_byte_array_new(), trial->raw_stream->data,
	                                    trial->raw_stream->len);
	trial->glitch_width = pick(trial, 0, 2) ? 0 : pick(trial, 1, 30);
	trial->glitch_channels =
		pick(trial, 0, 1) ? g_array_new(FALSE, FALSE, sizeof(size_t)) : NULL;
	for (int i = 0; i < CHANNELS; i++) {
		if (trial->glitch_channels && pick(trial, 0, 1))
			continue;
		if (trial->glitch_channels)
			g_array_append_vals(trial->glitch_channels,
			                    &(size_t){ trial->channels[i].index }, 1);
		deglitch_channel(trial, i);
	}
}

static void make_trial(Trial *trial, guint32 seed)
{
	static const uint64_t factors[] = { 2, 4, 5, 8, 10, 16 };

	*trial = (Trial){ .random = g_rand_new_with_seed(seed), .raw_stream = g_byte_array_new() };
	make_channels(trial);
	make_stream(trial);
	make_deglitching(trial);

	bool is_stop = seed % 8 == 0;
	g_autofree char *pattern = is_stop    ? g_strdup("stop")
	                           : seed % 2 ? make_pulse(trial)
	                                      : g_strdup("");
	__typeof__(trial->settings) *settings = &trial->settings;

	g_assert_true(trigger_pattern_read(&trial->pattern, pattern, DEVICE_RATE, NULL));

	settings->trigger = !is_stop && pick(trial, 0, 1) ? make_stages(trial) : NULL;
	settings->frames = pick(trial, 0, is_stop ? 1 : 6);
	settings->limit = pick(trial, settings->frames || is_stop, pick(trial, 0, 1) ? 5 : 80);
	settings->capture_ratio =
		(unsigned)(pick(trial, 0, 1) ? pick(trial, 0, 100) : 100 * pick(trial, 0, 1));
	settings->downsample =
		pick(trial, 0, 1) ? 1 : factors[pick(trial, 0, G_N_ELEMENTS(factors) - 1)];
}

static void trial_clear(Trial *trial)
{
	sr_trigger_free((struct sr_trigger *)trial->settings.trigger);
	trigger_pattern_clear(&trial->pattern);
	g_slist_free(trial->channel_list);
	g_byte_array_unref(trial->stream);
	g_byte_array_unref(trial->raw_stream);
	g_clear_pointer(&trial->glitch_channels, g_array_unref);
	g_rand_free(trial->random);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

static void outcome_clear(Outcome *outcome)
{
	g_string_free(outcome->packets, TRUE);
	g_string_free(outcome->values, TRUE);
	g_string_free(outcome->frame_reports, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

static void test_random_trials(void)
{
	unsigned refused = 0, repeated_pulses = 0, losses = 0;

	for (guint32 seed = 0; seed < SEEDS; seed++) {
		g_auto(Trial) trial;

		make_trial(&trial, seed);

		g_auto(Outcome) got = outcome_new(&trial);
		g_auto(Outcome) wanted = reference(&trial);

		/* Only a trigger that can never fire may be refused. */
		if (!run_path(&trial, &got)) {
			g_assert_cmpstr(wanted.packets->str, ==, "");
			refused++;
			continue;
		}

		g_assert_cmpstr(got.values->str, ==, wanted.values->str);
		g_assert_cmpstr(got.packets->str, ==, wanted.packets->str);
		g_assert_cmpstr(got.frame_reports->str, ==, wanted.frame_reports->str);
		g_assert_cmpint(got.has_loss, ==, wanted.has_loss);
		g_assert_cmpint(got.is_complete, ==, wanted.is_complete);
		repeated_pulses += trial.pattern.kind && strstr(got.packets->str, "][");
		losses += got.has_loss;
	}
	g_assert_cmpuint(refused, >, SEEDS / 100);
	g_assert_cmpuint(repeated_pulses, >, SEEDS / 10);
	g_assert_cmpuint(losses, >, SEEDS / 10);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	collect_log(NULL);
	g_test_add_func("/gate-hunting/random-trials", test_random_trials);
	return g_test_run();
}
