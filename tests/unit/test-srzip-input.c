/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The .sr reader, on files of all ages and on damaged ones. */
#include "input/srzip/srzip-input.h"
#include "zip-case.h"

#define DEVICE "[global]\nsigrok version=0.5.2\n\n[device 1]\n"
#define LOGIC DEVICE "capturefile=logic-1\nsamplerate=1 kHz\nunitsize=1\n"
#define TWO_PROBES LOGIC "total probes=2\nprobe1=a0\nprobe2=b1\n"
#define MIXED TWO_PROBES "total analog=2\nanalog3=u\nanalog4=v\n"

typedef struct {
	const char *name, *options, *metadata;
	/* Each is "NAME=DIGITS": a byte for each digit or, for an analog chunk, a float. */
	const char *members;
	const char *result, *notice, *error;
} SrCase;

static const SrCase cases[] = {
	{ "chunks", NULL, TWO_PROBES, "logic-1-2=23 logic-1-1=01 logic-1-3= logic-1-4=1",
	  "1000 Hz; a0=01011; b1=00110", NULL, NULL },
	{ "version-1", NULL,
	  "[global]\nsigrok version = 0.2.1\n[device 1]\ndriver = fx2lafw\ncapturefile = logic-1\n"
	  "unitsize = 1\ntotal probes = 2\nsamplerate = 1MHz\nprobe1 = a\n trigger1 = 0\nprobe2 = "
	  "b\n",
	  "logic-1=012", "1000000 Hz; a=010; b=001", NULL, NULL },
	{ "no-rate", NULL, DEVICE "capturefile=logic-1\ntotal probes=1\nprobe1=a\n", "logic-1=01",
	  "0 Hz; a=01", NULL, NULL },
	{ "unnamed-channel-keeps-its-bit", NULL, LOGIC "total probes=3\nprobe3=c\n", "logic-1=14",
	  "1000 Hz; =10; =00; c=01", NULL, NULL },
	{ "names", NULL, LOGIC "total probes=2\nprobe1=\\sa\\\\\nprobe2=5\xb5s\n", "logic-1=1",
	  "1000 Hz;  a\\=1; 5\xc2\xb5s=0", NULL, NULL },
	{ "name-without-a-bit", "signals=*", LOGIC "total probes=9\nprobe1=a\nprobe9=b\n",
	  "logic-1=1", "1000 Hz; a=1", "have only 8 bits", NULL },
	{ "analog", NULL, MIXED, "analog-1-4-1=789 logic-1-1=012 analog-1-3-1=4 analog-1-3-2=56",
	  "1000 Hz; a0=010; b1=001; u=4,5,6; v=7,8,9", NULL, NULL },
	{ "analog-only", NULL, DEVICE "samplerate=5 Hz\ntotal analog=1\nanalog1=u\n",
	  "analog-1-1-1=12", "5 Hz; u=1,2", NULL, NULL },
	{ "channels-that-were-off", "signals=*",
	  LOGIC "total probes=2\ntotal analog=3\nanalog5=v\n", "analog-1-3-1=12 analog-1-5-1=34",
	  "1000 Hz; 2=1,2; v=3,4", NULL, NULL },
	{ "signals", "signals=b1,v", MIXED, "logic-1-1=0123 analog-1-4-1=6789",
	  "1000 Hz; b1=0011; v=6,7,8,9", NULL, NULL },
	{ "signals-without-logic", "signals=u", MIXED, "analog-1-3-1=45", "1000 Hz; u=4,5", NULL,
	  NULL },
	{ "threshold", "signals=a0,u:threshold=4.5", MIXED, "logic-1-1=011 analog-1-3-1=909",
	  "1000 Hz; a0=011; u=101", NULL, NULL },
	{ "threshold-needs-equal-lengths", "signals=a0,u:threshold=4.5", MIXED,
	  "logic-1-1=011 analog-1-3-1=90", "1000 Hz; a0=01; u=10", "ends with 'u' at sample 2",
	  NULL },
	{ "filtered-analog-goes-on-as-nan", "signals=a0,u:deglitch=2ms", MIXED,
	  "logic-1-1=00100 analog-1-3-1=90", "1000 Hz; a0=00000; u=9,0,nan,nan,nan",
	  "'u' ends at sample 2", NULL },
	{ "window", "skip=1ms:stop=4", TWO_PROBES, "logic-1-1=01 logic-1-2=23 logic-1-4=0",
	  "1000 Hz; a0=101; b1=011", NULL, NULL },
	{ "skip-past-the-end", "skip=9", TWO_PROBES, "logic-1-1=01", "nothing", NULL,
	  "after the file's end at sample 2" },
	{ "half-a-sample", NULL,
	  DEVICE "capturefile=logic-1\nunitsize=2\ntotal probes=1\nprobe1=a\n",
	  "logic-1-1=100 logic-1-2=01", "0 Hz; a=10", "in the middle of a sample", NULL },
	{ "missing-chunk", NULL, TWO_PROBES, "logic-1-1=01 logic-1-3=23", "1000 Hz; a0=01; b1=00",
	  NULL,
	  "'logic-1-2' is missing from the file; the capture ends there, at sample 2 (2 ms)" },
	{ "missing-channel", "signals=a0,u", MIXED, "logic-1-1=01", "1000 Hz; a0=01", NULL,
	  "'analog-1-3-1' is missing" },
	{ "no-chunk", NULL, TWO_PROBES, "", "nothing", NULL, "'logic-1-1' is missing" },
	{ "no-channel", NULL, DEVICE "samplerate=1 kHz\n", "", "nothing", NULL,
	  "names no channel" },
	{ "no-device", NULL, "[global]\n", "", "nothing", NULL, "no section [device]" },
	{ "not-keys", NULL, "hello", "", "nothing", NULL, "not a list of keys" },
	{ "bad-rate", NULL, TWO_PROBES "samplerate=fast\n", "", "nothing", NULL,
	  "samplerate is 'fast'" },
	{ "probe-past-the-total", NULL, TWO_PROBES "probe3=c\n", "", "nothing", NULL,
	  "names 'probe3'" },
	{ "no-unitsize", NULL, TWO_PROBES "unitsize=0\n", "", "nothing", NULL, "unitsize is 0" },
	{ "too-many-probes", NULL, LOGIC "total probes=2000000000\n", "", "nothing", NULL,
	  "not a number from 0 to 524280" },
};

