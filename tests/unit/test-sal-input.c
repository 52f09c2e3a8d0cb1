/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The reader of Saleae's files. */
#include "input/sal/sal-input.h"
#include "zip-case.h"

#define NEW_ENTRY(n)                                                                               \
	"{'category':'legacy','type':'Digital','deviceChannel':" #n ",'file':'./digital-" #n       \
	".bin'}"
#define NEW_ROW(n, name)                                                                           \
	"{'type':'channel','name':'" name "','channel':{'type':'Digital','deviceChannel':" #n "}}"
#define META(entries, data) "{'binData':[" entries "],'data':{" data "}}"
#define ROWS "'rowsSettings':[" NEW_ROW(1, "b1") "," NEW_ROW(0, "a0") "," NEW_ROW(7, "unused") "]"
#define TWO NEW_ENTRY(1) "," NEW_ENTRY(0)
#define A "0110001110"
#define B "1111000000"
#define WHOLE "1000 Hz; a0=" A "; b1=" B

enum { FIRST_BEGIN = 5000, CHUNK_SAMPLES = 4, RATE_OFFSET = 17, FIRST_CHUNK_OFFSET = 51 };

typedef struct {
	uint32_t version;
	uint64_t first, last; /* 0: not trimmed */
	size_t chunk_samples;
} Layout;

static void append_run(GString *bytes, uint64_t length)
{
	uint64_t value = length - 1;
	unsigned further = 0;

	while (value >> 7 * further >= 0x40)
		further++;
	g_string_append_c(bytes, (char)(value >> 7 * further | (further ? 0x40 : 0)));
	while (further--)
		g_string_append_c(bytes,
		                  (char)((value >> 7 * further & 0x7f) | (further ? 0x80 : 0)));
}

static void append_chunk(GString *member, uint32_t version, uint64_t begin, const uint8_t *levels,
                         size_t count)
{
	g_autoptr(GString) runs = g_string_new(NULL);

	for (size_t start = 0, end = 1; start < count; start = end++) {
		while (end < count && levels[end] == levels[start])
			end++;
		append_run(runs, end - start);
	}
	append_number(member, 8, begin);
	append_number(member, 8, begin + count);
	for (size_t i = 0; version == 1 && i < 3; i++)
		append_number(member, 8, (uint64_t[]){ count, 1000, 1 }[i]);
	append_number(member, version == 1 ? 0 : 2, levels[0] & 1);
	append_number(member, 8, runs->len);
	g_string_append_len(member, runs->str, (gssize)runs->len);
	append_number(member, version == 1 ? 8 : 0, 2);
	/* The index: only its first entry has the first level. */
	for (uint64_t entry = 0; version == 1 && entry < 2; entry++) {
		append_number(member, 8, entry);
		append_number(member, 8, entry);
		append_number(member, 4, (levels[0] ^ entry) & 1);
	}
}

/* The lowest bit of each of `levels` counts. */
static GString *make_member(Layout layout, const void *levels, size_t count)
{
	GString *member = g_string_new("<SALEAE>");
	double rate = 1000;

	append_number(member, 4, layout.version);
	append_number(member, 5, 100 | UINT64_C(1) << 32);
	g_string_append_len(member, (const char *)&rate, sizeof(rate));
	append_number(member, 8, 1656096668852);
	append_number(member, 8, 0);
	append_number(member, 1, layout.first != 0);
	append_number(member, layout.first ? 8 : 0, layout.first);
	append_number(member, 1, layout.last != 0);
	append_number(member, layout.last ? 8 : 0, layout.last);
	append_number(member, 8, (count + layout.chunk_samples - 1) / layout.chunk_samples);
	for (size_t at = 0; at < count; at += layout.chunk_samples)
		append_chunk(member, layout.version, FIRST_BEGIN + at, (const uint8_t *)levels + at,
		             MIN(layout.chunk_samples, count - at));
	return member;
}

/* Takes over the members. `meta` has ' for ". */
static ZipWriter *make_file(ZipStyle style, const char *meta, GString *first, GString *second)
{
	ZipWriter *zip = zip_writer_new(style);
	g_autofree char *json = meta ? g_strdelimit(g_strdup(meta), "'", '"') : NULL;

	zip_writer_add(zip, "digital-1.bin", second->str, second->len);
	zip_writer_add(zip, "digital-0.bin", first->str, first->len);
	if (json)
		zip_writer_add_text(zip, "meta.json", json);
	g_string_free(first, TRUE);
	g_string_free(second, TRUE);
	return zip;
}

