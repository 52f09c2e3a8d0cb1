/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Triggers and limits on runs, against a plain reference that looks at every sample. */
#include "bus/path.h"
#include "capture.h"

enum { CHANNELS = 3 };

static bool matches(const struct sr_trigger_match *match, const GByteArray *samples, size_t at)
{
	int now = samples->data[at] >> match->channel->index & 1;
	int before = at ? samples->data[at - 1] >> match->channel->index & 1 : now;

	switch (match->match) {
	case SR_TRIGGER_ZERO:
		return !now;
	case SR_TRIGGER_ONE:
		return now;
	case SR_TRIGGER_RISING:
		return now > before;
	case SR_TRIGGER_FALLING:
		return now < before;
	default:
		return now != before;
	}
}

/* The number of samples if it never fires. */
static size_t reference_trigger_point(const struct sr_trigger *trigger, const GByteArray *samples)
{
	size_t stages = g_slist_length(trigger->stages);

	for (size_t start = 0; start + stages <= samples->len; start++) {
		bool all_match = true;
		size_t at = start;

		for (GSList *stage = trigger->stages; stage; stage = stage->next, at++)
			for (GSList *match = ((struct sr_trigger_stage *)stage->data)->matches;
			     match; match = match->next)
				all_match &= matches(match->data, samples, at);
		if (all_match)
			return at - 1;
	}
	return samples->len;
}

static struct sr_trigger *random_trigger(GRand *random, struct sr_channel *channels)
{
	struct sr_trigger *trigger = sr_trigger_new(NULL);

	for (int stages = g_rand_int_range(random, 1, 5); stages; stages--) {
		struct sr_trigger_stage *stage = sr_trigger_stage_add(trigger);

		for (int count = g_rand_int_range(random, 1, 3); count; count--)
			sr_trigger_match_add(
				stage, &channels[g_rand_int_range(random, 0, CHANNELS)],
				g_rand_int_range(random, SR_TRIGGER_ZERO, SR_TRIGGER_EDGE + 1), 0);
	}
	return trigger;
}

/* Passes random runs in random batches, and returns all their samples. */
static GByteArray *pass_random_runs(GRand *random, Path *path, int batches)
{
	GByteArray *samples = g_byte_array_new();
	uint64_t runs[16 * NARROW_RUN_WORDS];

	for (; batches; batches--) {
		size_t count = (size_t)g_rand_int_range(random, 0, 17);

		for (size_t i = 0; i < count; i++) {
			uint8_t levels = (uint8_t)g_rand_int_range(random, 0, 1 << CHANNELS);

			runs[2 * i + RUN_LENGTH] = (uint64_t)g_rand_int_range(
				random, 1, g_rand_boolean(random) ? 3 : 9);
			runs[2 * i + RUN_STATE] = levels;
			for (uint64_t n = 0; n < runs[2 * i + RUN_LENGTH]; n++)
				g_byte_array_append(samples, &levels, 1);
		}
		path_send_runs(path, runs, count);
	}
	return samples;
}

static Path *open_path(size_t channels, const CaptureRequest *request, Capture *capture)
{
	BusOutlet outlet = capture_outlet(capture);

	outlet.request = request;

	Path *path = path_new(&(SampleShape){ .logic_channels = channels }, 1, &outlet, NULL);

	path_open(path);
	return path;
}

/* Returns whether a trigger fired. */
static bool check_random_capture(guint32 seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	struct sr_channel channels[CHANNELS];

	for (int i = 0; i < CHANNELS; i++)
		channels[i] = (struct sr_channel){ .index = i,
			                           .type = SR_CHANNEL_LOGIC,
			                           .enabled = TRUE };

	struct sr_trigger *trigger = seed % 5 ? random_trigger(random, channels) : NULL;
	CaptureSettings settings = {
		.limit_samples = seed % 7 ? (uint64_t)g_rand_int_range(random, 1, 400) : 0,
		.capture_ratio = (unsigned)g_rand_int_range(random, 0, 101)
	};
	CaptureRequest request = { .settings = settings, .trigger = trigger };
	g_autoptr(Capture) capture = capture_new();
	Path *path = open_path(CHANNELS, &request, capture);
	g_autoptr(GByteArray) samples = pass_random_runs(random, path, 40);
	size_t point = trigger ? reference_trigger_point(trigger, samples) : 0;
	bool has_fired = trigger && point < samples->len;
	size_t before =
		has_fired ? MIN(point, settings.limit_samples * settings.capture_ratio / 100) : 0;
	size_t count = MIN(samples->len - point + before,
	                   settings.limit_samples ? settings.limit_samples : SIZE_MAX);

	bool has_enough = !path_wants_more(path);

	path_free(path);
	g_assert_cmpmem(capture->logic->data, capture->logic->len, samples->data + point - before,
	                count);
	g_assert_cmpuint(capture->triggers->len, ==, has_fired);
	g_assert_true(!has_fired || g_array_index(capture->triggers, uint64_t, 0) == before);
	g_assert_cmpint(has_enough, ==, settings.limit_samples && count == settings.limit_samples);
	sr_trigger_free(trigger);
	return has_fired;
}

static void test_random_captures(void)
{
	unsigned fired = 0;

	for (guint32 seed = 0; seed < 2000; seed++)
		fired += check_random_capture(seed);
	g_assert_cmpuint(fired, >, 800);
}

/* So many runs come first that the history has to forget some, and to use its file. */
static void test_long_wait(void)
{
	enum { BATCH = 1000, WAIT = 14000 * BATCH, LIMIT = 18000001, BEFORE = LIMIT / 2 };
	struct sr_channel channel = { .index = 7, .type = SR_CHANNEL_LOGIC, .enabled = TRUE };
	struct sr_trigger *trigger = sr_trigger_new(NULL);
	g_autoptr(Capture) capture = capture_new();
	CaptureRequest request = { { .limit_samples = LIMIT, .capture_ratio = 50 },
		                   .trigger = trigger };
	uint64_t runs[BATCH * NARROW_RUN_WORDS];

	sr_trigger_match_add(sr_trigger_stage_add(trigger), &channel, SR_TRIGGER_RISING, 0);

	Path *path = open_path(8, &request, capture);

	for (uint64_t at = 0; at <= WAIT; at += BATCH) {
		for (uint64_t i = 0; i < BATCH; i++) {
			runs[2 * i + RUN_LENGTH] = 1;
			runs[2 * i + RUN_STATE] = at < WAIT ? (at + i) % 127 : 128;
		}
		path_send_runs(path, runs, BATCH);
	}
	path_free(path);
	g_assert_cmpuint(capture->logic->len, ==, BEFORE + BATCH);
	for (size_t i = 0; i < BEFORE; i++)
		g_assert_cmpuint(capture->logic->data[i], ==, (WAIT - BEFORE + i) % 127);
	sr_trigger_free(trigger);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/gate/random-captures", test_random_captures);
	g_test_add_func("/gate/long-wait", test_long_wait);
	return g_test_run();
}