static ZipWriter *begin_session(ZipStyle style, const char *metadata)
{
	ZipWriter *zip = zip_writer_new(style);

	zip_writer_add_text(zip, "version", "2");
	zip_writer_add_text(zip, "metadata", metadata);
	return zip;
}

static ZipWriter *make_session(ZipStyle style, const char *metadata, const char *members)
{
	ZipWriter *zip = begin_session(style, metadata);
	g_auto(GStrv) words = g_strsplit(members, " ", 0);

	for (char **word = words; *word; word++) {
		g_auto(GStrv) parts = g_strsplit(*word, "=", 2);
		g_autoptr(GString) bytes = g_string_new(NULL);

		for (const char *digit = parts[1]; *digit; digit++) {
			float value = (float)(*digit - '0');

			if (g_str_has_prefix(*word, "analog"))
				g_string_append_len(bytes, (const char *)&value, sizeof(value));
			else
				g_string_append_c(bytes, (char)value);
		}
		zip_writer_add(zip, parts[0], bytes->str, bytes->len);
	}
	return zip;
}

static void test_case(const void *data)
{
	const SrCase *each = data;

	for (size_t i = 0; i < ZIP_STYLE_COUNT; i++) {
		g_autoptr(ZipWriter) zip =
			make_session(zip_styles[i], each->metadata, each->members);

		assert_imports_as(zip, &srzip_input, each->options, each->result, each->notice,
		                  each->error);
	}
}

