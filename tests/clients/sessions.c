/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A client that knows only libsigrok's C API. test_api.py runs each case under the launcher. */
#include <glib/gstdio.h>
#include <libsigrok/libsigrok.h>
#include <stdatomic.h>
#include <stdbool.h>

#define assert_ok(call) g_assert_cmpint(call, ==, SR_OK)

enum { SIM_CLOCK_BIT = 7, SIM_CLOCK_HALF_PERIOD = 500, WARM_UP_BYTES = 65536 };

typedef struct Feed Feed;

/* What one device has sent since its last header. */
struct Feed {
	struct sr_session *session;
	struct sr_dev_inst *device;
	GByteArray *bytes;
	uint64_t samples, rate;
	int headers, ends, stops;

	int trigger_type; /* the type of packet on which `action` is called, once */
	void (*action)(Feed *feed);
	atomic_bool has_samples;
};

static struct sr_context *context;

static void take_samples(Feed *feed, const struct sr_datafeed_logic *logic)
{
	g_assert_cmpuint(logic->length % logic->unitsize, ==, 0);
	/* Only the start is kept, since a capture without a limit may run for a while. */
	if (feed->bytes->len < 1 << 20)
		g_byte_array_append(feed->bytes, logic->data, (guint)logic->length);
	feed->samples += logic->length / logic->unitsize;
	feed->has_samples = true;
}

static void take_rate(Feed *feed, const struct sr_datafeed_meta *meta)
{
	for (GSList *each = meta->config; each; each = each->next) {
		const struct sr_config *config = each->data;

		if (config->key == SR_CONF_SAMPLERATE)
			feed->rate = g_variant_get_uint64(config->data);
	}
}

static void on_packet(const struct sr_dev_inst *device, const struct sr_datafeed_packet *packet,
                      void *data)
{
	Feed *feed = data;

	if (device != feed->device)
		return;
	/* Each capture has one header first and one end last. */
	g_assert_cmpint(feed->headers - feed->ends, ==, packet->type != SR_DF_HEADER);
	if (packet->type == SR_DF_HEADER) {
		feed->headers++;
		feed->samples = feed->rate = 0;
		g_byte_array_set_size(feed->bytes, 0);
	}
	if (packet->type == SR_DF_META)
		take_rate(feed, packet->payload);
	if (packet->type == SR_DF_LOGIC)
		take_samples(feed, packet->payload);
	feed->ends += packet->type == SR_DF_END;
	if (packet->type == feed->trigger_type) {
		feed->trigger_type = 0;
		feed->action(feed);
	}
}

static void count_stop(void *data)
{
	Feed *feed = data;

	g_assert_cmpint(feed->ends, ==, feed->headers);
	feed->stops++;
}

static Feed *feed_new(struct sr_dev_inst *device)
{
	Feed *feed = g_new0(Feed, 1);

	g_assert_nonnull(device);
	feed->device = device;
	feed->bytes = g_byte_array_new();
	return feed;
}

static void feed_join(Feed *feed, struct sr_session *session)
{
	assert_ok(sr_session_dev_add(session, feed->device));
	assert_ok(sr_session_datafeed_callback_add(session, on_packet, feed));
}

static Feed *feed_new_with_session(struct sr_dev_inst *device)
{
	Feed *feed = feed_new(device);

	assert_ok(sr_session_new(context, &feed->session));
	assert_ok(sr_session_stopped_callback_set(feed->session, count_stop, feed));
	feed_join(feed, feed->session);
	return feed;
}

static void feed_free(Feed *feed)
{
	if (feed->session)
		assert_ok(sr_session_destroy(feed->session));
	g_byte_array_unref(feed->bytes);
	g_free(feed);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Feed, feed_free)

static void set_limit(struct sr_dev_inst *device, uint64_t samples)
{
	assert_ok(
		sr_config_set(device, NULL, SR_CONF_LIMIT_SAMPLES, g_variant_new_uint64(samples)));
}