static GString *member_of(uint32_t version, const char *levels)
{
	return make_member((Layout){ version, 0, 0, CHUNK_SAMPLES }, levels, strlen(levels));
}

typedef struct {
	const char *name, *options, *meta;
	uint64_t first, last;
	const char *result, *notice, *error;
} SalCase;

static const SalCase cases[] = {
	{ "names", NULL, META(TWO, ROWS ",'digitalTriggerTime':-1"), 0, 0, WHOLE, NULL, NULL },
	{ "old-meta", NULL,
	  META("{'type':'Digital','index':1,'file':'./digital-1.bin'},{'type':'Analog','index':1}",
	       "'rowsSettings':[{'index':1,'type':'Digital','name':'\\u00b5C'},"
	       "{'index':1,'type':'Analog','name':'no'}]"),
	  0, 0,
	  "1000 Hz; \xc2\xb5"
	  "C=" B,
	  "1 analog or other channel is left out", NULL },
	{ "same-and-no-names", NULL,
	  META(TWO, "'rowsSettings':[" NEW_ROW(1, "Channel 0") ",7,null]"), 0, 0,
	  "1000 Hz; Channel 0=" A "; Channel 0#2=" B, NULL, NULL },
	{ "trigger", NULL, META(TWO, ROWS ",'digitalTriggerTime':5.006"), 0, 0, WHOLE "; trigger 6",
	  NULL, NULL },
	{ "trimmed", NULL, META(TWO, ROWS ",'digitalTriggerTime':5.006"), 5005, 5009,
	  "1000 Hz; a0=0111; b1=0000; trigger 1", NULL, NULL },
	{ "trigger-trimmed-away", NULL, META(TWO, ROWS ",'digitalTriggerTime':5.001"), 5005, 0,
	  "1000 Hz; a0=01110; b1=00000", NULL, NULL },
	{ "trimmed-wider-than-the-chunks", NULL, META(TWO, ROWS), 1, 9000, WHOLE, NULL, NULL },
	{ "trimmed-to-nothing", NULL, META(TWO, ROWS), 5005, 5005, "nothing", NULL,
	  "holds no samples" },
	{ "window", "skip=1ms:stop=7:signals=a*", META(TWO, ROWS), 5001, 0, "1000 Hz; a0=100011",
	  NULL, NULL },
	{ "skip-past-the-end", "skip=20", META(TWO, ROWS), 0, 0, "nothing", NULL,
	  "end at sample 10" },
	{ "missing-member", NULL, META(TWO "," NEW_ENTRY(7), ROWS), 0, 0, WHOLE, NULL,
	  "channel 'unused' is left out: 'digital-7.bin' is missing" },
	{ "missing-member-not-chosen", "signals=a0,b1", META(TWO "," NEW_ENTRY(7), ROWS), 0, 0,
	  WHOLE, NULL, NULL },
	{ "no-meta", NULL, NULL, 0, 0, "1000 Hz; Channel 0=" A "; Channel 1=" B, "names",
	  "'meta.json' is missing" },
	{ "bad-meta", NULL, "{'binData", 0, 0, "1000 Hz; Channel 0=" A "; Channel 1=" B, "names",
	  "not valid JSON" },
	{ "only-analog", NULL, META("{'type':'Analog','index':0}", ""), 0, 0, "nothing", NULL,
	  "no digital channel" },
};

static void test_case(const void *data)
{
	const SalCase *each = data;

	for (uint32_t version = 1; version <= 3; version++) {
		Layout layout = { version, each->first, each->last, CHUNK_SAMPLES };
		g_autoptr(ZipWriter) zip =
			make_file(zip_styles[2], each->meta, make_member(layout, A, strlen(A)),
		                  make_member(layout, B, strlen(B)));

		assert_imports_as(zip, &sal_input, each->options, each->result, each->notice,
		                  each->error);
		g_assert_true(sal_input.recognises(zip->bytes->str, zip->bytes->len));
	}
}

/* Sets one byte of the first channel's member, of version 2. Its chunks have 29, 28 and 28 bytes.
 */
static void assert_patched(size_t offset, uint8_t value, const char *result, const char *error)
{
	GString *member = member_of(2, A);

	member->str[offset] = (char)value;

	g_autoptr(ZipWriter) zip = make_file(PLAIN_ZIP, META(TWO, ROWS), member, member_of(2, B));

	assert_imports_as(zip, &sal_input, NULL, result, NULL, error);
}

