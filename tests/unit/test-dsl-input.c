/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The reader of DSView's files. */
#include "input/dsl/dsl-input.h"
#include "zip-case.h"

#define HEAD "[version]\nversion = 3\n[header]\ndriver = DSLogic\ncapturefile = data\n"
#define LOGIC HEAD "device mode = 0\nsamplerate = 2.5 kHz\ntrigger time = -28800000\n"
#define TWO LOGIC "total samples = 12\ntotal blocks = 2\nprobe0 = a0\n trigger0 = r\nprobe1 = b1\n"
#define BLOCKS "L-0/0=0f L-0/1=05 L-1/0=81 L-1/1=fe"
#define WHOLE "2500 Hz; a0=111100001010; b1=100000010111"

typedef struct {
	const char *name, *options, *header;
	const char *members; /* each is "NAME=HEX" */
	const char *result, *notice, *error;
} DslCase;

static const DslCase cases[] = {
	{ "lowest-bit-first", NULL, TWO, BLOCKS, WHOLE, NULL, NULL },
	{ "numbers-skip", NULL, LOGIC "probe12 = x\\n\nprobe5 = \nprobe6 = x\\n\n",
	  "L-12/0=01 L-5/0=02 L-6/0=04", "2500 Hz; 5=01000000; x\\n=00100000; x\\n#2=10000000",
	  NULL, NULL },
	{ "trigger", NULL, TWO "trigger pos = 9\n", BLOCKS, WHOLE "; trigger 9", NULL, NULL },
	{ "trigger-at-an-edge", NULL, TWO "trigger pos = 4\n", BLOCKS, WHOLE "; trigger 4", NULL,
	  NULL },
	{ "no-trigger", NULL, TWO "trigger pos = 0\n", BLOCKS, WHOLE, NULL, NULL },
	{ "window", "skip=3:stop=10:signals=a0", TWO "trigger pos = 9\n", "L-0/0=0f L-0/1=05",
	  "2500 Hz; a0=1000010; trigger 6", NULL, NULL },
	{ "trigger-before-the-window", "skip=10", TWO "trigger pos = 9\n", BLOCKS,
	  "2500 Hz; a0=10; b1=11", NULL, NULL },
	{ "skip-past-the-end", "skip=13", TWO, BLOCKS, "nothing", NULL, "end at sample 12" },
	{ "between-cursors", NULL, TWO "total samples = 5000\ntrigger pos = 9\n", BLOCKS,
	  "2500 Hz; a0=1111000010100000; b1=1000000101111111", "trigger mark is left out", NULL },
	{ "more-blocks-than-stated", NULL, TWO "total blocks = 1\n", BLOCKS " L-0/3=00",
	  "2500 Hz; a0=11110000; b1=10000001", NULL, NULL },
	{ "no-rate", NULL, HEAD "probe0 = a\n", "L-0/0=01", "0 Hz; a=10000000", "no sample rate",
	  NULL },
	{ "missing-block", NULL, TWO, "L-0/0=0f L-0/1=05 L-1/0=81",
	  "2500 Hz; a0=11110000; b1=10000001", NULL,
	  "'L-1/1' is missing from the file; the capture ends there, at sample 8" },
	{ "missing-channel", NULL, TWO, "L-1/0=81 L-1/1=fe", "2500 Hz; b1=100000010111", NULL,
	  "channel 'a0' is left out" },
	{ "short-channel", NULL, TWO, "L-0/0=0f L-0/1= L-1/0=81 L-1/1=fe",
	  "2500 Hz; a0=11110000; b1=10000001", NULL, "fewer samples than 'b1'" },
	{ "oscilloscope", NULL, HEAD "device mode = 1\n", "O-0/0=80", "nothing", NULL,
	  "of the oscilloscope mode" },
	{ "logger", NULL, HEAD "device mode = 2\n", "A-0/0=80", "nothing", NULL,
	  "data logger mode" },
	{ "old-layout", NULL, "[header]\nunitsize = 2\nprobe0 = a\n", "data=0100", "nothing", NULL,
	  "DSView 0.9.6" },
	{ "new-version", NULL, "[version]\nversion = 4\n[header]\n", "", "nothing", NULL,
	  "version 4" },
	{ "too-many-channels", NULL, LOGIC "probe64 = a\n", "", "nothing", NULL, "limit is 64" },
	{ "huge-counts", NULL,
	  TWO "total samples = 9000000000000000000\ntotal blocks = 4000000000\n", BLOCKS,
	  "2500 Hz; a0=1111000010100000; b1=1000000101111111", NULL, "'L-0/2' is missing" },
};