/* A limit of 0 is none. The device stays open until sr_exit(). */
static struct sr_dev_inst *open_device(const char *name, const char *conn, uint64_t limit)
{
	struct sr_dev_driver **driver = sr_driver_list(context);
	g_autoptr(GVariant) value = conn ? g_variant_ref_sink(g_variant_new_string(conn)) : NULL;
	GSList options = { .data = &(struct sr_config){ SR_CONF_CONN, value } };

	while (*driver && !g_str_equal((*driver)->name, name))
		driver++;
	g_assert_nonnull(*driver);
	if (!(*driver)->context)
		assert_ok(sr_driver_init(context, *driver));

	g_autoptr(GSList) devices = sr_driver_scan(*driver, conn ? &options : NULL);

	g_assert_cmpuint(g_slist_length(devices), ==, 1);
	assert_ok(sr_dev_open(devices->data));
	set_limit(devices->data, limit);
	return devices->data;
}

static Feed *sim_feed(uint64_t limit)
{
	return feed_new_with_session(open_device("scanaplus", "sim", limit));
}

static void run(Feed *feed)
{
	assert_ok(sr_session_start(feed->session));
	g_assert_cmpint(sr_session_is_running(feed->session), ==, TRUE);
	assert_ok(sr_session_run(feed->session));
	g_assert_cmpint(sr_session_is_running(feed->session), ==, FALSE);
}

static void assert_captures(const Feed *feed, int count)
{
	g_assert_cmpint(feed->headers, ==, count);
	g_assert_cmpint(feed->ends, ==, count);
}

/* The simulator's clock shows any sample that was lost, repeated or left from an earlier run. */
static void assert_sim_samples(const Feed *feed, uint64_t samples)
{
	g_assert_cmpuint(feed->samples, ==, samples);
	for (size_t i = 0; i < feed->bytes->len / 2; i++)
		g_assert_cmpuint(feed->bytes->data[2 * i] >> SIM_CLOCK_BIT, ==,
		                 i / SIM_CLOCK_HALF_PERIOD % 2);
}

static char *temporary_file(const char *pattern, const void *content, size_t size)
{
	char *path = NULL;

	g_assert_true(g_close(g_file_open_tmp(pattern, &path, NULL), NULL));
	g_assert_true(g_file_set_contents(path, content, (gssize)size, NULL));
	return path;
}

static void test_repeated_starts(void)
{
	static const uint64_t limits[] = { 1, 127, 128, 100001, 1234567, 1 };
	g_autoptr(Feed) feed = sim_feed(0);

	for (int i = 0; i < (int)G_N_ELEMENTS(limits); i++) {
		set_limit(feed->device, limits[i]);
		run(feed);
		assert_captures(feed, i + 1);
		assert_sim_samples(feed, limits[i]);
		g_assert_cmpint(feed->stops, ==, i + 1);
	}
}

static void test_own_main_loop(void)
{
	g_autoptr(GMainContext) loop = g_main_context_new();
	g_autoptr(Feed) feed = sim_feed(54321);

	g_main_context_push_thread_default(loop);
	assert_ok(sr_session_start(feed->session));
	while (!feed->stops)
		g_main_context_iteration(loop, TRUE);
	g_main_context_pop_thread_default(loop);
	g_assert_cmpint(sr_session_is_running(feed->session), ==, FALSE);
	assert_captures(feed, 1);
	assert_sim_samples(feed, 54321);
}

static void restart_twice(void *data)
{
	Feed *feed = data;

	count_stop(feed);
	assert_sim_samples(feed, 3000);
	if (feed->stops < 3)
		assert_ok(sr_session_start(feed->session));
}

static void test_restart_when_stopped(void)
{
	g_autoptr(Feed) feed = sim_feed(3000);

	assert_ok(sr_session_stopped_callback_set(feed->session, restart_twice, feed));
	assert_ok(sr_session_start(feed->session));
	while (feed->stops < 3)
		g_main_context_iteration(NULL, TRUE);
	assert_captures(feed, 3);
}