static void test_unknown_version(void)
{
	g_autoptr(ZipWriter) zip = zip_writer_new(PLAIN_ZIP);

	zip_writer_add_text(zip, "version", "3\n");
	assert_imports_as(zip, &srzip_input, NULL, "nothing", NULL, "has version '3'");
}

static void test_channels_keep_their_own_lengths(void)
{
	g_autoptr(ZipWriter) zip = make_session(
		PLAIN_ZIP, MIXED, "logic-1-1=0123 analog-1-3-1=12 analog-1-4-1=123456");
	g_autoptr(Capture) capture = zip_writer_import(zip, &srzip_input, NULL, SIZE_MAX);
	const GArray *shorter = capture->analog->pdata[0], *longer = capture->analog->pdata[1];
	const float values[] = { 1, 2, 3, 4, 5, 6 };

	g_assert_no_error(capture->error);
	g_assert_cmpmem(capture->logic->data, capture->logic->len, "\0\1\2\3", 4);
	g_assert_cmpmem(shorter->data, shorter->len * sizeof(float), values, 2 * sizeof(float));
	g_assert_cmpmem(longer->data, longer->len * sizeof(float), values, sizeof(values));
}

static void test_damage_at_every_byte(void)
{
	for (size_t i = 0; i < ZIP_STYLE_COUNT; i++) {
		g_autoptr(ZipWriter) logic =
			make_session(zip_styles[i], TWO_PROBES,
		                     "logic-1-1=01230021 logic-1-2=3 logic-1-3=1122330");
		g_autoptr(ZipWriter) mixed =
			make_session(zip_styles[i], MIXED,
		                     "logic-1-1=012 analog-1-3-1=123 analog-1-4-1=45678 "
		                     "logic-1-2=30 analog-1-3-2=99");

		assert_survives_damage(logic, &srzip_input);
		assert_survives_damage(mixed, &srzip_input);
	}
}

static void test_cut_chunk_gives_its_start(void)
{
	g_autoptr(ZipWriter) zip =
		make_session(zip_styles[1], TWO_PROBES, "logic-1-1=01 logic-1-2=2301");
	g_autoptr(Capture) capture = zip_writer_import(zip, &srzip_input, NULL, zip->last_data + 3);

	assert_describes_as(capture, "1000 Hz; a0=01010; b1=00110");
	assert_contains(capture->error->message,
	                "in 'logic-1-2'; the capture ends there, at sample 5");
}

static void test_chunks_outside_the_window_are_not_read(void)
{
	g_autoptr(ZipWriter) zip = begin_session(PLAIN_ZIP, TWO_PROBES);
	g_autoptr(GString) rubbish = g_string_new("\xff\xff\xff");

	zip_writer_add_packed(zip, "logic-1-1", rubbish, 100, 0);
	zip_writer_add(zip, "logic-1-2", "\1\2\3", 3);
	zip_writer_add_packed(zip, "logic-1-3", rubbish, UINT32_MAX - 1, 0);
	assert_imports_as(zip, &srzip_input, "skip=100:stop=103", "1000 Hz; a0=101; b1=011", NULL,
	                  NULL);
	assert_imports_as(zip, &srzip_input, "skip=100", "1000 Hz; a0=101; b1=011", NULL,
	                  "'logic-1-3' is damaged: its packed data is not valid");
	assert_imports_as(zip, &srzip_input, "skip=99", "nothing", NULL, "'logic-1-1' is damaged");
}

