/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A client that loads sessions through libsigrok's C API. test_import_captures.py runs it under the
 * launcher, in a folder with small.sr, long.sr and cut.sr.
 */
#include <libsigrok/libsigrok.h>
#include <stdbool.h>
#include <string.h>

#define assert_ok(call) g_assert_cmpint(call, ==, SR_OK)

enum { SMALL_SAMPLES = 7, LONG_SAMPLES = 160000000 };

typedef struct Replay Replay;

struct Replay {
	struct sr_session *session;
	struct sr_dev_inst *device;
	uint64_t samples;
	int headers, ends;
	void (*on_samples)(Replay *replay);
};

static struct sr_context *context;

static void on_packet(const struct sr_dev_inst *device, const struct sr_datafeed_packet *packet,
                      void *data)
{
	Replay *replay = data;

	g_assert_true(device == replay->device);
	g_assert_cmpint(packet->type, !=, SR_DF_META);
	g_assert_cmpint(replay->headers - replay->ends, ==, packet->type != SR_DF_HEADER);
	replay->headers += packet->type == SR_DF_HEADER;
	replay->ends += packet->type == SR_DF_END;
	if (packet->type != SR_DF_LOGIC)
		return;
	replay->samples += ((const struct sr_datafeed_logic *)packet->payload)->length;
	if (replay->on_samples)
		replay->on_samples(replay);
}

static void load(Replay *replay, const char *name)
{
	g_autoptr(GSList) devices = NULL;

	assert_ok(sr_session_load(context, name, &replay->session));
	assert_ok(sr_session_dev_list(replay->session, &devices));
	g_assert_cmpuint(g_slist_length(devices), ==, 1);
	replay->device = devices->data;
	assert_ok(sr_session_datafeed_callback_add(replay->session, on_packet, replay));
}

static int run(Replay *replay)
{
	assert_ok(sr_session_start(replay->session));
	return sr_session_run(replay->session);
}

static uint64_t setting(const Replay *replay, uint32_t key)
{
	g_autoptr(GVariant) value = NULL;

	assert_ok(sr_config_get(sr_dev_inst_driver_get(replay->device), replay->device, NULL, key,
	                        &value));
	return g_variant_get_uint64(value);
}

static void test_settings(void)
{
	Replay replay = { 0 };

	load(&replay, "small.sr");

	const struct sr_dev_driver *driver = sr_dev_inst_driver_get(replay.device);
	g_autoptr(GArray) keys = sr_dev_options(driver, replay.device, NULL);

	g_assert_cmpstr(driver->name, ==, "virtual-session");
	g_assert_cmpuint(g_array_index(keys, uint32_t, 0), ==, SR_CONF_SAMPLERATE);
	g_assert_cmpuint(setting(&replay, SR_CONF_SAMPLERATE), ==, 1000000);
	g_assert_cmpuint(setting(&replay, SR_CONF_CAPTURE_UNITSIZE), ==, 1);
	assert_ok(sr_config_set(replay.device, NULL, SR_CONF_SAMPLERATE, g_variant_new_uint64(5)));
	assert_ok(run(&replay));
	g_assert_cmpuint(setting(&replay, SR_CONF_SAMPLERATE), ==, 5);
	assert_ok(sr_session_destroy(replay.session));
}

static void test_runs_again(void)
{
	Replay replay = { 0 };

	load(&replay, "small.sr");
	for (int runs = 1; runs <= 3; runs++) {
		assert_ok(run(&replay));
		g_assert_cmpint(replay.ends, ==, runs);
		g_assert_cmpuint(replay.samples, ==, (uint64_t)runs * SMALL_SAMPLES);
	}
	assert_ok(sr_session_destroy(replay.session));
}

static void assert_ends_early(void (*on_samples)(Replay *replay))
{
	Replay replay = { .on_samples = on_samples };

	load(&replay, "long.sr");
	assert_ok(run(&replay));
	g_assert_cmpint(replay.ends, ==, 1);
	g_assert_cmpuint(replay.samples, <, LONG_SAMPLES);
	assert_ok(sr_session_destroy(replay.session));
}

static void stop_now(Replay *replay)
{
	sr_session_stop(replay->session);
}

static void remove_device(Replay *replay)
{
	sr_session_dev_remove_all(replay->session);
}

static void test_ended_from_a_callback(void)
{
	assert_ends_early(stop_now);
	assert_ends_early(remove_device);
}

static gboolean stop_when_idle(void *replay)
{
	stop_now(replay);
	return G_SOURCE_REMOVE;
}

static void be_slow_and_ask_to_stop(Replay *replay)
{
	g_idle_add_full(G_PRIORITY_DEFAULT, stop_when_idle, replay, NULL);
	g_usleep(50000);
	replay->on_samples = NULL;
}

static void test_other_sources_get_their_turn(void)
{
	assert_ends_early(be_slow_and_ask_to_stop);
}

static void test_damage(void)
{
	Replay replay = { 0 };

	load(&replay, "cut.sr");
	g_assert_cmpint(run(&replay), ==, SR_ERR_DATA);
	g_assert_nonnull(strstr(sr_strerror(SR_ERR_DATA), "cut short"));
	g_assert_cmpuint(replay.samples, ==, SMALL_SAMPLES);
	assert_ok(sr_session_destroy(replay.session));
}

static void test_session_is_no_input(void)
{
	const struct sr_input *input;

	g_assert_cmpint(sr_input_scan_file("small.sr", &input), ==, SR_ERR);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	assert_ok(sr_init(&context));
	g_test_add_func("/settings", test_settings);
	g_test_add_func("/runs-again", test_runs_again);
	g_test_add_func("/ended-from-a-callback", test_ended_from_a_callback);
	g_test_add_func("/other-sources", test_other_sources_get_their_turn);
	g_test_add_func("/damage", test_damage);
	g_test_add_func("/session-is-no-input", test_session_is_no_input);

	int status = g_test_run();

	assert_ok(sr_exit(context));
	return status;
}