static void test_second_start_is_refused(void)
{
	g_autoptr(Feed) feed = sim_feed(3000);

	assert_ok(sr_session_start(feed->session));
	g_assert_cmpint(sr_session_start(feed->session), !=, SR_OK);
	assert_ok(sr_session_run(feed->session));
	assert_captures(feed, 1);
	assert_sim_samples(feed, 3000);
}

static void test_two_sessions(void)
{
	static uint8_t recording[WARM_UP_BYTES + 4] = {
		[WARM_UP_BYTES] = 2 << 1 | 1, 0x55, 1 << 1, 0xaa
	};
	static const uint8_t replayed[] = { 0x55, 1, 0x55, 1, 0xaa, 0 };
	g_autofree char *path = temporary_file(NULL, recording, sizeof(recording));
	g_autofree char *conn = g_strconcat("file/", path, NULL);
	g_autoptr(Feed) sim = sim_feed(200000);
	g_autoptr(Feed) replay = feed_new_with_session(open_device("scanaplus", conn, 3));

	g_unlink(path);
	assert_ok(sr_session_start(sim->session));
	assert_ok(sr_session_start(replay->session));
	while (!sim->stops || !replay->stops)
		g_main_context_iteration(NULL, TRUE);
	assert_captures(sim, 1);
	assert_sim_samples(sim, 200000);
	assert_captures(replay, 1);
	g_assert_cmpmem(replay->bytes->data, replay->bytes->len, replayed, sizeof(replayed));
}

static void test_beside_stock_device(void)
{
	g_autoptr(Feed) demo = feed_new(open_device("demo", NULL, 2000));
	g_autoptr(Feed) sim = sim_feed(70000);
	g_autoptr(GSList) devices = NULL;

	/* The demo driver leaks memory for each analog packet. */
	for (GSList *each = sr_dev_inst_channels_get(demo->device); each; each = each->next)
		if (((struct sr_channel *)each->data)->type == SR_CHANNEL_ANALOG)
			assert_ok(sr_dev_channel_enable(each->data, FALSE));
	feed_join(demo, sim->session);
	assert_ok(sr_session_dev_list(sim->session, &devices));
	g_assert_cmpuint(g_slist_length(devices), ==, 2);
	for (int count = 1; count <= 2; count++) {
		run(sim);
		assert_captures(sim, count);
		assert_sim_samples(sim, 70000);
		assert_captures(demo, count);
		g_assert_cmpuint(demo->samples, ==, 2000);
		g_assert_cmpint(sim->stops, ==, count);
	}
}

static void *stop_once_samples_flow(void *data)
{
	Feed *feed = data;

	while (!feed->has_samples)
		g_usleep(100);
	assert_ok(sr_session_stop(feed->session));
	return NULL;
}

static void test_stop_from_thread(void)
{
	g_autoptr(Feed) feed = sim_feed(0);

	for (int count = 1; count <= 5; count++) {
		feed->has_samples = false;
		GThread *stopper = g_thread_new("stopper", stop_once_samples_flow, feed);

		run(feed);
		g_thread_join(stopper);
		assert_captures(feed, count);
		assert_sim_samples(feed, feed->samples);
		g_assert_cmpint(feed->stops, ==, count);
	}
}

static void test_stop_before_run(void)
{
	g_autoptr(Feed) feed = sim_feed(0);

	assert_ok(sr_session_start(feed->session));
	assert_ok(sr_session_stop(feed->session));
	assert_ok(sr_session_run(feed->session));
	assert_captures(feed, 1);

	/* The stop must not carry over. */
	set_limit(feed->device, 5000);
	run(feed);
	assert_captures(feed, 2);
	assert_sim_samples(feed, 5000);
}

static void stop_session(Feed *feed)
{
	assert_ok(sr_session_stop(feed->session));
}

static void close_device(Feed *feed)
{
	assert_ok(sr_dev_close(feed->device));
}

static void remove_device(Feed *feed)
{
	assert_ok(sr_session_dev_remove(feed->session, feed->device));
}

