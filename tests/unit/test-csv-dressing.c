/* SPDX-License-Identifier: GPL-3.0-or-later */
/* However a table is dressed, it gives the same channels and samples, or the user is told
 * something. */
#include <math.h>

#include "import-case.h"
#include "input/csv/csv-input.h"

#define PICK(random, ...)                                                                          \
	((const char *const[]){ __VA_ARGS__ })[g_rand_int_range(                                   \
		random, 0, G_N_ELEMENTS(((const char *const[]){ __VA_ARGS__ })))]

enum { MAX_COLUMNS = 5, MAX_ROWS = 40, RATE = 1000, SEEDS = 2000 };

typedef struct {
	GRand *random;
	size_t width, rows;
	bool has_time, is_logic[MAX_COLUMNS];
	size_t text_column; /* a column of words stands before this one; or MAX_COLUMNS */
	const char *stem;   /* of the names; NULL if there are none */
	float values[MAX_ROWS][MAX_COLUMNS]; /* NaN where a cell is missing */
	GString *text;                       /* with commas and points, until it is dressed */
} Table;

static size_t pick_below(const Table *table, size_t limit)
{
	return (size_t)g_rand_int_range(table->random, 0, (int)limit);
}

static bool one_in(const Table *table, int count)
{
	return !g_rand_int_range(table->random, 0, count);
}

static void make_values(Table *table)
{
	table->width = (size_t)g_rand_int_range(table->random, 2, MAX_COLUMNS + 1);
	table->rows = (size_t)g_rand_int_range(table->random, 4, one_in(table, 2) ? 8 : MAX_ROWS);
	table->has_time = one_in(table, 2);
	table->text_column = one_in(table, 4) ? pick_below(table, table->width) : MAX_COLUMNS;

	bool has_gaps = one_in(table, 3);
	size_t late = one_in(table, 3) ? pick_below(table, table->width) : MAX_COLUMNS;

	for (size_t column = 0; column < table->width; column++) {
		size_t start = column == late ? 1 + pick_below(table, table->rows - 2) : 0;

		table->is_logic[column] = column != late && one_in(table, 3);
		for (size_t row = 0; row < table->rows; row++) {
			float value = (float)g_rand_int_range(table->random, -40, 40) / 2 + 0.25f;

			bool is_gap = has_gaps && !table->is_logic[column] &&
			              column != row % table->width &&
			              (late == MAX_COLUMNS || column == late) &&
			              row + 1 < table->rows && one_in(table, 2);

			table->values[row][column] = row < start || is_gap ? NAN
			                             : table->is_logic[column]
			                                     ? (float)one_in(table, 2)
			                                     : value;
		}
	}
}

static void put_for_each_column(Table *table, const char *first, const char *others)
{
	g_string_append(table->text, first);
	for (size_t i = 1; i < table->width + table->has_time + (table->text_column < MAX_COLUMNS);
	     i++)
		g_string_append_printf(table->text, ",%s", others);
	g_string_append_c(table->text, '\n');
}

static void put_preamble(Table *table)
{
	GRand *random = table->random;

	for (int lines = one_in(table, 2) ? g_rand_int_range(random, 1, 12) : 0; lines; lines--) {
		if (one_in(table, 3)) {
			/* Compilers differ in the order in which they evaluate arguments. */
			const char *key = PICK(random, "Gain", "Offset", "Date", "X0");

			put_for_each_column(table, key,
			                    PICK(random, "2.5", "1024", "2020/01/02", "10:00:00"));
			continue;
		}
		g_string_append(table->text,
		                PICK(random, "Bench run 3\n", "\n", ",,\n", "# record length: 3\n",
		                     "Model,X100\n", "Operator:,night shift\n", "Samples,1200\n",
		                     "# gain=2\n", "Saved,2020-01-02 10:00:00\n"));
	}
}

static void put_units(Table *table)
{
	const char *unit = PICK(table->random, "V", "(V)", "[rpm]", "hPa");

	g_string_append(table->text, table->has_time ? "s," : "");
	for (size_t i = 0; i < table->width; i++)
		g_string_append_printf(table->text, "%s%s%c", i == table->text_column ? "," : "",
		                       table->is_logic[i] ? "" : unit,
		                       i + 1 < table->width ? ',' : '\n');
}