/* The last chunk states all that the first does, so only its packed bytes tell them apart. */
static void test_chunk_that_poses_as_an_earlier_one(void)
{
	enum { SIZE = 1 << 20, COPIES = 8 };
	g_autoptr(ZipWriter) zip = begin_session(PLAIN_ZIP, TWO_PROBES);
	g_autofree char *idle = g_malloc0(SIZE);

	for (int number = 1; number <= COPIES + 1; number++) {
		g_autofree char *name = g_strdup_printf("logic-1-%d", number);

		zip_writer_add(zip, name, idle, SIZE);
	}
	zip->bytes->str[zip->last_data + 500] ^= 0x7f;
	assert_imports_as(zip, &srzip_input, NULL, "1000 Hz; a0=0*8388608; b1=0*8388608", NULL,
	                  "'logic-1-9' is damaged");
}

static void test_huge_chunk_with_a_bad_checksum(void)
{
	enum { SIZE = 20 << 20 };
	g_autoptr(ZipWriter) zip = begin_session(PLAIN_ZIP, TWO_PROBES);
	g_autofree char *idle = g_malloc0(SIZE);
	g_autoptr(GString) packed = deflate_with_zlib(idle, SIZE, 1, 0);

	zip_writer_add_packed(zip, "logic-1", packed, SIZE, 1);

	g_autoptr(Capture) capture = zip_writer_import(zip, &srzip_input, NULL, SIZE_MAX);

	g_assert_cmpuint(capture_samples(capture), ==, SIZE);
	assert_contains(capture->error->message,
	                "checksum is wrong, so what came from it may be wrong");
}

static void test_too_large_for_the_client(void)
{
	enum { STEP = 10000, STEPS = 50 };
	g_autoptr(ZipWriter) zip = begin_session(PLAIN_ZIP, TWO_PROBES "samplerate=100 MHz\n");
	g_autofree char *samples = g_malloc((size_t)STEP * STEPS);

	for (size_t i = 0; i < STEPS; i++)
		memset(samples + i * STEP, (int)i % 4, STEP);
	zip_writer_add(zip, "logic-1-1", samples, (size_t)STEP * STEPS);
	zip_writer_finish(zip);

	ImportSetup setup = { .format = &srzip_input,
		              .limits = &(ClientLimits){ .logic_channels = 56,
		                                         .sample_bytes = 1000,
		                                         .keeps_samples = true } };
	g_autoptr(Capture) capture = capture_import(&setup, zip->bytes->str, zip->bytes->len);
	size_t step = capture_samples(capture) / STEPS;

	g_assert_no_error(capture->error);
	assert_contains(capture->said->str, "100 MHz");
	g_assert_cmpuint(capture_samples(capture), <=, 1000);
	g_assert_cmpuint(capture->rate * STEP, ==, step * 100000000);
	for (size_t i = 0; i < capture_samples(capture); i++)
		g_assert_cmpuint(capture->logic->data[i], ==, i / step % 4);
}

/* Samples of `unit` bytes that change where some random levels do. */
static GByteArray *random_samples(size_t count, size_t unit)
{
	g_autoptr(GByteArray) levels = random_levels(count);
	GByteArray *samples = g_byte_array_set_size(g_byte_array_new(), (guint)(count * unit));

	for (size_t i = 0; i < count * unit; i++)
		samples->data[i] = i < unit || levels->data[i / unit] != levels->data[i / unit - 1]
		                           ? (uint8_t)g_random_int_range(0, 4) * 21
		                           : samples->data[i - unit];
	return samples;
}

/* The chunks are of one size, or of any, which cuts samples in two. */
static void add_chunks(ZipWriter *zip, const char *stream, const GByteArray *bytes, size_t unit)
{
	bool is_regular = g_random_boolean();
	size_t size = unit << g_random_int_range(12, 20);

	for (size_t at = 0, number = 1; at < bytes->len; at += size, number++) {
		g_autofree char *name = g_strdup_printf("%s-%zu", stream, number);

		size = is_regular ? size
		                  : (size_t)g_random_int_range(0, g_random_boolean() ? 9 : 900000);
		zip_writer_add(zip, name, bytes->data + at, MIN(size, bytes->len - at));
	}
}