static Feed *run_with_action(uint64_t limit, int packet_type, void (*action)(Feed *feed))
{
	Feed *feed = sim_feed(limit);

	feed->trigger_type = packet_type;
	feed->action = action;
	run(feed);
	g_assert_cmpint(feed->trigger_type, ==, 0);
	g_assert_cmpint(feed->stops, ==, 1);
	assert_captures(feed, 1);
	return feed;
}

static void assert_captures_again(Feed *feed)
{
	set_limit(feed->device, 5000);
	run(feed);
	assert_captures(feed, 2);
	assert_sim_samples(feed, 5000);
}

static void test_stop_in_callback(void)
{
	g_autoptr(Feed) feed = run_with_action(0, SR_DF_LOGIC, stop_session);

	assert_captures_again(feed);
}

static void test_close_in_callback(void)
{
	g_autoptr(Feed) feed = run_with_action(0, SR_DF_LOGIC, close_device);

	assert_ok(sr_dev_open(feed->device));
	assert_captures_again(feed);
}

static void test_close_at_end(void)
{
	g_autoptr(Feed) feed = run_with_action(1000, SR_DF_END, close_device);

	assert_sim_samples(feed, 1000);
	g_assert_cmpint(sr_session_start(feed->session), !=, SR_OK);
	assert_ok(sr_dev_open(feed->device));
	assert_captures_again(feed);
}

static void test_remove_in_callback(void)
{
	g_autoptr(Feed) feed = run_with_action(0, SR_DF_LOGIC, remove_device);

	assert_ok(sr_session_dev_add(feed->session, feed->device));
	assert_captures_again(feed);
}

typedef int ConfigReader(const struct sr_dev_driver *driver, const struct sr_dev_inst *device,
                         const struct sr_channel_group *group, uint32_t key, GVariant **value);

static void assert_config(ConfigReader *reader, const struct sr_dev_inst *device,
                          const struct sr_channel_group *group, uint32_t key, const char *expected)
{
	g_autoptr(GVariant) value = NULL;

	assert_ok(reader(sr_dev_inst_driver_get(device), device, group, key, &value));

	g_autofree char *text = g_variant_print(value, FALSE);

	g_assert_cmpstr(text, ==, expected);
}

static void test_config(void)
{
	struct sr_dev_inst *device = open_device("scanaplus", "sim", 42);
	GSList *groups = sr_dev_inst_channel_groups_get(device);

	g_assert_cmpstr(sr_dev_inst_model_get(device), ==, "ScanaPLUS");
	g_assert_cmpuint(g_slist_length(sr_dev_inst_channels_get(device)), ==, 9);
	g_assert_cmpuint(g_slist_length(groups), ==, 2);
	assert_config(sr_config_get, device, NULL, SR_CONF_CONN, "'sim'");
	assert_config(sr_config_get, device, NULL, SR_CONF_LIMIT_SAMPLES, "42");
	assert_config(sr_config_get, device, NULL, SR_CONF_SAMPLERATE, "100000000");
	assert_config(
		sr_config_list, device, NULL, SR_CONF_SAMPLERATE,
		"{'samplerates': <[uint64 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, "
		"10000, 20000, 50000, 100000, 200000, 500000, 1000000, 2000000, 5000000, 10000000, "
		"20000000, 50000000, 100000000]>}");
	assert_config(sr_config_list, device, groups->next->data, SR_CONF_COUPLING,
	              "['single-ended', 'diff-5-6', 'diff-7-8', 'diff-both']");

	assert_ok(sr_config_set(device, NULL, SR_CONF_VOLTAGE_THRESHOLD,
	                        g_variant_new("(dd)", 0.75, 0.75)));
	assert_ok(sr_config_set(device, groups->next->data, SR_CONF_VOLTAGE_THRESHOLD,
	                        g_variant_new("(dd)", 0.9, 0.9)));
	assert_config(sr_config_get, device, groups->data, SR_CONF_VOLTAGE_THRESHOLD,
	              "(0.75, 0.75)");
	assert_config(sr_config_get, device, groups->next->data, SR_CONF_VOLTAGE_THRESHOLD,
	              "(0.90000000000000002, 0.90000000000000002)");
}