static void test_members_that_make_no_sense(void)
{
	enum { SECOND = FIRST_CHUNK_OFFSET + 29 };
	const char *first_chunk = "1000 Hz; a0=0110; b1=1111", *other_channel = "1000 Hz; b1=" B;

	assert_patched(8, 4, "nothing",
	               "has version 4, and only 1 to 3 are known. In Logic 2, export");
	assert_patched(0, '>', other_channel, "does not start with <SALEAE>");
	assert_patched(12, 101, other_channel, "holds no digital channel");
	assert_patched(RATE_OFFSET + 7, 0xff, other_channel, "sample rate is not valid");
	assert_patched(RATE_OFFSET + 6, 0x9f, "nothing",
	               "'a0' is sampled at 2 kHz and 'b1' at 1 kHz");
	assert_patched(FIRST_CHUNK_OFFSET - 1, 0x7f, WHOLE, "it ends too soon");
	assert_patched(FIRST_CHUNK_OFFSET - 8, 1, first_chunk, "more follows its last chunk");
	assert_patched(SECOND, 0, first_chunk, "does not begin where the last one ended");
	assert_patched(SECOND + 16, 2, first_chunk, "first level is neither 0 nor 1");
	assert_patched(SECOND + 25, 1, first_chunk, "larger than the limit");
	assert_patched(SECOND + 26, 0x81, first_chunk, "runs do not add up");
	assert_patched(SECOND + 27, 0x41, first_chunk, "runs do not add up");
	assert_patched(
		SECOND + 27, 0, first_chunk,
		"runs do not add up to its length; the capture ends there, at sample 4 (4 ms)");
}

static void test_channels_of_different_lengths(void)
{
	g_autoptr(ZipWriter) zip =
		make_file(PLAIN_ZIP, META(TWO, ROWS), member_of(3, A), member_of(3, "101"));

	assert_imports_as(zip, &sal_input, NULL, "1000 Hz; a0=011; b1=101", "'a0' goes on", NULL);
}

static void test_channel_that_ends_before_the_trimmed_range(void)
{
	Layout layout = { 2, FIRST_BEGIN + 6, 0, CHUNK_SAMPLES };
	g_autoptr(ZipWriter) zip =
		make_file(PLAIN_ZIP, META(TWO, ROWS), make_member(layout, A, strlen(A)),
	                  make_member(layout, B, 3));

	assert_imports_as(zip, &sal_input, NULL, "nothing", "'a0' goes on", NULL);
}

static void test_damage_at_every_byte(void)
{
	for (uint32_t i = 0; i < ZIP_STYLE_COUNT; i++) {
		g_autoptr(ZipWriter) zip =
			make_file(zip_styles[i], META(TWO, ROWS), member_of(1 + i % 3, A),
		                  member_of(1 + i % 3, B));

		assert_survives_damage(zip, &sal_input);
	}
}

static void test_random_files(void)
{
	g_random_set_seed(1);
	for (uint32_t i = 0; i < 12; i++) {
		int count = g_random_int_range(2, 3000000),
		    first = g_random_int_range(0, count - 1);
		int start = g_random_int_range(first, count);
		Layout layout = { 1 + i % 3, FIRST_BEGIN + (uint64_t)first, 0,
			          (size_t)g_random_int_range(1000, i % 2 ? 50000 : 3000000) };
		g_autoptr(GByteArray) a = random_levels((size_t)count);
		g_autoptr(GByteArray) b =
			i % 4 ? random_levels((size_t)count) : g_byte_array_ref(a);
		g_autoptr(ZipWriter) zip =
			make_file(PLAIN_ZIP, META(TWO, ROWS), make_member(layout, a->data, a->len),
		                  make_member(layout, b->data, b->len));
		g_autofree char *options = g_strdup_printf("skip=%d", start - first);
		g_autoptr(Capture) capture = zip_writer_import(zip, &sal_input, options, SIZE_MAX);

		g_assert_no_error(capture->error);
		g_assert_cmpuint(capture_samples(capture), ==, (size_t)(count - start));
		for (int sample = start; sample < count; sample++)
			g_assert_cmpint(capture->logic->data[sample - start], ==,
			                a->data[sample] | b->data[sample] << 1);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *path = g_strconcat("/sal/cases/", cases[i].name, NULL);

		g_test_add_data_func(path, &cases[i], test_case);
	}
	g_test_add_func("/sal/members-that-make-no-sense", test_members_that_make_no_sense);
	g_test_add_func("/sal/different-lengths", test_channels_of_different_lengths);
	g_test_add_func("/sal/ends-before-the-range",
	                test_channel_that_ends_before_the_trimmed_range);
	g_test_add_func("/sal/damage-at-every-byte", test_damage_at_every_byte);
	g_test_add_func("/sal/random-files", test_random_files);
	return g_test_run();
}
