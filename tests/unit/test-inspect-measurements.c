/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The inspection's measurements against a count sample by sample, and its memory. */
#include <math.h>

#include "output/inspect/identify/spikes.h"
#include "probe-case.h"

typedef struct {
	uint64_t edges, high_time, shortest[2];
} Counted;

static bool level_at(const uint8_t *samples, size_t unitsize, size_t sample, size_t channel)
{
	return samples[sample * unitsize + channel / 8] >> channel % 8 & 1;
}

static void count_frame(Counted *counted, const uint8_t *samples, size_t unitsize, size_t length,
                        size_t channel)
{
	size_t last_edge = 0;

	for (size_t i = 0; i < length; i++) {
		bool level = level_at(samples, unitsize, i, channel);
		uint64_t *shortest = &counted->shortest[!level];

		counted->high_time += level;
		if (!i || level == level_at(samples, unitsize, i - 1, channel))
			continue;
		if (last_edge && (!*shortest || i - last_edge < *shortest))
			*shortest = i - last_edge;
		counted->edges++;
		last_edge = i;
	}
}

static uint8_t *random_samples(GRand *random, size_t channels, size_t unitsize, size_t length)
{
	uint8_t *samples = g_malloc0(length * unitsize);
	unsigned calm = 1 + random_below(random, 30);

	for (size_t i = 0; i < length; i++) {
		size_t channel = random_below(random, (unsigned)channels);

		if (i)
			memcpy(samples + i * unitsize, samples + (i - 1) * unitsize, unitsize);
		if (!i || !random_below(random, calm))
			samples[i * unitsize + channel / 8] ^= (uint8_t)(1 << channel % 8);
	}
	return samples;
}

/* In packets of any size, some of which come with their runs. */
static void send(Survey *survey, GRand *random, const uint8_t *samples, size_t unitsize,
                 size_t length)
{
	for (size_t done = 0, count; done < length; done += count) {
		count = 1 + random_below(random, (unsigned)(length - done));

		g_autofree uint32_t *ends = g_new(uint32_t, count);
		Samples packet = { samples + done * unitsize, unitsize, count, ends, 0 };
		bool has_runs = g_rand_boolean(random);

		for (size_t i = 1; has_runs && i <= count; i++)
			if (i == count || memcmp(samples + (done + i - 1) * unitsize,
			                         samples + (done + i) * unitsize, unitsize) != 0)
				ends[packet.run_count++] = (uint32_t)i;
		survey_add_logic(survey, &packet);
	}
	survey_end_frame(survey);
}

static void assert_counted(const Track *track, const Counted *counted, uint64_t length)
{
	PulseMeter unchanging = { .time_at[1] = track->first_level ? length : 0 };
	const PulseMeter *meter = track->meter ? track->meter : &unchanging;

	g_assert_cmpuint(meter->edges, ==, counted->edges);
	g_assert_cmpuint(meter->time_at[1], ==, counted->high_time);
	g_assert_cmpuint(meter->shortest[0], ==, counted->shortest[0]);
	g_assert_cmpuint(meter->shortest[1], ==, counted->shortest[1]);
}

static void test_against_samples(void)
{
	static const size_t widths[] = { 1, 9, 64, 65, 200 };

	for (guint32 seed = 0; seed < 30; seed++) {
		g_autoptr(ProbeCase) probe = probe_case_new(seed);
		size_t channels = widths[seed % G_N_ELEMENTS(widths)],
		       unitsize = (channels + 7) / 8;
		g_autofree Counted *counted = g_new0(Counted, channels);

		probe->recording.unitsize = unitsize;
		for (size_t i = 0; i < channels; i++)
			g_array_append_vals(probe->recording.logic,
			                    &(OutputChannel){ .index = (int)i }, 1);

		g_autoptr(Survey) survey = survey_new(&probe->recording);

		for (unsigned frames = 1 + random_below(probe->random, 4); frames--;) {
			size_t length =
				(size_t)random_between(probe->random, 1, 2e5 / (double)channels);
			g_autofree uint8_t *samples =
				random_samples(probe->random, channels, unitsize, length);

			send(survey, probe->random, samples, unitsize, length);
			for (size_t i = 0; i < channels; i++)
				count_frame(&counted[i], samples, unitsize, length, i);
		}
		for (size_t i = 0; i < channels; i++)
			assert_counted(&survey->tracks[i], &counted[i], survey->length);
	}
}

/* A line that begins low and has pulses of these widths, again and again. */
static PulseMeter meter_of(const unsigned *widths, size_t count, size_t repeats)
{
	PulseMeter meter = { 0 };
	uint64_t time = 0;

	pulse_meter_begin_frame(&meter, 0, false);
	for (size_t i = 0; i < count * repeats; i++) {
		time += widths[i % count];
		pulse_meter_add(&meter, &time, 1);
	}
	pulse_meter_end_frame(&meter, time + 1);
	return meter;
}

#define METER_OF(repeats, ...)                                                                     \
	meter_of((const unsigned[]){ __VA_ARGS__ },                                                \
	         sizeof((unsigned[]){ __VA_ARGS__ }) / sizeof(unsigned), repeats)