static void test_config_refusals(void)
{
	struct sr_dev_inst *device = open_device("scanaplus", "sim", 42);
	const struct sr_config refused[] = {
		{ SR_CONF_SAMPLERATE, g_variant_new_uint64(3000) },
		{ SR_CONF_TRIGGER_PATTERN, g_variant_new_string("3 high") },
		{ SR_CONF_CAPTURE_RATIO, g_variant_new_uint64(101) },
		{ SR_CONF_LIMIT_SAMPLES, g_variant_new_string("wrong type") },
		{ SR_CONF_CONN, g_variant_new_string("read only") },
		{ SR_CONF_RLE, g_variant_new_boolean(TRUE) },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
		g_autoptr(GVariant) value = g_variant_ref_sink(refused[i].data);

		g_assert_cmpint(sr_config_set(device, NULL, refused[i].key, value), !=, SR_OK);
	}
	assert_config(sr_config_get, device, NULL, SR_CONF_CAPTURE_RATIO, "0");
	assert_config(sr_config_get, device, NULL, SR_CONF_LIMIT_SAMPLES, "42");
}

/* Both have channels a and b at 1 MHz, with these samples. */
static const char vcd[] = "$timescale 1 us $end\n"
			  "$var wire 1 ! a $end\n$var wire 1 \" b $end\n$enddefinitions $end\n"
			  "#0 0! 0\"\n#1 1!\n#3 1\"\n#4 0!\n#6\n";
static const char csv[] = "Time [s],a,b\n0.000000,0,0\n0.000001,1,0\n0.000002,1,0\n"
			  "0.000003,1,1\n0.000004,0,1\n0.000005,0,1\n";
static const uint8_t imported[] = { 0, 1, 1, 3, 2, 2 };

static void send_text(const struct sr_input *input, const char *text)
{
	g_autoptr(GString) buffer = g_string_new(text);

	assert_ok(sr_input_send(input, buffer));
}

static void assert_imported(const Feed *feed, int count)
{
	GSList *channels = sr_dev_inst_channels_get(feed->device);

	assert_captures(feed, count);
	g_assert_cmpuint(g_slist_length(channels), ==, 2);
	g_assert_cmpstr(((struct sr_channel *)channels->data)->name, ==, "a");
	g_assert_cmpstr(((struct sr_channel *)channels->next->data)->name, ==, "b");
	g_assert_cmpuint(feed->rate, ==, SR_MHZ(1));
	g_assert_cmpmem(feed->bytes->data, feed->bytes->len, imported, sizeof(imported));
}

/* As PulseView does it, Reload included. */
static void import_twice(const char *id, const char *text)
{
	g_autofree char *path = temporary_file(NULL, text, strlen(text));
	const struct sr_input *input = NULL;

	assert_ok(sr_input_scan_file(path, &input));
	g_unlink(path);
	g_assert_cmpstr(sr_input_id_get(sr_input_module_get(input)), ==, id);
	send_text(input, text);

	Feed *feed = feed_new_with_session(sr_input_dev_inst_get(input));
	void *first_channel = sr_dev_inst_channels_get(feed->device)->data;

	assert_ok(sr_input_end(input));
	assert_imported(feed, 1);

	assert_ok(sr_input_reset(input));
	send_text(input, text);
	assert_ok(sr_input_end(input));
	assert_imported(feed, 2);
	g_assert_true(sr_input_dev_inst_get(input) == feed->device);
	g_assert_true(sr_dev_inst_channels_get(feed->device)->data == first_channel);
	feed_free(feed);
	sr_input_free(input);
}

static void test_import_vcd(void)
{
	import_twice("vcd", vcd);
}

static void test_import_csv(void)
{
	import_twice("csv", csv);
}

