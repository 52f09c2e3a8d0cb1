/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The reader thread and the poll callback, on a link that does what a test tells it. */
#include "base/error.h"
#include "hardware/scanaplus/acquisition.h"
#include "import-case.h"

/* On the scripted clock. It is far longer than any test takes. */
enum { WARM_UP_US = 1000 * G_USEC_PER_SEC };

typedef struct {
	Link link;
	GByteArray *stream, *samples;
	GRand *random;
	bool fails_at_end;
	GAsyncQueue *ended;
	size_t gap_at; /* the byte before which it loses a second; 0: none */
} ScriptedLink;

static bool start(G_GNUC_UNUSED Link *link, G_GNUC_UNUSED const InputSetup *setup,
                  G_GNUC_UNUSED GError **error)
{
	return true;
}

/* Like USB, it goes on to deliver a little after it has been told to stop. */
static bool stream(Link *link, const LinkReceiver *receiver, GError **error)
{
	ScriptedLink *script = (ScriptedLink *)link;
	int late_reads = 3;
	uint64_t samples = 0;

	for (size_t at = 0, size;
	     at < script->stream->len && (receiver->wants_more(receiver->data) || late_reads--);
	     at += size) {
		size = (size_t)g_rand_int_range(script->random, 1,
		                                g_rand_boolean(script->random) ? 4 : 9000);
		size = MIN(size, (at < script->gap_at ? script->gap_at : script->stream->len) - at);
		samples += stream_count_samples(at, script->stream->data + at, size);

		int lost_us = script->gap_at && at >= script->gap_at ? G_USEC_PER_SEC : 0;

		receiver->receive(receiver->data, script->stream->data + at, size);
		if (link->is_live)
			receiver->caught_up(receiver->data,
			                    WARM_UP_US + (int64_t)samples / 100 + lost_us, true);
	}
	g_async_queue_push(script->ended, script);
	return !script->fails_at_end || fail(error, ERROR_IO, "gone");
}

static ScriptedLink scripted_link(guint32 seed, bool is_live)
{
	ScriptedLink script = { { .is_live = is_live, .start = start, .stream = stream },
		                g_byte_array_new(),
		                g_byte_array_new(),
		                g_rand_new_with_seed(seed),
		                false,
		                g_async_queue_new(),
		                0 };

	while (script.stream->len < WARM_UP_BYTES + 100000) {
		uint8_t record[] = { (uint8_t)(g_rand_int(script.random) % 16),
			             (uint8_t)g_rand_int(script.random) };
		uint8_t sample[] = { record[1], record[0] & 1 };

		for (int i = 0; script.stream->len >= WARM_UP_BYTES && i < record[0] >> 1; i++)
			g_byte_array_append(script.samples, sample, sizeof(sample));
		g_byte_array_append(script.stream, record, sizeof(record));
	}
	return script;
}

static void scripted_link_clear(ScriptedLink *script)
{
	g_byte_array_unref(script->stream);
	g_byte_array_unref(script->samples);
	g_rand_free(script->random);
	g_async_queue_unref(script->ended);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScriptedLink, scripted_link_clear)

static void on_finished(void *data, const GError *error)
{
	((Capture *)data)->error = error ? g_error_copy(error) : NULL;
}

/* A client that is away takes nothing until the link has ended. What it gets must be gap-free. */
static Capture *acquire(ScriptedLink *script, uint64_t limit, uint64_t buffer_size, bool is_away)
{
	Capture *capture = capture_new();
	g_autoptr(GMainContext) context = g_main_context_new();
	AcquisitionHost host = { .context = context,
		                 .outlet = capture_outlet(capture),
		                 .finished = on_finished };
	Settings settings;

	settings_init(&settings);
	settings.capture.limit_samples = limit;
	settings.buffer_size = buffer_size;

	g_autoptr(Acquisition) acquisition =
		acquisition_start(&script->link, &settings, &host, NULL);

	if (is_away)
		g_async_queue_pop(script->ended);
	while (!capture->ends)
		g_main_context_iteration(context, TRUE);
	g_assert_cmpuint(capture->logic->len, <=, script->samples->len);
	g_assert_cmpmem(capture->logic->data, capture->logic->len, script->samples->data,
	                capture->logic->len);
	return capture;
}

static void test_any_reads_give_the_same_samples(void)
{
	for (guint32 seed = 0; seed < 30; seed++) {
		g_auto(ScriptedLink) script = scripted_link(seed, seed % 2);
		uint64_t limit =
			(uint64_t)g_rand_int_range(script.random, 1, (int)script.samples->len / 2);
		g_autoptr(Capture) capture =
			acquire(&script, limit, seed % 2 ? 1 << 20 : 4096, false);

		g_assert_no_error(capture->error);
		g_assert_cmpuint(capture_samples(capture), ==, limit);
	}
}

