/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Random recordings through each writer and back: the same samples, names and rate. */
#include <glib/gstdio.h>
#include <math.h>
#include <zlib.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "import-case.h"
#include "input/csv/csv-input.h"
#include "input/vcd/vcd-input.h"
#include "output/csv/csv-output.h"
#include "output/export.h"
#include "output/srzip/srzip-output.h"
#include "output/srzip/zip-file.h"
#include "output/srzip/zip-records.h"
#include "output/vcd/vcd-output.h"

enum { SEEDS = 60 };

/* libsigrok has no function to free a device, so they stay reachable from here. */
static GSList *devices;
static char *folder;

typedef struct {
	GRand *random;
	Capture *capture;
	struct sr_dev_inst *device;
} Original;

static const char *random_name(GRand *random, size_t index, char *buffer, size_t size)
{
	static const char *const hostile[] = { "a b",         " x ",      "q\"uo'te", "a,b;c\td",
		                               "line\nend\r", "=1+1",     "'=x",      "-RST",
		                               "@a",          "$end",     "100%41",   "\u00b5C",
		                               "#1",          "bus[3:0]", "same",     "same",
		                               "Time",        "Trigger",  "logic",    "V",
		                               "7",           "a\\n" };

	g_snprintf(buffer, size, "D%zu", index);
	return g_rand_boolean(random) ? hostile[g_rand_int_range(random, 0, G_N_ELEMENTS(hostile))]
	                              : buffer;
}

static void add_channels(Original *original, size_t logic, size_t analog)
{
	ChannelPlan *plan = original->capture->plan = channel_plan_new();
	char buffer[32];

	original->device = sr_dev_inst_user_new(NULL, NULL, NULL);
	devices = g_slist_prepend(devices, original->device);
	for (size_t i = 0; i < logic + analog; i++) {
		const char *name = random_name(original->random, i, buffer, sizeof(buffer));

		sr_dev_inst_channel_add(original->device, (int)i,
		                        i < logic ? SR_CHANNEL_LOGIC : SR_CHANNEL_ANALOG, name);
		if (i < logic) {
			channel_plan_add_logic(plan, name);
		} else {
			channel_plan_add_analog(plan, name, (AnalogMeaning){ 0 });
			g_ptr_array_add(original->capture->analog,
			                g_array_new(FALSE, FALSE, sizeof(float)));
		}
	}
}

static void add_samples(Original *original, size_t logic, int count)
{
	GRand *random = original->random;
	Capture *capture = original->capture;
	uint8_t levels[32] = { 0 };
	float value = 1;
	int activity = g_rand_int_range(random, 1, 20);

	capture->unitsize = (logic + 7) / 8;
	for (; count; count--) {
		size_t bit = logic ? (size_t)g_rand_int_range(random, 0, (int)logic) : 0;
		bool changes = g_rand_int_range(random, 0, activity) == 0;

		levels[bit / 8] ^= (uint8_t)(changes << bit % 8);
		g_byte_array_append(capture->logic, levels, (guint)capture->unitsize);
		if (changes)
			value = activity % 3 ? (float)(g_rand_double_range(random, -1, 1) *
			                               pow(10, g_rand_int_range(random, -9, 9)))
			                     : 1 - value;
		for (guint i = 0; i < capture->analog->len; i++)
			g_array_append_val(capture->analog->pdata[i], value);
	}
}

static Original original_new(guint32 seed)
{
	static const uint64_t rates[] = { 1,         3,          1000,         44100,
		                          200000,    16000000,   24000000,     33333333,
		                          100000000, 3000000000, 1000000000000 };
	Original original = { g_rand_new_with_seed(seed), capture_new(), NULL };
	size_t analog = seed % 3,
	       logic = seed % 7 == 1 && analog
	                       ? 0
	                       : (size_t)g_rand_int_range(original.random, 1, seed % 4 ? 10 : 200);

	original.capture->rate = rates[seed % G_N_ELEMENTS(rates)];
	add_channels(&original, logic, analog);
	add_samples(&original, logic, g_rand_int_range(original.random, 1, seed % 5 ? 400 : 4));
	return original;
}

