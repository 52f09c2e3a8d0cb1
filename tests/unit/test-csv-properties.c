/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Random tables of every shape: the fast path against the values written, and against the slow
 * path. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "import-case.h"
#include "input/csv/csv-input.h"

#define PICK(random, ...)                                                                          \
	((const char *const[]){ __VA_ARGS__ })[g_rand_int_range(                                   \
		random, 0, G_N_ELEMENTS(((const char *const[]){ __VA_ARGS__ })))]

/* Neither leader occurs in a table, but the fast path does not take a dialect with the second. */
#define FAST_PATH "comment_leader=~"
#define SLOW_PATH "comment_leader=?"

enum { MAX_COLUMNS = 24, FIRST_SECOND = 86400 - 70, STEP_MS = 10 };

typedef enum { DIGITS, WORDS, HEX, BINARY, SIGNED, DECIMALS, TEXT, KIND_COUNT } Kind;
typedef enum { NO_TIME, SECONDS, ISO, DATE_AND_TIME, TIME_OF_DAY, TIME_FORM_COUNT } TimeForm;

typedef struct {
	Kind kind;
	const char *format; /* of DECIMALS; or the word for low, or the prefix of HEX */
	unsigned width;
	bool has_gaps;
} Column;

typedef struct {
	GRand *random;
	GString *text;
	GByteArray *levels; /* one for each logic channel, row after row */
	GArray *values;     /* likewise for the analog ones */
	const char *separator, *line_end;
	bool has_commas;
	int quoted_share, most_padding; /* the first is in percent */
	TimeForm time;
	Column columns[MAX_COLUMNS];
	size_t width, rows;
} Table;

static bool one_in(const Table *table, int count)
{
	return !g_rand_int_range(table->random, 0, count);
}

static void put_cell(Table *table, const char *text, bool is_last)
{
	g_autofree char *cell = g_strdelimit(g_strdup(text), table->has_commas ? "." : "", ',');
	bool is_quoted = strchr(cell, *table->separator) ||
	                 g_rand_int_range(table->random, 0, 100) < table->quoted_share;

	g_string_append_printf(table->text, is_quoted ? "%*s\"%s\"%s" : "%*s%s%s",
	                       g_rand_int_range(table->random, 0, table->most_padding + 1), "",
	                       cell, is_last ? table->line_end : table->separator);
}

static void put_time(Table *table)
{
	size_t ms = table->rows * STEP_MS, second = FIRST_SECOND + ms / 1000;
	g_autofree char *date = g_strdup_printf("2024-03-%02zu", 1 + second / 86400);
	g_autofree char *time = g_strdup_printf("%02zu:%02zu:%02zu.%03zu", second / 3600 % 24,
	                                        second / 60 % 60, second % 60, ms % 1000);
	g_autofree char *iso = g_strdup_printf("%sT%s000000+01:00", date, time);
	g_autofree char *seconds = g_strdup_printf("%.9g", (double)ms / 1000 - 2.5);

	if (table->time == DATE_AND_TIME)
		put_cell(table, date, false);
	if (table->time != NO_TIME)
		put_cell(table,
		         table->time == SECONDS ? seconds
		         : table->time == ISO   ? iso
		                                : time,
		         false);
}

static void write_decimal(Table *table, const Column *column, char *cell, size_t size)
{
	double number = g_rand_double_range(table->random, -3, 3) *
	                pow(10, g_rand_int_range(table->random, -6, 4));
	float value = NAN;

	if (table->rows && column->has_gaps && one_in(table, 4)) {
		g_strlcpy(cell, *table->separator == ' ' || one_in(table, 9) ? "NaN" : "", size);
	} else {
		g_ascii_formatd(cell, (int)size, column->format, table->rows ? number : 12.0625);
		value = strtof(cell, NULL);
	}
	g_array_append_val(table->values, value);
}

static void write_levels(Table *table, const Column *column, char *cell, size_t size)
{
	uint64_t random = (uint64_t)g_rand_int(table->random) << 32 | g_rand_int(table->random);
	unsigned width = column->width;
	uint64_t bits = random >> (64 - width);

	for (unsigned bit = 0; bit < width; bit++) {
		g_byte_array_append(table->levels, &(uint8_t){ bits >> bit & 1 }, 1);
		cell[width - 1 - bit] = bits >> bit & 1 ? '1' : '0';
	}
	if (column->kind == WORDS)
		g_strlcpy(cell, bits ? column->format + strlen(column->format) + 1 : column->format,
		          size);
	else if (column->kind == HEX)
		g_snprintf(cell, size, width % 2 ? "%s%0*" PRIX64 : "%s%0*" PRIx64, column->format,
		           *column->format ? 1 : (int)(width + 3) / 4, bits);
	else if (column->kind == SIGNED)
		g_snprintf(cell, size, "%" PRId64, (int64_t)random >> (64 - width));
}

static void put_row(Table *table)
{
	put_time(table);
	for (size_t i = 0; i < table->width; i++) {
		const Column *column = &table->columns[i];
		char cell[128] = "";

		if (column->kind == DECIMALS)
			write_decimal(table, column, cell, sizeof(cell));
		else if (column->kind == TEXT)
			g_strlcpy(cell,
			          one_in(table, 500) ? "two\nlines; one cell, \t |" : "some_text",
			          sizeof(cell));
		else
			write_levels(table, column, cell, sizeof(cell));
		put_cell(table, cell, i + 1 == table->width);
	}
	table->rows++;
}

