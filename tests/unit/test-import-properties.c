/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Random files against the model that they were made from, in chunks of every kind. */
#include <inttypes.h>
#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

#include "import-case.h"
#include "input/csv/csv-input.h"
#include "input/vcd/vcd-input.h"

#define PICK(random, ...)                                                                          \
	((const char *const[]){ __VA_ARGS__ })[g_rand_int_range(                                   \
		random, 0, G_N_ELEMENTS(((const char *const[]){ __VA_ARGS__ })))]

/* Whole chunks go through the fast paths, and small ones through the general ones. */
static void assert_same_in_chunks(const InputFormat *format, const GString *text,
                                  const Capture *whole, GRand *random)
{
	const size_t chunks[] = { (size_t)g_rand_int_range(random, 1, 64),
		                  (size_t)g_rand_int_range(random, 300, 5000) };

	for (size_t i = 0; i < G_N_ELEMENTS(chunks); i++) {
		g_autoptr(Capture) pieces =
			capture_import(&(ImportSetup){ .format = format, .chunk = chunks[i] },
		                       text->str, text->len);

		g_assert_true(capture_equal(whole, pieces));
		g_assert_cmpstr(whole->said->str, ==, pieces->said->str);
	}
}

enum { MAX_VARIABLES = 40, MAX_WIDTH = 80 };

typedef struct {
	GRand *random;
	GString *text;
	GString *expected; /* a letter for each channel, sample after sample */
	GString *levels;
	size_t count, widths[MAX_VARIABLES], offsets[MAX_VARIABLES], sources[MAX_VARIABLES];
	char codes[MAX_VARIABLES][16];
} Dump;

static void declare_variables(Dump *dump, bool is_narrow)
{
	dump->count = (size_t)g_rand_int_range(dump->random, 1, MAX_VARIABLES);
	g_string_append(dump->text, "$timescale 1 us $end\n");
	for (size_t i = 0; i < dump->count; i++) {
		size_t source = dump->sources[i] =
			i && g_rand_int_range(dump->random, 0, 6) == 0 ? dump->sources[i / 2] : i;
		size_t width = is_narrow || g_rand_boolean(dump->random)
		                       ? 1
		                       : (size_t)g_rand_int_range(dump->random, 2, MAX_WIDTH);

		dump->widths[i] = source == i ? width : dump->widths[source];
		dump->offsets[i] = dump->levels->len;
		g_snprintf(dump->codes[i], sizeof(dump->codes[i]), "%c%s", '!' + (int)i,
		           is_narrow
		                   ? ""
		                   : PICK(dump->random, "", "", "b", "0#", "1234567", "long_code"));
		g_string_append_printf(dump->text, "$var wire %zu %s v%zu $end\n", dump->widths[i],
		                       dump->codes[source], i);
		for (size_t bit = 0; bit < dump->widths[i]; bit++)
			g_string_append_c(dump->levels, '0');
	}
	g_string_append(dump->text, "$enddefinitions $end\n");
}

static void change_variable(Dump *dump, const char *gap)
{
	size_t source = dump->sources[g_rand_int_range(dump->random, 0, (int)dump->count)],
	       width = dump->widths[source];
	size_t digits = (size_t)g_rand_int_range(dump->random, 1, (int)width + 1);
	char value[MAX_WIDTH + 1] = "";

	for (size_t i = 0; i < digits; i++)
		value[i] = (g_rand_int_range(dump->random, 0, 50)
		                    ? "0101"
		                    : "xZHl")[g_rand_int_range(dump->random, 0, 4)];
	g_string_append_printf(dump->text, width > 1 ? "b%s %s%s" : "%s%s%s", value,
	                       dump->codes[source], gap);
	for (size_t i = 0; i < dump->count; i++)
		for (size_t bit = 0; dump->sources[i] == source && bit < width; bit++)
			dump->levels->str[dump->offsets[i] + bit] =
				bit < digits && strchr("1H", value[digits - 1 - bit]) ? '1' : '0';
}

