/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-dialect.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/log.h"
#include "input/numbers/units.h"

/* The end of the window is surely data, where its start may be anything. */
enum { TELLING_LINES = 24, AMPLE_EVIDENCE = 256 };

/* In order of preference: a comma may be a decimal mark, which the first two cannot be. */
static const char *const separators[] = { "\t", ";", ",", "|" };

/* Whether at least half of the last lines with digits in them have `mark`. */
static bool is_common(const CsvWindow *window, const char *mark)
{
	size_t lines = 0, marked = 0;

	for (const char *end = window->text + window->size;
	     end > window->text && lines < TELLING_LINES;) {
		const char *start = end;
		bool has_digit = false;

		for (; start > window->text && !is_line_end(start[-1]); start--)
			has_digit |= g_ascii_isdigit(start[-1]);
		if (has_digit && *start != '#' && *start != ';') {
			lines++;
			marked += memmem(start, (size_t)(end - start), mark, strlen(mark)) != NULL;
		}
		end = start > window->text ? start - 1 : start;
	}
	return lines ? 2 * marked >= lines
	             : memmem(window->text, window->size, mark, strlen(mark)) != NULL;
}

static CsvDialect dialect_with(const char *separator, const CsvWindow *window,
                               const CsvOptions *options)
{
	CsvDialect dialect = { .has_hash_comments = !options->comment_leader && *separator != '#',
		               .has_arrows = is_common(window, " -> "),
		               .numbers = PLAIN_NUMBERS };
	const char *leader = options->comment_leader ? options->comment_leader : ";";

	g_strlcpy(dialect.separator, separator, sizeof(dialect.separator));
	if (!strstr(separator, leader))
		g_strlcpy(dialect.comment_leader, leader, sizeof(dialect.comment_leader));
	return dialect;
}

static bool is_value_either_way(Cell cell)
{
	unsigned traits = cell_traits(cell, (NumberStyle){ '.', ',' }) |
	                  cell_traits(cell, (NumberStyle){ ',', '.' });

	return traits_are_value(traits);
}

static bool is_name(Cell cell)
{
	return !(cell_traits(cell, PLAIN_NUMBERS) & (TRAIT_NUMBER | TRAIT_STAMP)) &&
	       !(cell_traits(cell, (NumberStyle){ ',', '.' }) & TRAIT_NUMBER);
}

/* As in "0,1 ; idle" and "; a remark", where the semicolon starts a comment and is no separator. */
static bool ends_in_remark(const CsvTable *table, const CsvRow *row, const CsvDialect *dialect)
{
	const char *mark = memchr(row->start, ';', (size_t)(row->end - row->start));

	return *dialect->separator == ';' && row->cell_count == 2 && mark &&
	       (mark == row->start ? mark + 1 < row->end && mark[1] == ' ' : mark[-1] == ' ') &&
	       !is_value_either_way(csv_table_cell(table, row, 1));
}

/* How much of the last rows reads as values, doubled if a row of names has as many cells. */
static size_t score(const CsvWindow *window, const CsvDialect *dialect)
{
	g_autoptr(CsvTable) table = csv_table_new(window, dialect);
	size_t covered = 0, counted = 0, width = 0;

	for (size_t i = table->rows->len; i-- && counted < TELLING_LINES;) {
		const CsvRow *row = csv_table_row(table, i);

		counted += !row->is_comment;
		for (size_t column = 0; !row->is_comment && column < row->cell_count; column++) {
			Cell cell = csv_table_cell(table, row, column);

			if (cell.size && is_value_either_way(cell)) {
				covered += cell.size + !ends_in_remark(table, row, dialect);
				width = MAX(width, row->cell_count);
			}
		}
	}
	for (size_t i = 0; width > 1 && i < MIN(table->rows->len, TELLING_LINES); i++) {
		const CsvRow *row = csv_table_row(table, i);

		if (!row->is_comment && row->cell_count == width &&
		    !(*row->start == ';' && ends_in_remark(table, row, dialect)) &&
		    is_name(csv_table_cell(table, row, 0)) &&
		    is_name(csv_table_cell(table, row, 1)))
			return 2 * covered;
	}
	return covered;
}