static void put_names(Table *table)
{
	if (table->time == DATE_AND_TIME)
		put_cell(table, "Date", false);
	if (table->time != NO_TIME)
		put_cell(table, "Time (s)", false);
	for (size_t i = 0; i < table->width; i++) {
		Column *column = &table->columns[i];
		Kind kind = i && one_in(table, 2) ? column[-1].kind
		                                  : (Kind)g_rand_int_range(table->random, 0,
		                                                           i ? KIND_COUNT : TEXT);
		bool is_bus = kind >= HEX && kind <= SIGNED;

		*column = (Column){ kind, PICK(table->random, "", "0x"),
			            is_bus ? (unsigned)g_rand_int_range(table->random, 5, 65) : 1,
			            i && one_in(table, 3) };
		if (kind == WORDS)
			column->format = PICK(table->random, "False\0True", "L\0H", "off\0on");
		if (kind == DECIMALS)
			column->format = PICK(table->random, "%g", "%.6e", "%.4f", "%+.3E", "%.17g",
			                      "%.18e");

		g_autofree char *name =
			g_strdup_printf(is_bus ? "in%zu[%u:0]" : "in%zu", i, column->width - 1);

		put_cell(table, name, i + 1 == table->width);
	}
}

static void fill_table(Table *table, size_t bytes)
{
	GRand *random = table->random;

	table->separator = PICK(random, ",", ",", ";", "\t", "|", " ");
	table->line_end = PICK(random, "\n", "\n", "\r\n", "\r");
	table->has_commas = one_in(table, 3);
	table->quoted_share = one_in(table, 3) ? g_rand_int_range(random, 1, 3) * 50 : 0;
	table->most_padding = one_in(table, 3) ? g_rand_int_range(random, 1, 4) : 0;
	table->time = (TimeForm)g_rand_int_range(random, 0, TIME_FORM_COUNT);
	table->width = (size_t)g_rand_int_range(random, 2, one_in(table, 4) ? MAX_COLUMNS : 6);
	put_names(table);
	while (table->text->len < bytes || table->rows < 100)
		put_row(table);
}

static Capture *import(const Table *table, const char *path, size_t chunk)
{
	g_autofree char *options =
		g_strconcat(path, *table->separator == ' ' ? ":column_separator=space" : "", NULL);

	return capture_import(
		&(ImportSetup){ .format = &csv_input, .options = options, .chunk = chunk },
		table->text->str, table->text->len);
}

static void assert_has_values(const Capture *capture, const Table *table)
{
	size_t logic = table->levels->len / table->rows, analog = table->values->len / table->rows;

	g_assert_no_error(capture->error);
	g_assert_cmpuint(capture->rate, ==, table->time ? 1000 / STEP_MS : 0);
	g_assert_cmpuint(capture_samples(capture), ==, table->rows);
	g_assert_cmpuint(capture->plan->logic_names->len, ==, logic);
	g_assert_cmpuint(capture->plan->analog_names->len, ==, analog);
	for (size_t i = 0; i < table->levels->len; i++)
		g_assert_cmpint(capture_level(capture, i / logic, i % logic), ==,
		                table->levels->data[i]);
	for (size_t i = 0; i < table->values->len; i++) {
		float value = capture_value(capture, i / analog, i % analog);

		g_assert_cmpmem(&value, sizeof(value), &g_array_index(table->values, float, i),
		                sizeof(value));
	}
}

static void assert_same(const Capture *capture, const Capture *other)
{
	g_assert_cmpstr(capture->said->str, ==, other->said->str);
	g_assert_cmpstr(capture->error ? capture->error->message : "", ==,
	                other->error ? other->error->message : "");
	g_assert_true(!capture->plan == !other->plan);
	g_assert_true(!capture->plan || capture_equal(capture, other));
}

static void check_table(guint32 seed, size_t bytes, int damages)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GByteArray) levels = g_byte_array_new();
	g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(float));
	Table table = { random, text, levels, .values = values };

	g_test_message("seed %u", seed);
	fill_table(&table, bytes);

	g_autoptr(Capture) whole = import(&table, FAST_PATH, 0);
	g_autoptr(Capture) cut =
		import(&table, FAST_PATH, (size_t)g_rand_int_range(random, 1, 5000));

	assert_has_values(whole, &table);
	assert_same(whole, cut);
	while (damages--) {
		char *byte = text->str +
		             g_rand_int_range(random, (int)text->len / 2, (int)text->len),
		     kept = *byte;

		*byte = *PICK(random, "0", "7", "e", "F", "x", "-", "+", ".", ",", ";", ":", " ",
		              "\t", "\"", "\n", "\r");

		g_autoptr(Capture) fast =
			import(&table, FAST_PATH ":samplerate=100:stop=100000", 0);
		g_autoptr(Capture) slow =
			import(&table, SLOW_PATH ":samplerate=100:stop=100000", 0);

		assert_same(fast, slow);
		*byte = kept;
	}
}

static void test_small_tables(void)
{
	for (guint32 seed = 0; seed < (g_test_thorough() ? 3000 : 120); seed++)
		check_table(seed, 4000, 4);
}

/* These reach past the head and past midnight, and keep two threads busy. */
static void test_large_tables(void)
{
	for (guint32 seed = 0; seed < (g_test_thorough() ? 60 : 6); seed++)
		check_table(10000 + seed, 1200000, 1);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/csv/random/small-tables", test_small_tables);
	g_test_add_func("/csv/random/large-tables", test_large_tables);
	return g_test_run();
}