static void write_changes(Dump *dump, int steps)
{
	/* Near a power of ten, so that the timestamps change their length. */
	uint64_t time = (uint64_t)g_ascii_strtoull(
		PICK(dump->random, "0", "99999900", "9999999999999900", "99999999999999900"), NULL,
		10);

	for (; steps; steps--) {
		const char *gap = PICK(dump->random, "\n", "\n", "\n", "\r\n", " ", " \n\t");
		int duration = g_rand_int_range(dump->random, 1, 4);

		g_string_append_printf(dump->text, "#%" PRIu64 "%s", time, gap);
		for (int changes = g_rand_int_range(dump->random, 0, 4); changes; changes--)
			change_variable(dump, gap);
		for (time += (uint64_t)duration; duration; duration--)
			g_string_append(dump->expected, dump->levels->str);
	}
	g_string_append_printf(dump->text, "#%" PRIu64 "\n", time);
}

static void check_random_dump(guint32 seed, int steps)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GString) expected = g_string_new(NULL);
	g_autoptr(GString) levels = g_string_new(NULL);
	Dump dump = { .random = random, .text = text, .expected = expected, .levels = levels };

	declare_variables(&dump, seed % 2);
	write_changes(&dump, steps);
	/* The error's line shows that every path has counted the lines. */
	g_string_append(text, "?");

	g_autoptr(Capture) whole =
		capture_import(&(ImportSetup){ .format = &vcd_input }, text->str, text->len);

	assert_contains(whole->error->message, "'?' is neither");
	g_assert_cmpuint(capture_samples(whole) * levels->len, ==, expected->len);
	for (size_t i = 0; i < expected->len; i++)
		g_assert_cmpint(capture_level(whole, i / levels->len, i % levels->len), ==,
		                expected->str[i] == '1');
	assert_same_in_chunks(&vcd_input, text, whole, random);
}

static void test_random_dumps(void)
{
	for (guint32 seed = 0; seed < 60; seed++)
		check_random_dump(seed, 300);
}

/* Long enough for the time base to stop holding the changes, and stream. */
static void test_streamed_dump(void)
{
	check_random_dump(1, 150000);
}

enum { MAX_COLUMNS = 7 };

typedef struct {
	GRand *random;
	GString *text;
	GArray *expected; /* a float for each cell, row after row */
	const char *separator, *line_end, *formats[MAX_COLUMNS]; /* a logic column has no format */
	size_t width, logic_count;
	bool has_time;
} Sheet;

static void write_row(Sheet *sheet, int row)
{
	if (sheet->has_time)
		g_string_append_printf(sheet->text, "%d.%03d%s", row / 1000, row % 1000,
		                       sheet->separator);
	for (size_t i = 0; i < sheet->width; i++) {
		char cell[G_ASCII_DTOSTR_BUF_SIZE] = { g_rand_boolean(sheet->random) ? '1' : '0' };

		if (sheet->formats[i])
			g_ascii_formatd(cell, sizeof(cell), sheet->formats[i],
			                g_rand_double_range(sheet->random, -3, 3));

		float value = strtof(cell, NULL);

		g_array_append_val(sheet->expected, value);
		g_string_append_printf(
			sheet->text,
			g_rand_int_range(sheet->random, 0, 40000) ? "%s%s" : "\"%s\"%s", cell,
			i + 1 < sheet->width ? sheet->separator : sheet->line_end);
	}
}

static void check_random_sheet(guint32 seed)
{
	enum { BYTES = 1200000 };
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(float));
	Sheet sheet = { random,
		        text,
		        expected,
		        PICK(random, ",", ", ", ";", "\t"),
		        PICK(random, "\n", "\r\n", "\n", "\r"),
		        .width = (size_t)g_rand_int_range(random, 2, MAX_COLUMNS),
		        .has_time = seed % 2 };
	int rows = 0;

	sheet.logic_count = seed % 3 == 0 ? sheet.width : seed % 3 - 1;
	g_string_printf(text, "%s%s", sheet.has_time ? "time" : "",
	                sheet.has_time ? sheet.separator : "");
	for (size_t i = 0; i < sheet.width; i++) {
		sheet.formats[i] = i < sheet.logic_count ? NULL
		                   : seed % 4 < 3        ? PICK(random, "%.6e", "%.4f", "%+.3E")
		                                         : PICK(random, "%.17g", "%.3g");
		g_string_append_printf(text, "in%zu%s", i,
		                       i + 1 < sheet.width ? sheet.separator : sheet.line_end);
	}
	while (text->len < BYTES)
		write_row(&sheet, rows++);
	g_string_append(text, "?");

	g_autoptr(Capture) whole =
		capture_import(&(ImportSetup){ .format = &csv_input }, text->str, text->len);
	g_autofree char *place = g_strdup_printf("line %d: column 1", rows + 2);

	assert_contains(whole->error->message, place);
	g_assert_cmpuint(whole->rate, ==, sheet.has_time ? 1000 : 0);
	g_assert_cmpuint(capture_samples(whole), ==, rows);
	for (size_t i = 0; i < expected->len; i++) {
		size_t row = i / sheet.width, column = i % sheet.width;
		float value = column < sheet.logic_count
		                      ? (float)capture_level(whole, row, column)
		                      : capture_value(whole, row, column - sheet.logic_count);

		g_assert_cmpfloat(value, ==, g_array_index(expected, float, i));
	}
	assert_same_in_chunks(&csv_input, text, whole, random);
}