static CsvDialect choose_separator(const CsvWindow *window, const CsvOptions *options)
{
	const char *common[G_N_ELEMENTS(separators)];
	size_t count = 0, best_score = 0;

	if (options->separator)
		return dialect_with(options->separator, window, options);
	for (size_t i = 0; i < G_N_ELEMENTS(separators); i++)
		if (is_common(window, separators[i]) &&
		    g_strcmp0(options->comment_leader, separators[i]) &&
		    *separators[i] != options->decimal_mark)
			common[count++] = separators[i];
	if (!count && is_common(window, " "))
		common[count++] = " ";
	/* If nothing else will do, the file has one column, or quotes its decimal commas. */
	if (count < G_N_ELEMENTS(common) && (!count || *common[0] == ' '))
		common[count++] =
			options->decimal_mark == ',' && !is_common(window, "\"") ? ";" : ",";

	CsvDialect best = dialect_with(common[0], window, options);

	for (size_t i = 0; count > 1 && i < count; i++) {
		CsvDialect dialect = dialect_with(common[i], window, options);
		size_t its_score = score(window, &dialect);

		if (its_score > best_score) {
			best = dialect;
			best_score = its_score;
		}
	}
	return best;
}

typedef struct {
	size_t for_point, for_comma;
	Cell doubtful;           /* such as 1,234 */
	bool has_doubtful_point; /* as in 1.234 */
	uint64_t doubtful_line;
} Evidence;

static void weigh_cell(Cell cell, uint64_t line, Evidence *evidence)
{
	Quantity quantity;

	if (cell.size < 2)
		return;
	cell = cell_after(cell, cell_label_size(cell));

	bool has_comma = memchr(cell.text, ',', cell.size);

	if (!has_comma && !memchr(cell.text, '.', cell.size))
		return;

	bool with_point = quantity_read(cell.text, cell.size, (NumberStyle){ '.', ',' }, &quantity);
	bool with_comma = quantity_read(cell.text, cell.size, (NumberStyle){ ',', '.' }, &quantity);

	evidence->for_point += with_point && !with_comma;
	evidence->for_comma += with_comma && !with_point;
	evidence->has_doubtful_point |=
		with_point && with_comma && !has_comma && quantity.number_size == cell.size;
	if (with_point && with_comma && has_comma) {
		evidence->doubtful = cell;
		evidence->doubtful_line = line;
	}
}

static Evidence weigh_table(const CsvTable *table)
{
	Evidence evidence = { 0 };

	for (size_t i = table->rows->len;
	     i-- && evidence.for_point + evidence.for_comma < AMPLE_EVIDENCE;) {
		const CsvRow *row = csv_table_row(table, i);

		/* A setting such as "Firmware,1.10" says nothing about the numbers. */
		if (row->is_comment ||
		    (i + TELLING_LINES < table->rows->len && g_ascii_isalpha(*row->start)))
			continue;
		for (size_t column = 0; column < row->cell_count; column++)
			weigh_cell(csv_table_cell(table, row, column), row->line, &evidence);
	}
	return evidence;
}

static NumberStyle choose_number_style(const CsvTable *table, const CsvOptions *options)
{
	if (options->decimal_mark)
		return (NumberStyle){ options->decimal_mark,
			              options->decimal_mark == ',' ? '.' : ',' };

	Evidence evidence = weigh_table(table);

	if (evidence.for_comma > evidence.for_point)
		return (NumberStyle){ ',', evidence.for_point ? '\0' : '.' };
	if (evidence.for_point)
		return (NumberStyle){ '.', evidence.for_comma ? '\0' : ',' };
	return (NumberStyle){ evidence.doubtful.size ? ',' : '.', 0 };
}