static void original_clear(Original *original)
{
	g_rand_free(original->random);
	capture_free(original->capture);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Original, original_clear)

static void send_packet(Export *export, uint16_t type, const void *payload)
{
	g_autoptr(GError) error = NULL;

	export_packet(export, &(struct sr_datafeed_packet){ type, payload }, NULL, &error);
	g_assert_no_error(error);
}

static void send_piece(const Original *original, Export *export, size_t stream, size_t start,
                       size_t count)
{
	const Capture *capture = original->capture;

	if (stream == capture->analog->len) {
		if (capture->unitsize)
			send_packet(export, SR_DF_LOGIC,
			            &(struct sr_datafeed_logic){
					    count * capture->unitsize, (uint16_t)capture->unitsize,
					    capture->logic->data + start * capture->unitsize });
		return;
	}

	GSList channels = { .data = g_slist_nth_data(
				    sr_dev_inst_channels_get(original->device),
				    (guint)(capture->plan->logic_names->len + stream)) };
	struct sr_analog_encoding encoding = { .unitsize = sizeof(float),
		                               .is_signed = TRUE,
		                               .is_float = TRUE,
		                               .scale = { 1, 1 },
		                               .offset = { 0, 1 } };
	struct sr_analog_meaning meaning = { SR_MQ_VOLTAGE,
		                             stream ? SR_UNIT_UNITLESS : SR_UNIT_VOLT,
		                             stream ? 0 : SR_MQFLAG_DC, &channels };

	send_packet(export, SR_DF_ANALOG,
	            &(struct sr_datafeed_analog){
			    &g_array_index((GArray *)capture->analog->pdata[stream], float, start),
			    (uint32_t)count, &encoding, &meaning, &(struct sr_analog_spec){ 0 } });
}

/*
 * The channels come in packets of random sizes and in random
 * order, as from real devices and files.
 */
static GString *export_original(const Original *original, const OutputFormat *format,
                                const char *option_text, const char *filename)
{
	g_autoptr(GHashTable) given = parse_options(option_text);
	g_autoptr(Options) options = options_new(format->options, given, NULL);
	g_autoptr(Export) export = export_new(
		format, options,
		&(ExportSource){ .channels = sr_dev_inst_channels_get(original->device) },
		&(ExportTarget){ filename, text_out_new(NULL, -1), NULL }, NULL);
	g_autoptr(GVariant) rate =
		g_variant_ref_sink(g_variant_new_uint64(original->capture->rate));
	size_t samples = capture_samples(original->capture),
	       streams = original->capture->analog->len + 1, sent[3] = { 0 };

	send_packet(export, SR_DF_META,
	            &(struct sr_datafeed_meta){
			    &(GSList){ .data = &(struct sr_config){ SR_CONF_SAMPLERATE, rate } } });
	for (size_t total = 0; total < streams * samples;) {
		size_t stream = (size_t)g_rand_int_range(original->random, 0, (int)streams);
		size_t count = (size_t)g_rand_int_range(original->random, 1, 150);

		count = MIN(count, samples - sent[stream]);
		if (count)
			send_piece(original, export, stream, sent[stream], count);
		sent[stream] += count;
		total += count;
	}
	send_packet(export, SR_DF_END, NULL);
	return export_take_text(export);
}

static void check_text_round_trips(const OutputFormat *output, const char *options,
                                   const InputFormat *input)
{
	for (guint32 seed = 0; seed < SEEDS && !g_test_failed(); seed++) {
		g_auto(Original) original = original_new(seed);
		g_autoptr(GString) text = export_original(&original, output, options, NULL);
		g_autoptr(Capture) copy =
			capture_import(&(ImportSetup){ .format = input }, text->str, text->len);

		if (!copy->plan || !capture_equal(original.capture, copy)) {
			g_autofree char *description = capture_describe(copy);

			g_test_fail_printf("seed %u: %.900s came back as %.300s %s", seed,
			                   text->str, description,
			                   copy->error ? copy->error->message : "");
		}
	}
}