static void check_random_session(size_t unitsize, bool has_analog)
{
	size_t count = (size_t)g_random_int_range(2, 2000000 / (int)unitsize),
	       top = 8 * unitsize - 3;
	size_t start = (size_t)g_random_int_range(0, (int)count - 1);
	size_t stop = (size_t)g_random_int_range((int)start + 1, (int)count + 1);
	g_autofree char *metadata = g_strdup_printf(
		LOGIC "unitsize=%zu\ntotal probes=%zu\nprobe2=a\nprobe%zu=b\ntotal analog=%d\n",
		unitsize, top + 1, top + 1, has_analog);
	g_autofree char *window = g_strdup_printf("skip=%zu:stop=%zu", start, stop);
	g_autoptr(ZipWriter) zip =
		begin_session((ZipStyle){ g_random_int_range(0, 7), false }, metadata);
	g_autoptr(GByteArray) logic = random_samples(count, unitsize);
	g_autoptr(GByteArray) analog = random_samples(has_analog * count, sizeof(float));
	g_autofree char *analog_stream = g_strdup_printf("analog-1-%zu", top + 2);

	add_chunks(zip, "logic-1", logic, unitsize);
	add_chunks(zip, analog_stream, analog, sizeof(float));

	g_autoptr(Capture) whole = zip_writer_import(zip, &srzip_input, NULL, SIZE_MAX);
	g_autoptr(Capture) part = zip_writer_import(zip, &srzip_input, window, SIZE_MAX);
	g_autoptr(Capture) chosen = zip_writer_import(zip, &srzip_input, "signals=b", SIZE_MAX);

	g_assert_true(!whole->error && !part->error && !chosen->error);
	g_assert_cmpmem(whole->logic->data, whole->logic->len, logic->data, logic->len);
	g_assert_cmpmem(part->logic->data, part->logic->len, logic->data + start * unitsize,
	                (stop - start) * unitsize);
	g_assert_cmpuint(capture_samples(chosen), ==, count);
	for (size_t i = 0; i < count; i++)
		g_assert_cmpuint(chosen->logic->data[i], ==, capture_level(whole, i, top));
	if (has_analog) {
		const GArray *all = whole->analog->pdata[0], *some = part->analog->pdata[0];

		g_assert_cmpmem(all->data, all->len * sizeof(float), analog->data, analog->len);
		g_assert_cmpmem(some->data, some->len * sizeof(float),
		                analog->data + start * sizeof(float),
		                (stop - start) * sizeof(float));
	}
}

static void test_random_sessions(void)
{
	static const size_t unitsizes[] = { 1, 2, 2, 3, 4, 5, 9, 300 };

	g_random_set_seed(1);
	for (size_t i = 0; i < 4 * G_N_ELEMENTS(unitsizes); i++)
		check_random_session(unitsizes[i / 4], i % 4 == 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *path = g_strconcat("/srzip/cases/", cases[i].name, NULL);

		g_test_add_data_func(path, &cases[i], test_case);
	}
	g_test_add_func("/srzip/unknown-version", test_unknown_version);
	g_test_add_func("/srzip/own-lengths", test_channels_keep_their_own_lengths);
	g_test_add_func("/srzip/damage-at-every-byte", test_damage_at_every_byte);
	g_test_add_func("/srzip/cut-chunk", test_cut_chunk_gives_its_start);
	g_test_add_func("/srzip/chunks-outside-the-window",
	                test_chunks_outside_the_window_are_not_read);
	g_test_add_func("/srzip/posing-chunk", test_chunk_that_poses_as_an_earlier_one);
	g_test_add_func("/srzip/huge-chunk", test_huge_chunk_with_a_bad_checksum);
	g_test_add_func("/srzip/too-large-for-the-client", test_too_large_for_the_client);
	g_test_add_func("/srzip/random-sessions", test_random_sessions);
	return g_test_run();
}