static void test_random_sheets(void)
{
	for (guint32 seed = 0; seed < 12; seed++)
		check_random_sheet(seed);
}

static const char small_dump[] = "$timescale 1 ms $end $var wire 1 ! \U0001F50C $end "
				 "$enddefinitions $end\n#0 0!\n#2 1!\n#3\n";

static void append_gzip_member(GString *out, const char *bytes, size_t size)
{
	uint8_t packed[512];
	z_stream stream = { .next_in = (const Bytef *)bytes,
		            .avail_in = (uInt)size,
		            .next_out = packed,
		            .avail_out = sizeof(packed) };

	g_assert_cmpint(deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY),
	                ==, Z_OK);
	g_assert_cmpint(deflate(&stream, Z_FINISH), ==, Z_STREAM_END);
	g_string_append_len(out, (char *)packed, (gssize)stream.total_out);
	deflateEnd(&stream);
}

static void assert_decodes(const char *bytes, size_t size)
{
	for (size_t cut = 0; cut < size; cut++) {
		g_autoptr(Capture) capture = capture_import(
			&(ImportSetup){ .format = &vcd_input, .first_chunk = cut, .chunk = !cut },
			bytes, size);

		g_assert_no_error(capture->error);
		assert_describes_as(capture, "1000 Hz; \U0001F50C=001");
	}
}

static void test_encodings(void)
{
	static const char *const charsets[] = { "UTF-8", "UTF-16LE", "UTF-16BE" };
	g_autofree char *marked = g_strconcat("\ufeff", small_dump, NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(charsets); i++) {
		size_t size;
		g_autofree char *bytes =
			g_convert(marked, -1, charsets[i], "UTF-8", NULL, &size, NULL);
		g_autoptr(GString) packed = g_string_new(NULL);

		append_gzip_member(packed, bytes, 31);
		append_gzip_member(packed, bytes + 31, size - 31);
		assert_decodes(bytes, size);
		assert_decodes(packed->str, packed->len);
	}
}

static void test_damaged_gzip_keeps_what_came_before(void)
{
	g_autoptr(GString) packed = g_string_new(NULL);

	append_gzip_member(packed, small_dump, strlen(small_dump));
	packed->str[packed->len - 5] ^= 1;

	g_autoptr(Capture) damaged =
		capture_import(&(ImportSetup){ .format = &vcd_input }, packed->str, packed->len);
	g_autoptr(Capture) cut = capture_import(&(ImportSetup){ .format = &vcd_input }, packed->str,
	                                        packed->len - 8);

	assert_describes_as(damaged, "1000 Hz; \U0001F50C=001");
	assert_contains(damaged->error->message, "line 5: the gzip data is damaged");
	assert_describes_as(cut, "1000 Hz; \U0001F50C=001");
	assert_contains(cut->error->message, "line 5: the gzip data is cut short");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/import/random-dumps", test_random_dumps);
	g_test_add_func("/import/streamed-dump", test_streamed_dump);
	g_test_add_func("/import/random-sheets", test_random_sheets);
	g_test_add_func("/import/encodings", test_encodings);
	g_test_add_func("/import/damaged-gzip-keeps-what-came-before",
	                test_damaged_gzip_keeps_what_came_before);
	return g_test_run();
}