static void test_vcd(void)
{
	check_text_round_trips(&vcd_output, NULL, &vcd_input);
}

static void test_csv(const void *options)
{
	check_text_round_trips(&csv_output, options, &csv_input);
}

static void collect_loaded(const struct sr_dev_inst *device,
                           const struct sr_datafeed_packet *packet, void *data)
{
	Capture *capture = data;
	const struct sr_datafeed_analog *analog = packet->payload;
	BusOutlet outlet = capture_outlet(capture);

	if (packet->type != SR_DF_ANALOG) {
		outlet.deliver(capture, packet, NULL);
		return;
	}

	guint index = (guint)g_slist_index(sr_dev_inst_channels_get(device),
	                                   analog->meaning->channels->data) -
	              capture->plan->logic_names->len;

	g_array_append_vals(capture->analog->pdata[index], analog->data, analog->num_samples);
}

/* libsigrok leaks while it loads a session file. */
static void ignore_leaks(G_GNUC_UNUSED bool ignores)
{
#ifdef __SANITIZE_ADDRESS__
	if (ignores)
		__lsan_disable();
	else
		__lsan_enable();
#endif
}

/* With the stock libsigrok. */
static Capture *load_session(struct sr_context *context, const char *path)
{
	Capture *capture = capture_new();
	struct sr_session *session;
	g_autoptr(GSList) loaded = NULL;
	g_autoptr(GVariant) rate = NULL;

	ignore_leaks(true);
	g_assert_cmpint(sr_session_load(context, path, &session), ==, SR_OK);
	sr_session_dev_list(session, &loaded);
	g_assert_cmpint(sr_config_get(sr_dev_inst_driver_get(loaded->data), loaded->data, NULL,
	                              SR_CONF_SAMPLERATE, &rate),
	                ==, SR_OK);
	capture->rate = g_variant_get_uint64(rate);
	capture->plan = channel_plan_new();
	for (GSList *each = sr_dev_inst_channels_get(loaded->data); each; each = each->next) {
		const struct sr_channel *channel = each->data;

		if (channel->type == SR_CHANNEL_LOGIC) {
			channel_plan_add_logic(capture->plan, channel->name);
		} else {
			channel_plan_add_analog(capture->plan, channel->name, (AnalogMeaning){ 0 });
			g_ptr_array_add(capture->analog, g_array_new(FALSE, FALSE, sizeof(float)));
		}
	}
	sr_session_datafeed_callback_add(session, collect_loaded, capture);
	g_assert_cmpint(sr_session_start(session), ==, SR_OK);
	sr_session_run(session);
	sr_session_destroy(session);
	ignore_leaks(false);
	return capture;
}

static void test_srzip(const void *context)
{
	g_autofree char *path = g_build_filename(folder, "trip.sr", NULL);

	for (guint32 seed = 0; seed < SEEDS; seed++) {
		g_auto(Original) original = original_new(seed);
		g_autoptr(GString) text = export_original(&original, &srzip_output, NULL, path);
		g_autoptr(Capture) copy = load_session((struct sr_context *)context, path);

		g_assert_cmpuint(text->len, ==, 0);
		g_assert_true(capture_equal(original.capture, copy));
	}
	g_unlink(path);
}

static void assert_holds_chunks(struct sr_context *context, const char *path, size_t count)
{
	g_autoptr(Capture) copy = load_session(context, path);

	g_assert_cmpuint(copy->logic->len, ==, count);
	for (size_t i = 0; i < count; i++)
		g_assert_cmpuint(copy->logic->data[i], ==, (uint8_t)i);
}