static void import_scanned_buffer(G_GNUC_UNUSED Feed *capture)
{
	g_autoptr(GString) buffer = g_string_new(vcd);
	const struct sr_input *input = NULL;

	/* The input keeps what it was recognised by, so nothing is left to send. */
	assert_ok(sr_input_scan_buffer(buffer, &input));

	Feed *feed = feed_new_with_session(sr_input_dev_inst_get(input));

	assert_ok(sr_input_end(input));
	assert_imported(feed, 1);
	feed_free(feed);
	sr_input_free(input);
}

static void test_import_during_capture(void)
{
	g_autoptr(Feed) feed = run_with_action(300000, SR_DF_LOGIC, import_scanned_buffer);

	assert_sim_samples(feed, 300000);
}

typedef struct {
	const struct sr_output *output;
	GString *text;
} Writer;

static void write_packet(G_GNUC_UNUSED const struct sr_dev_inst *device,
                         const struct sr_datafeed_packet *packet, void *data)
{
	Writer *writer = data;
	g_autoptr(GString) text = NULL;

	assert_ok(sr_output_send(writer->output, packet, &text));
	if (text)
		g_string_append_len(writer->text, text->str, (gssize)text->len);
}

static GString *capture_as(Feed *feed, const char *format)
{
	g_autofree char *id = g_strdup(format);
	Writer writer = { sr_output_new(sr_output_find(id), NULL, feed->device, NULL),
		          g_string_new(NULL) };

	g_assert_nonnull(writer.output);
	assert_ok(sr_session_datafeed_callback_add(feed->session, write_packet, &writer));
	run(feed);
	assert_ok(sr_session_datafeed_callback_remove_all(feed->session));
	assert_ok(sr_output_free(writer.output));
	return writer.text;
}

static void test_stock_output(void)
{
	g_autoptr(Feed) feed = sim_feed(20000);
	g_autoptr(GString) text = capture_as(feed, "binary");

	assert_sim_samples(feed, 20000);
	g_assert_cmpmem(text->str, text->len, feed->bytes->data, feed->bytes->len);
}

static void test_vcd_output(void)
{
	g_autoptr(Feed) sim = sim_feed(20000);
	g_autoptr(GString) text = capture_as(sim, "vcd");
	const struct sr_input *input = NULL;

	assert_ok(sr_input_scan_buffer(text, &input));

	Feed *copy = feed_new_with_session(sr_input_dev_inst_get(input));

	assert_ok(sr_input_end(input));
	assert_sim_samples(copy, 20000);
	g_assert_cmpuint(copy->rate, ==, SR_MHZ(100));
	g_assert_cmpmem(copy->bytes->data, copy->bytes->len, sim->bytes->data, sim->bytes->len);
	feed_free(copy);
	sr_input_free(input);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/session/repeated-starts", test_repeated_starts);
	g_test_add_func("/session/own-main-loop", test_own_main_loop);
	g_test_add_func("/session/restart-when-stopped", test_restart_when_stopped);
	g_test_add_func("/session/second-start-is-refused", test_second_start_is_refused);
	g_test_add_func("/session/two-at-once", test_two_sessions);
	g_test_add_func("/session/beside-stock-device", test_beside_stock_device);
	g_test_add_func("/stop/from-thread", test_stop_from_thread);
	g_test_add_func("/stop/before-run", test_stop_before_run);
	g_test_add_func("/callback/stop", test_stop_in_callback);
	g_test_add_func("/callback/close", test_close_in_callback);
	g_test_add_func("/callback/close-at-end", test_close_at_end);
	g_test_add_func("/callback/remove", test_remove_in_callback);
	g_test_add_func("/config/get-set-list", test_config);
	g_test_add_func("/config/refusals", test_config_refusals);
	g_test_add_func("/input/vcd", test_import_vcd);
	g_test_add_func("/input/csv", test_import_csv);
	g_test_add_func("/input/during-capture", test_import_during_capture);
	g_test_add_func("/output/stock", test_stock_output);
	g_test_add_func("/output/vcd", test_vcd_output);
	assert_ok(sr_init(&context));

	int status = g_test_run();

	assert_ok(sr_exit(context));
	return status;
}