static void assert_rhythm(PulseMeter meter, RhythmKind kind, double period, double duty)
{
	Rhythm rhythm = pulse_meter_rhythm(&meter);

	g_assert_cmpint(rhythm.kind, ==, kind);
	g_assert_cmpfloat_with_epsilon(rhythm.period, period, 0.01 * period + 1e-9);
	g_assert_cmpfloat_with_epsilon(rhythm.duty, duty, 0.01);
}

static void test_rhythms(void)
{
	assert_rhythm(METER_OF(50, 75, 25), RHYTHM_STEADY, 100, 0.25);
	assert_rhythm(METER_OF(500, 1, 1, 2, 1), RHYTHM_STEADY, 2.5, 0.4);
	assert_rhythm(METER_OF(20, 900, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5), RHYTHM_BURSTS,
	              10, 0.5);
	assert_rhythm(METER_OF(100, 10, 10, 10, 30, 30, 30), RHYTHM_IRREGULAR, 40, 0.583);
	assert_rhythm(METER_OF(1, 89, 10), RHYTHM_NONE, 0, 0.1);
}

static void test_width_classes(void)
{
	for (unsigned width = 1; width < 1000; width++) {
		PulseMeter meter = METER_OF(1, 5, width);
		unsigned own = 0;

		while (!meter.pulses[own])
			own++;
		g_assert_cmpuint(width_class_start(own), <=, width);
		g_assert_cmpuint(width_class_start(own + 1), >, width);
	}
}

static uint64_t cautious_limit(PulseMeter meter)
{
	return spike_limit(&meter, PROBE_RATE, false);
}

static void test_spikes(void)
{
	g_assert_cmpuint(cautious_limit(METER_OF(9, 100, 100, 40, 2, 58, 100)), ==, 3);
	g_assert_cmpuint(cautious_limit(METER_OF(1, 1000, 1)), ==, 2);
	/* A strobe, and a clock with few samples. */
	g_assert_cmpuint(cautious_limit(METER_OF(50, 100, 1)), ==, 0);
	g_assert_cmpuint(cautious_limit(METER_OF(50, 1, 2, 2, 2)), ==, 0);
}

static void test_log_is_bounded_and_true(void)
{
	enum { EDGES = 3000000 };
	EdgeLog log = { 0 };
	LogPool pool = { 0 };

	for (uint64_t time = 1; time <= EDGES; time++) {
		if (log.count == log.room)
			edge_log_make_room(&log, &pool, time);
		log.edges[log.count++] = time;
		pool.latest_moment = time % 50000 ? pool.latest_moment : time;
	}
	g_assert_cmpuint(log.capacity, <, 150000);
	g_assert_cmpuint(log.edges[log.count - 1], ==, EDGES);
	for (size_t i = 1, gaps = 0; i < log.count; i++) {
		g_assert_cmpuint(log.edges[i] % 2, !=, i % 2);
		if (log.edges[i] == log.edges[i - 1] + 1)
			continue;

		Span gap = g_array_index(log.gaps, Span, gaps++);

		g_assert_cmpuint(gap.from, ==, log.edges[i - 1] + 1);
		g_assert_cmpuint(gap.to, ==, log.edges[i] - 1);
	}
	edge_log_clear(&log);
}

static double square(double phase)
{
	return CLAMP(40 * sin(phase), 0, 3.3);
}

static double ripple(double phase)
{
	return sin(phase) > 0 ? 5.1 : 4.9;
}

static double partly_unknown(double phase)
{
	return sin(phase) > 0 ? NAN : -2;
}

static AnalogMeter analog_meter_of(double (*signal)(double))
{
	AnalogMeter meter = { 0 };

	for (int i = 0; i < 1000; i++)
		analog_meter_add(&meter,
		                 &(Samples){ .data = &(float){ (float)signal(i * G_PI / 125) },
		                             .size = sizeof(float),
		                             .count = 1 });
	return meter;
}

static void test_analog(void)
{
	AnalogMeter sine = analog_meter_of(sin), logic = analog_meter_of(square),
		    rail = analog_meter_of(ripple), holes = analog_meter_of(partly_unknown);

	g_assert_cmpfloat_with_epsilon(sine.least, -1, 1e-3);
	g_assert_cmpfloat_with_epsilon(sine.greatest, 1, 1e-3);
	g_assert_cmpfloat_with_epsilon(analog_meter_mean(&sine), 0, 1e-6);
	g_assert_cmpfloat(analog_meter_mean(&holes), ==, -2);
	g_assert_true(analog_meter_has_two_levels(&logic));
	g_assert_false(analog_meter_has_two_levels(&sine));
	g_assert_false(analog_meter_has_two_levels(&rail));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/inspect/against-samples", test_against_samples);
	g_test_add_func("/inspect/rhythms", test_rhythms);
	g_test_add_func("/inspect/width-classes", test_width_classes);
	g_test_add_func("/inspect/spikes", test_spikes);
	g_test_add_func("/inspect/log-is-bounded-and-true", test_log_is_bounded_and_true);
	g_test_add_func("/inspect/analog", test_analog);
	return g_test_run();
}