static void test_archive_is_always_whole(const void *context)
{
	enum { CHECKED_SINGLY = 150, MORE_THAN_16_BITS = 66000 };
	static const char metadata[] = "[device 1]\ncapturefile=logic-1\ntotal "
				       "probes=1\nsamplerate=1 Hz\nprobe1=a\nunitsize=1\n";
	g_autofree char *path = g_build_filename(folder, "growing.sr", NULL);
	ZipFile *zip = zip_file_create(path, NULL);

	g_assert_true(zip_file_add(zip, "version", "2", 1, NULL) &&
	              zip_file_add(zip, "metadata", metadata, strlen(metadata), NULL));
	for (size_t i = 0; i < MORE_THAN_16_BITS; i++) {
		/* Most are not samples, which libsigrok would be slow to read in such numbers. */
		g_autofree char *name =
			g_strdup_printf(i < CHECKED_SINGLY ? "logic-1-%zu" : "filler-%zu", i + 1);

		g_assert_true(zip_file_add(zip, name, &(uint8_t){ (uint8_t)i }, 1, NULL));
		if (i < CHECKED_SINGLY || i % 16384 == 0)
			assert_holds_chunks((struct sr_context *)context, path,
			                    MIN(i + 1, CHECKED_SINGLY));
	}
	g_assert_true(zip_file_close(zip, NULL));
	assert_holds_chunks((struct sr_context *)context, path, CHECKED_SINGLY);
	g_unlink(path);
}

/* A sparse file puts the entries beyond 4 GiB. They are stored as deflate's uncompressed blocks. */
static void test_far_entries(const void *context)
{
	static const struct {
		const char *name, *text;
	} entries[] = {
		{ "version", "2" },
		{ "metadata",
		  "[device 1]\ncapturefile=logic-1\ntotal probes=1\nprobe1=a\nunitsize=1\n" },
		{ "logic-1-1", "" }
	};
	const uint64_t far = UINT64_C(5) << 30;
	g_autofree char *path = g_build_filename(folder, "far.sr", NULL);
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	g_autoptr(GByteArray) directory = g_byte_array_new();
	FILE *file = fopen(path, "we");

	for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
		uint8_t size = (uint8_t)MAX(1, strlen(entries[i].text)),
			block[] = { 1, size, 0, (uint8_t)~size, 0xff };
		ZipEntry entry = { entries[i].name,
			           zip_time_now(),
			           (uint32_t)crc32(0, (const Bytef *)entries[i].text, size),
			           size,
			           size + (uint32_t)sizeof(block),
			           far + bytes->len };

		zip_append_local_header(bytes, &entry);
		g_byte_array_append(g_byte_array_append(bytes, block, sizeof(block)),
		                    (const guint8 *)entries[i].text, size);
		zip_append_directory_record(directory, &entry, ZIP_MIN_PADDING * i);
	}
	zip_append_trailer(
		directory,
		&(ZipDirectory){ far + bytes->len, directory->len, G_N_ELEMENTS(entries) },
		far + bytes->len + directory->len);
	g_byte_array_append(bytes, directory->data, directory->len);
	g_assert_true(!fseeko(file, (off_t)far, SEEK_SET) &&
	              fwrite(bytes->data, bytes->len, 1, file) && !fclose(file));
	assert_holds_chunks((struct sr_context *)context, path, 1);
	g_unlink(path);
}

int main(int argc, char **argv)
{
	static const char *const csv_options[] = {
		"header=true",
		"time=true",
		"time=true:dedup=true",
		"label=channel",
		"value= ",
		"label=off:trigger=true",
		"label=channel:time=true:dedup=true:trigger=true:value=;"
	};
	struct sr_context *context;

	g_test_init(&argc, &argv, NULL);
	g_assert_cmpint(sr_init(&context), ==, SR_OK);
	folder = g_dir_make_tmp("edgewise-XXXXXX", NULL);
	g_test_add_func("/round-trip/vcd", test_vcd);
	for (size_t i = 0; i < G_N_ELEMENTS(csv_options); i++) {
		g_autofree char *name = g_strconcat("/round-trip/csv/", csv_options[i], NULL);

		g_test_add_data_func(name, csv_options[i], test_csv);
	}
	g_test_add_data_func("/round-trip/srzip", context, test_srzip);
	g_test_add_data_func("/zip/archive-is-always-whole", context, test_archive_is_always_whole);
	g_test_add_data_func("/zip/far-entries", context, test_far_entries);

	int status = g_test_run();

	g_rmdir(folder);
	sr_exit(context);
	return status;
}