bool csv_dialect_check(const CsvTable *table, const CsvDialect *dialect, const CsvOptions *options,
                       GError **error)
{
	if (options->decimal_mark ||
	    (dialect->numbers.decimal_mark != ',' && *dialect->separator != ';'))
		return true;

	Evidence evidence = weigh_table(table);
	Excerpt doubtful = excerpt(evidence.doubtful.text, evidence.doubtful.size);

	if (evidence.for_comma || evidence.for_point)
		return true;
	if (dialect->numbers.decimal_mark == '.') {
		if (evidence.has_doubtful_point)
			log_notice("points as in 1.500 are read as decimal marks "
			           "(decimal_mark=comma reads them as thousands separators)");
		return true;
	}
	if (*dialect->separator != ';')
		return fail_at(error, evidence.doubtful_line,
		               "the comma in %s may be a decimal mark or a thousands separator; "
		               "say which with decimal_mark=comma or decimal_mark=point",
		               doubtful.text);
	log_notice("line %" PRIu64
	           ": the comma in %s is read as a decimal mark (decimal_mark=point reads it "
	           "as a thousands separator)",
	           evidence.doubtful_line, doubtful.text);
	return true;
}

static size_t count_named_cells(const CsvWindow *window, const CsvDialect *dialect)
{
	g_autoptr(CsvTable) table = csv_table_new(window, dialect);

	for (size_t i = 0; i < table->rows->len; i++)
		if (cell_starts_with(csv_table_cell(table, csv_table_row(table, i), 0), "time"))
			return csv_table_row(table, i)->cell_count;
	return 0;
}

/* As Python's logging does: 12:00:00,250. */
static bool splits_milliseconds(const CsvTable *table, const CsvRow *row)
{
	Cell fraction = csv_table_cell(table, row, 1);

	if (fraction.size != 3 || !(cell_traits(fraction, PLAIN_NUMBERS) & TRAIT_INTEGER))
		return false;

	Cell joined = { row->start, (size_t)(fraction.text + fraction.size - row->start), false };

	return cell_traits(joined, PLAIN_NUMBERS) & TRAIT_STAMP;
}

/* The number of names, if split milliseconds give the rows a cell more than that; otherwise 0. */
static size_t count_names_above_split_times(const CsvTable *table)
{
	if (table->rows->len < 2)
		return 0;

	const CsvRow *top = csv_table_row(table, 0), *last = top + table->rows->len - 1,
		     *data = top;

	if (!splits_milliseconds(table, last))
		return 0;
	while (!splits_milliseconds(table, data))
		data++;
	while (data > top && data[-1].is_comment)
		data--;
	if (data == top)
		return 0;

	const CsvRow *names = data - 1;
	bool lacks_one_cell = names->cell_count > 1 && last->cell_count == names->cell_count + 1 &&
	                      names->end[-1] != ',';

	return lacks_one_cell && is_name(csv_table_cell(table, names, 0)) ? names->cell_count : 0;
}

CsvTable *csv_dialect_detect(const CsvWindow *window, const CsvOptions *options,
                             const CsvVendor *vendor, CsvDialect *dialect)
{
	*dialect = choose_separator(window, options);
	if (vendor->quirks & VENDOR_SPLIT_TIME && *dialect->separator == ',')
		dialect->unsplit_cells = count_named_cells(window, dialect);

	CsvTable *table = csv_table_new(window, dialect);

	size_t names = *dialect->separator == ',' && !options->formats
	                       ? count_names_above_split_times(table)
	                       : 0;

	if (names) {
		dialect->unsplit_cells = names;
		csv_table_free(table);
		table = csv_table_new(window, dialect);
	}
	dialect->numbers = choose_number_style(table, options);
	csv_table_classify(table, dialect->numbers);
	return table;
}