static void put_headings(Table *table)
{
	table->stem = PICK(table->random, "in", "D", "CH", "freq", "A", "record_length", "source");
	g_string_append(table->text,
	                table->has_time ? PICK(table->random, "Time,", "time (s),", "t [s],") : "");
	for (size_t i = 0; i < table->width; i++)
		g_string_append_printf(table->text, "%s%s%zu%c",
		                       i == table->text_column ? "state," : "", table->stem, i,
		                       i + 1 < table->width ? ',' : '\n');
	if (one_in(table, 6))
		put_units(table);
	if (one_in(table, 6))
		put_for_each_column(table, "Sample rate", "1000");
	if (one_in(table, 6))
		g_string_append(table->text, PICK(table->random, "\n", "# start\n", "Starting...\n",
		                                  "==========\n"));
}

static void put_rows(Table *table)
{
	for (size_t row = 0; row < table->rows; row++) {
		if (table->has_time)
			g_string_append_printf(table->text, "%g,", (double)row / RATE);
		for (size_t i = 0; i < table->width; i++) {
			if (i == table->text_column)
				g_string_append(table->text,
				                PICK(table->random, "idle,", "run,", "run,", ","));
			if (!isnan(table->values[row][i]))
				g_string_append_printf(table->text, "%g",
				                       (double)table->values[row][i]);
			g_string_append_c(table->text, i + 1 < table->width ? ',' : '\n');
		}
		if (one_in(table, 60))
			g_string_append(table->text, PICK(table->random, "\n", ",\n", "# pause\n"));
	}
}

static void dress(Table *table)
{
	const char *separator = PICK(table->random, ",", ", ", ";", "\t", "|");

	put_preamble(table);
	if (!one_in(table, 5))
		put_headings(table);
	put_rows(table);
	g_string_replace(table->text, ",", separator, 0);
	if (*separator != ',' && one_in(table, 3))
		g_string_replace(table->text, ".", ",", 0);
	g_string_replace(table->text, "\n", PICK(table->random, "\n", "\r\n"), 0);
}

static bool is_read_rightly(const Capture *capture, const Table *table)
{
	size_t logic = 0, analog = 0;

	if (capture->error || capture_samples(capture) != table->rows ||
	    (table->has_time && capture->rate != RATE))
		return false;
	for (size_t i = 0; i < table->width; i++) {
		size_t channel = table->is_logic[i] ? logic++ : analog++;

		if (logic > capture->plan->logic_names->len ||
		    analog > capture->plan->analog_names->len)
			return false;

		g_autofree char *name =
			table->stem ? g_strdup_printf("%s%zu", table->stem, i) : NULL;
		const GPtrArray *names = table->is_logic[i] ? capture->plan->logic_names
		                                            : capture->plan->analog_names;

		if (name && !g_str_equal(names->pdata[channel], name))
			return false;
		for (size_t row = 0; row < table->rows; row++) {
			float wanted = table->values[row][i];
			float value = table->is_logic[i]
			                      ? (float)capture_level(capture, row, channel)
			                      : capture_value(capture, row, channel);

			if (value != wanted && !(isnan(value) && isnan(wanted)))
				return false;
		}
	}
	return logic == capture->plan->logic_names->len &&
	       analog == capture->plan->analog_names->len;
}

/* The notices that a table which is read rightly gets too do not count. */
static bool tells_more(const Capture *capture)
{
	g_auto(GStrv) lines = g_strsplit(capture->said->str, "\n", 0);

	for (char **line = lines; *line; line++)
		if (**line && !strstr(*line, "no sample rate") &&
		    !strstr(*line, "a value is missing") && !strstr(*line, "row is empty") &&
		    !strstr(*line, "holds text"))
			return true;
	return capture->error;
}

static void test_dressed_tables(void)
{
	size_t right = 0;

	for (guint32 seed = 0; seed < SEEDS; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		g_autoptr(GString) text = g_string_new(NULL);
		Table table = { .random = random, .text = text };

		make_values(&table);
		dress(&table);

		g_autoptr(Capture) capture = capture_import(&(ImportSetup){ .format = &csv_input },
		                                            text->str, text->len);
		bool is_right = is_read_rightly(capture, &table);

		right += is_right;
		if (!is_right)
			g_test_message("seed %u: %.300s\n%s%s", seed, text->str, capture->said->str,
			               capture->error ? capture->error->message : "");
		if (!is_right && !tells_more(capture))
			g_test_fail_printf("seed %u is misread in silence", seed);
	}
	/* Refusing everything would keep the rule too. */
	g_assert_cmpuint(right, >, SEEDS * 99 / 100);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/csv/dressed-tables", test_dressed_tables);
	return g_test_run();
}