static void test_full_queue_is_an_error_only_before_the_limit(void)
{
	enum { QUEUED = 20001 };
	g_auto(ScriptedLink) script = scripted_link(1, true);
	g_auto(ScriptedLink) again = scripted_link(1, true);
	uint64_t queued = stream_count_samples(0, script.stream->data, WARM_UP_BYTES + QUEUED - 1);
	g_autoptr(Capture) beyond = acquire(&script, queued + 1, WARM_UP_BYTES + QUEUED, true);
	g_autoptr(Capture) within = acquire(&again, queued, WARM_UP_BYTES + QUEUED, true);

	g_assert_cmpuint(capture_samples(beyond), ==, queued);
	assert_contains(beyond->error->message, "raise buffersize");
	g_assert_cmpuint(capture_samples(within), ==, queued);
	g_assert_no_error(within->error);
}

static void test_failure_comes_after_all_samples(void)
{
	g_auto(ScriptedLink) script = scripted_link(2, true);

	script.fails_at_end = true;

	g_autoptr(Capture) capture = acquire(&script, 0, 1 << 20, true);

	g_assert_cmpuint(capture->logic->len, ==, script.samples->len);
	assert_contains(capture->error->message, "gone");
}

static void test_a_gap_is_an_error_only_before_the_limit(void)
{
	enum { GAP_AT = WARM_UP_BYTES + 50001 };
	g_auto(ScriptedLink) script = scripted_link(3, true);
	g_auto(ScriptedLink) again = scripted_link(3, true);
	uint64_t sound = stream_count_samples(0, script.stream->data, GAP_AT - 1);

	script.gap_at = again.gap_at = GAP_AT;

	g_autoptr(Capture) beyond = acquire(&script, sound + 1, 1 << 20, false);
	g_autoptr(Capture) within = acquire(&again, sound, 1 << 20, false);

	g_assert_cmpuint(capture_samples(beyond), ==, sound);
	assert_contains(beyond->error->message, "lost samples");
	g_assert_cmpuint(capture_samples(within), ==, sound);
	g_assert_no_error(within->error);
}

static void note_clock(void *data, const struct sr_datafeed_packet *packet, const PacketNote *note)
{
	if (packet->type == SR_DF_LOGIC)
		*(CaptureClock *)data = note->clock;
}

static void ignore_end(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const GError *error)
{
}

static CaptureClock clock_of_first_samples(ScriptedLink *script)
{
	g_autoptr(GMainContext) context = g_main_context_new();
	CaptureClock clock = { .frame_start = UINT64_MAX };
	AcquisitionHost host = { .context = context,
		                 .outlet = { .deliver = note_clock, .data = &clock },
		                 .finished = ignore_end };
	Settings settings;

	settings_init(&settings);

	g_autoptr(Acquisition) acquisition =
		acquisition_start(&script->link, &settings, &host, NULL);

	while (clock.frame_start)
		g_main_context_iteration(context, TRUE);
	return clock;
}

static void test_the_start_time_is_that_of_sample_0(void)
{
	g_auto(ScriptedLink) live = scripted_link(4, true);
	g_auto(ScriptedLink) replay = scripted_link(4, false);
	int64_t before = g_get_real_time();
	CaptureClock clock = clock_of_first_samples(&live);

	g_assert_true(clock.has_start);
	g_assert_cmpint(clock.start_ns / 1000 - WARM_UP_US, >=, before);
	g_assert_cmpint(clock.start_ns / 1000 - WARM_UP_US, <=, g_get_real_time());
	replay.link.is_replay = true;
	g_assert_false(clock_of_first_samples(&replay).has_start);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	collect_log(NULL);
	g_test_add_func("/acquisition/any-reads-give-the-same-samples",
	                test_any_reads_give_the_same_samples);
	g_test_add_func("/acquisition/full-queue-is-an-error-only-before-the-limit",
	                test_full_queue_is_an_error_only_before_the_limit);
	g_test_add_func("/acquisition/failure-comes-after-all-samples",
	                test_failure_comes_after_all_samples);
	g_test_add_func("/acquisition/a-gap-is-an-error-only-before-the-limit",
	                test_a_gap_is_an_error_only_before_the_limit);
	g_test_add_func("/acquisition/the-start-time-is-that-of-sample-0",
	                test_the_start_time_is_that_of_sample_0);
	return g_test_run();
}