static ZipWriter *make_file(ZipStyle style, const char *header, const char *members)
{
	ZipWriter *zip = zip_writer_new(style);
	g_auto(GStrv) words = g_strsplit(members, " ", 0);

	zip_writer_add_text(zip, "header", header);
	zip_writer_add_text(zip, "decoders", "[]");
	for (char **word = words; *word; word++) {
		g_auto(GStrv) parts = g_strsplit(*word, "=", 2);
		g_autoptr(GString) bytes = g_string_new(NULL);

		for (const char *hex = parts[1]; *hex; hex += 2)
			g_string_append_c(bytes, (char)(16 * g_ascii_xdigit_value(hex[0]) +
			                                g_ascii_xdigit_value(hex[1])));
		zip_writer_add(zip, parts[0], bytes->str, bytes->len);
	}
	return zip;
}

static void test_case(const void *data)
{
	const DslCase *each = data;
	g_autoptr(ZipWriter) zip = make_file(PLAIN_ZIP, each->header, each->members);

	assert_imports_as(zip, &dsl_input, each->options, each->result, each->notice, each->error);
	g_assert_true(dsl_input.recognises(zip->bytes->str, zip->bytes->len));
}

static void test_damage_at_every_byte(void)
{
	for (size_t i = 0; i < ZIP_STYLE_COUNT; i++) {
		g_autoptr(ZipWriter) zip =
			make_file(zip_styles[i], TWO "total samples = 60\ntrigger pos = 30\n",
		                  "L-0/0=0f3300ff12 L-0/1=05a0c1 L-1/0=81ffff0007 L-1/1=fe5501");

		assert_survives_damage(zip, &dsl_input);
	}
}

static void add_plane(ZipWriter *zip, size_t number, const GByteArray *levels, size_t block_bytes)
{
	size_t size = (levels->len + 7) / 8;
	g_autofree uint8_t *bits = g_malloc0(size);

	for (size_t i = 0; i < levels->len; i++)
		bits[i / 8] |= (uint8_t)(levels->data[i] << i % 8);
	for (size_t at = 0; at < size; at += block_bytes) {
		g_autofree char *name = g_strdup_printf("L-%zu/%zu", number, at / block_bytes);

		zip_writer_add(zip, name, bits + at, MIN(block_bytes, size - at));
	}
}

static void check_random_file(size_t channels, size_t count)
{
	g_autoptr(GPtrArray) all =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
	g_autoptr(GString) header = g_string_new(LOGIC);
	size_t start = g_random_boolean() ? 0 : (size_t)g_random_int_range(0, (int)count);
	size_t block_bytes = (size_t)g_random_int_range(3000, 100000);
	g_autofree char *options = g_strdup_printf("skip=%zu", start);

	g_string_append_printf(header, "total samples = %zu\n", count);
	for (size_t i = 0; i < channels; i++)
		g_string_append_printf(header, "probe%zu = \n", i);

	g_autoptr(ZipWriter) zip = make_file(PLAIN_ZIP, header->str, "");

	for (size_t i = 0; i < channels; i++) {
		GByteArray *levels = random_levels(count);

		/* A clock at half the rate has constant bytes, but is far from constant. */
		for (size_t sample = 0; i == 2 && sample < count / 2; sample++)
			levels->data[sample] = sample % 2;
		g_ptr_array_add(all, levels);
		add_plane(zip, i, levels, block_bytes);
	}

	g_autoptr(Capture) capture = zip_writer_import(zip, &dsl_input, options, SIZE_MAX);

	g_assert_no_error(capture->error);
	g_assert_cmpuint(capture_samples(capture), ==, count - start);
	for (size_t i = 0; i < channels; i++)
		for (size_t sample = start; sample < count; sample++)
			g_assert_cmpint(capture_level(capture, sample - start, i), ==,
			                ((GByteArray *)all->pdata[i])->data[sample]);
}

static void test_random_files(void)
{
	static const int channels[] = { 1, 1, 2, 2, 3, 3, 9, 64 };

	g_random_set_seed(1);
	for (size_t i = 0; i < 2 * G_N_ELEMENTS(channels); i++)
		check_random_file((size_t)channels[i / 2],
		                  (size_t)g_random_int_range(1, 5000000 / channels[i / 2]));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *path = g_strconcat("/dsl/cases/", cases[i].name, NULL);

		g_test_add_data_func(path, &cases[i], test_case);
	}
	g_test_add_func("/dsl/damage-at-every-byte", test_damage_at_every_byte);
	g_test_add_func("/dsl/random-files", test_random_files);
	return g_test_run();
}
