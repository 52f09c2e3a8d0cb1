/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-outline.h"

#include "base/error.h"
#include "input/csv/csv-settings.h"
#include "input/units.h"

/* The model of a data row is the fullest among the last few, of which some may be damaged. */
enum { MODEL_CANDIDATES = 8 };

typedef struct {
	CsvOutline *outline;
	const CsvTable *table;
	const CsvOptions *options;
	GArray *usual; /* for each column, its unusual traits in the later half of the rows */
	const CsvRow *model;
	size_t lead; /* the model's first column with a value */
} Finder;

bool csv_outline_starts_settings(const CsvOutline *outline, size_t column)
{
	return cell_is(csv_table_cell(outline->table, outline->side_row, column), "Record Length");
}

bool csv_outline_is_setting(const CsvOutline *outline, size_t column)
{
	for (size_t back = 0; outline->side_row && back < SIDE_SETTING_COLUMNS && back <= column;
	     back++)
		if (csv_outline_starts_settings(outline, column - back))
			return true;
	return false;
}

static char given_kind(const Finder *finder, size_t column)
{
	return finder->options->formats ? csv_options_format(finder->options, column).kind : '\0';
}

/* Names such as D0 and 5V are values only in a column of hex, or of numbers with units. */
static unsigned unusual_traits(unsigned traits)
{
	return traits & (traits & (TRAIT_NUMBER | TRAIT_LEVEL) ? TRAIT_HAS_UNIT : TRAIT_HEX);
}

static void find_usual_traits(Finder *finder)
{
	const CsvTable *table = finder->table;
	size_t top = 0;

	while (top < table->rows->len && csv_table_row(table, top)->is_comment)
		top++;
	for (size_t i = (top + table->rows->len) / 2; i < table->rows->len; i++) {
		const CsvRow *row = csv_table_row(table, i);

		g_array_set_size(finder->usual, (guint)MAX(finder->usual->len, row->cell_count));
		for (size_t column = 0; column < row->cell_count; column++)
			g_array_index(finder->usual, unsigned, column) |=
				unusual_traits(csv_table_traits(table, row, column));
	}
}

static bool has_value(const Finder *finder, const CsvRow *row, size_t column)
{
	unsigned traits = csv_table_traits(finder->table, row, column);
	unsigned usual =
		column < finder->usual->len ? g_array_index(finder->usual, unsigned, column) : 0;

	return traits_are_value(traits) &&
	       (!(unusual_traits(traits) & ~usual) || given_kind(finder, column) == 'x') &&
	       !csv_outline_is_setting(finder->outline, column);
}

/* A value that could not just as well be a name. */
static bool has_plain_value(const Finder *finder, const CsvRow *row, size_t column)
{
	unsigned traits = csv_table_traits(finder->table, row, column);

	return has_value(finder, row, column) &&
	       (!(traits & TRAIT_WORD) ||
	        (given_kind(finder, column) == 'x' && traits & TRAIT_HEX));
}

static size_t count_values(const Finder *finder, const CsvRow *row)
{
	size_t count = 0;

	for (size_t column = 0; !row->is_comment && column < row->cell_count; column++)
		count += has_value(finder, row, column);
	return count;
}

static void find_side_settings(Finder *finder)
{
	const CsvTable *table = finder->table;
	const CsvRow *last = csv_table_row(table, table->rows->len - 1);

	if (traits_are_value(csv_table_traits(table, last, 0)) ||
	    last->cell_count <= SIDE_SETTING_COLUMNS)
		return;
	for (size_t i = 0; i < table->rows->len && !finder->outline->side_row; i++)
		if (cell_is(csv_table_cell(table, csv_table_row(table, i), 0), "Record Length"))
			finder->outline->side_row = csv_table_row(table, i);
}

static void find_model(Finder *finder)
{
	size_t most = 0, seen = 0;

	for (size_t i = finder->table->rows->len; i-- && seen < MODEL_CANDIDATES;) {
		const CsvRow *row = csv_table_row(finder->table, i);
		size_t count = count_values(finder, row);

		seen += count > 0;
		if (count > most) {
			finder->model = row;
			most = count;
		}
	}
	while (finder->model && !has_value(finder, finder->model, finder->lead))
		finder->lead++;
}

static bool leads_like_data(const Finder *finder, const CsvRow *row)
{
	unsigned traits = csv_table_traits(finder->table, row, finder->lead);
	unsigned model_traits = csv_table_traits(finder->table, finder->model, finder->lead);

	return !row->is_comment && has_value(finder, row, finder->lead) &&
	       !((traits ^ model_traits) & TRAIT_LABELLED);
}

/* Its cells that are text, or could be names, where the model has values. */
static size_t count_words(const Finder *finder, const CsvRow *row)
{
	size_t count = 0;

	for (size_t column = 0; column < finder->model->cell_count; column++) {
		bool is_unknown_level =
			csv_table_traits(finder->table, row, column) & TRAIT_UNKNOWN;

		count += has_plain_value(finder, finder->model, column) &&
		         csv_table_cell(finder->table, row, column).size &&
		         !has_plain_value(finder, row, column) && !is_unknown_level;
	}
	return count;
}

/* A row that surely is data. Sparse or damaged ones above it are added by find_earlier_data(). */
static bool looks_like_data(const Finder *finder, const CsvRow *row)
{
	size_t expected = count_values(finder, finder->model), plain = 0, model_plain = 0;

	for (size_t column = 0; column < finder->model->cell_count; column++) {
		plain += has_plain_value(finder, row, column);
		model_plain += has_plain_value(finder, finder->model, column);
	}
	if (!leads_like_data(finder, row) || 2 * count_values(finder, row) <= expected)
		return false;
	/* Rows of H and L have no plain value. Then only the very first may be names. */
	if (!model_plain)
		return row != csv_table_row(finder->table, 0) ||
		       count_values(finder, row) == row->cell_count;
	/* "X,1,2" above numbers is a header. */
	return plain && 4 * count_words(finder, row) < expected &&
	       (has_plain_value(finder, row, finder->lead) ||
	        csv_table_traits(finder->table, finder->model, finder->lead) &
	                (TRAIT_LEVEL | TRAIT_HEX));
}

static bool is_unit_word(Cell cell)
{
	static const char *const words[] = { "sequence", "value", "logic", "analog", "samples",
		                             "trigger",  "time",  "-",     "()",     "[]" };
	Unit unit;

	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (cell_is(cell, words[i]))
			return true;
	return unit_read(cell.text, cell.size, &unit) ||
	       (cell.size > 2 && *cell.text == '(' && cell.text[cell.size - 1] == ')');
}

static bool is_units_row(const Finder *finder, const CsvRow *row)
{
	size_t units = 0, others = 0;

	for (size_t column = 0; !row->is_comment && column < finder->model->cell_count; column++) {
		Cell cell = csv_table_cell(finder->table, row, column);

		if (cell.size && !csv_outline_is_setting(finder->outline, column))
			*(is_unit_word(cell) ? &units : &others) += 1;
	}
	/*
	 * A unit that we do not know may stand among others, where the first says "second" or
	 * "(ms)".
	 */
	return units &&
	       (!others || (units >= others &&
	                    is_unit_word(csv_table_cell(finder->table, row, finder->lead)) &&
	                    !cell_is(csv_table_cell(finder->table, row, finder->lead), "time")));
}

static bool can_be_names(const Finder *finder, const CsvRow *row)
{
	Cell first = csv_table_cell(finder->table, row, 0);
	size_t width = finder->model->cell_count;

	if (!finder->outline->side_row && csv_is_setting_name(first))
		return false;
	/* Siglent names its channels in this row, above their units. For others it is a setting. */
	if (cell_is(first, "Source") && !finder->outline->units && width == 2)
		return false;
	/* numpy writes its header as a comment. */
	if (row->is_comment)
		return row->cell_count == width && *row->start == '#' && width > 1 &&
		       !memchr(first.text, ':', first.size);
	return row->cell_count >= MIN(2, width) &&
	       (!has_plain_value(finder, row, finder->lead) || count_words(finder, row) ||
	        given_kind(finder, finder->lead) == 'x');
}

static bool is_all_text(const Finder *finder, const CsvRow *row)
{
	for (size_t column = 0; column < finder->model->cell_count; column++)
		if (!csv_table_cell(finder->table, row, column).size ||
		    has_plain_value(finder, row, column))
			return false;
	return !row->is_comment && can_be_names(finder, row);
}

static bool is_radix_row(const Finder *finder, const CsvRow *row)
{
	return cell_starts_with(csv_table_cell(finder->table, row, 0), "Radix");
}

static bool is_heading(const Finder *finder, const CsvRow *row)
{
	return !row->is_comment &&
	       (is_units_row(finder, row) || is_radix_row(finder, row) ||
	        (can_be_names(finder, row) && row->cell_count >= finder->model->cell_count &&
	         !has_plain_value(finder, row, finder->lead) &&
	         csv_table_cell(finder->table, row, finder->model->cell_count - 1).size));
}

/* Data whose first cell is damaged, right below a row of names. */
static bool has_damaged_lead(const Finder *finder, size_t index)
{
	const CsvRow *row = csv_table_row(finder->table, index);

	return index && !finder->outline->side_row && !is_units_row(finder, row) &&
	       2 * count_values(finder, row) >= count_values(finder, finder->model) &&
	       !cell_starts_with(csv_table_cell(finder->table, row, finder->lead), "time") &&
	       is_all_text(finder, row - 1);
}

/* Sparse and damaged rows must give their values or an error, and not pass for titles. */
static void find_earlier_data(Finder *finder)
{
	CsvOutline *outline = finder->outline;
	size_t first = outline->first_data_row, at = first;

	for (; at; at--) {
		const CsvRow *row = csv_table_row(finder->table, at - 1);

		if (row->is_comment)
			continue;
		if (!(leads_like_data(finder, row) && has_plain_value(finder, row, finder->lead)) &&
		    !has_damaged_lead(finder, at - 1))
			break;
		first = at - 1;
	}
	if (first == outline->first_data_row)
		return;

	const CsvRow *top = csv_table_row(finder->table, first);
	bool is_below_heading = at && is_heading(finder, csv_table_row(finder->table, at - 1));

	/* With no heading above it, the topmost may be a heading or a fragment itself. */
	if (!is_below_heading && count_words(finder, top) && can_be_names(finder, top)) {
		first++;
	} else if (!is_below_heading && top->cell_count < finder->model->cell_count &&
	           g_ascii_isalnum(top->end[-1])) {
		outline->fragment = top;
		first++;
	}
	outline->first_data_row = first;
}

static void find_heading_rows(Finder *finder)
{
	CsvOutline *outline = finder->outline;
	const CsvRow *first = csv_table_row(finder->table, 0);
	const CsvRow *data =
		outline->fragment ? outline->fragment : first + outline->first_data_row;

	for (const CsvRow *row = data; row > first && !outline->names;) {
		row--;
		if (row->is_comment ||
		    cell_starts_with(csv_table_cell(finder->table, row, 0), "Step Information"))
			continue;
		if (is_radix_row(finder, row))
			outline->radixes = row;
		else if (!outline->units && is_units_row(finder, row))
			outline->units = row;
		else if (can_be_names(finder, row))
			outline->names = row;
		else
			break;
	}
	if (!outline->names && !outline->units && data > first && data[-1].is_comment &&
	    can_be_names(finder, data - 1))
		outline->names = data - 1;
}

static bool column_is_always(const Finder *finder, size_t column, unsigned wanted,
                             unsigned unwanted)
{
	for (size_t i = finder->outline->first_data_row + 1; i < finder->table->rows->len; i++) {
		const CsvRow *row = csv_table_row(finder->table, i);
		unsigned traits = csv_table_traits(finder->table, row, column);

		if (!row->is_comment && (!(traits & wanted) || traits & unwanted))
			return false;
	}
	return true;
}

/* Channels are often just numbered, and such a header looks like a row of data. */
static bool first_row_is_names(const Finder *finder)
{
	const CsvTable *table = finder->table;
	const CsvRow *row = csv_table_row(table, finder->outline->first_data_row);
	const CsvRow *last = csv_table_row(table, table->rows->len - 1);
	bool are_rising_numbers = row->cell_count > 1, stands_out = false, are_words = true,
	     are_quoted = true;
	int64_t previous = -1;

	for (size_t column = 0; column < row->cell_count; column++) {
		Cell cell = csv_table_cell(table, row, column);
		unsigned traits = csv_table_traits(table, row, column);
		g_autofree char *text = cell_to_text(cell);
		int64_t number = g_ascii_strtoll(text, NULL, 10);

		are_rising_numbers &=
			traits & TRAIT_INTEGER && number > previous && number < CSV_MAX_COLUMNS;
		stands_out |= are_rising_numbers && !stands_out && number > 1 &&
		              column_is_always(finder, column, TRAIT_LEVEL, 0);
		stands_out |= are_rising_numbers && column + 1 == row->cell_count &&
		              number == (int64_t)column &&
		              column_is_always(finder, column, TRAIT_NUMBER, TRAIT_INTEGER);
		are_words &= traits & TRAIT_WORD || given_kind(finder, column) == '-';
		are_quoted &= cell.is_quoted && !csv_table_cell(table, last, column).is_quoted;
		previous = number;
	}
	return row != last && (are_quoted || (are_rising_numbers && stands_out) ||
	                       (are_words && finder->options->formats));
}

static void take_first_row_as_names(Finder *finder)
{
	CsvOutline *outline = finder->outline;

	outline->names = csv_table_row(finder->table, outline->first_data_row++);
	outline->names_look_like_data = finder->options->header == HEADER_AUTO &&
	                                !csv_table_cell(finder->table, outline->names, 0).is_quoted;
}

/* The usual number of cells, so that one damaged row does not add a column. */
static void find_width(Finder *finder)
{
	CsvOutline *outline = finder->outline;
	size_t votes = 0, widest = 0;

	for (size_t i = outline->first_data_row; i < finder->table->rows->len; i++) {
		const CsvRow *row = csv_table_row(finder->table, i);

		if (row->is_comment)
			continue;
		if (!votes)
			outline->width = row->cell_count;
		votes = row->cell_count == outline->width ? votes + 1 : votes - 1;
		widest = MAX(widest, row->cell_count);
	}
	if (!votes)
		outline->width = csv_table_row(finder->table, outline->first_data_row)->cell_count;
	const CsvRow *heading = outline->names ? outline->names : outline->units;

	if (heading && (heading->cell_count > outline->width || !votes))
		outline->width = MIN(heading->cell_count, widest);
}

/* More cells than names may be numbers that were cut at their decimal commas. */
static bool check_commas(const Finder *finder, const CsvDialect *dialect, GError **error)
{
	const CsvOutline *outline = finder->outline;
	const CsvRow *row = csv_table_row(finder->table, outline->first_data_row);
	const CsvRow *above = outline->names            ? outline->names
	                      : outline->first_data_row ? row - 1
	                                                : NULL;
	bool are_levels = true, are_integers = true;

	if (*dialect->separator != ',' || finder->options->separator || finder->options->formats ||
	    !above || above->is_comment || above->end[-1] == ',' || outline->fragment ||
	    above->cell_count >= outline->width || 2 * above->cell_count < outline->width)
		return true;
	for (size_t column = 0; column < outline->width; column++) {
		are_levels &= column_is_always(finder, column, TRAIT_LEVEL, 0);
		are_integers &=
			column_is_always(finder, column, TRAIT_NUMBER | TRAIT_EMPTY, 0) &&
			!memchr(csv_table_cell(finder->table, finder->model, column).text, '.',
		                csv_table_cell(finder->table, finder->model, column).size);
	}
	return are_levels || !are_integers ||
	       fail_at(error, row->line,
	               "the rows have %zu cells, but the line above has %zu: commas may be decimal "
	               "marks here. Use column_separator=, if they separate columns, or "
	               "decimal_mark=comma if there is one column",
	               outline->width, above->cell_count);
}

static bool find_data(Finder *finder)
{
	CsvOutline *outline = finder->outline;
	const CsvTable *table = finder->table;
	bool takes_any = finder->options->header == HEADER_ABSENT;
	size_t *first = &outline->first_data_row;

	find_usual_traits(finder);
	if (table->rows->len)
		find_side_settings(finder);
	find_model(finder);
	if (!finder->model)
		return false;
	while (*first < table->rows->len &&
	       (takes_any ? csv_table_row(table, *first)->is_comment
	                  : !looks_like_data(finder, csv_table_row(table, *first))))
		++*first;
	if (*first == table->rows->len || takes_any)
		return *first < table->rows->len;
	find_earlier_data(finder);
	find_heading_rows(finder);
	if (!outline->names && !outline->units &&
	    (finder->options->header == HEADER_PRESENT || first_row_is_names(finder)))
		take_first_row_as_names(finder);
	while (*first < table->rows->len && csv_table_row(table, *first)->is_comment)
		++*first;
	return *first < table->rows->len;
}

bool csv_outline_find(const CsvTable *table, const CsvDialect *dialect, const CsvOptions *options,
                      CsvOutline *outline, GError **error)
{
	g_autoptr(GArray) usual = g_array_new(FALSE, TRUE, sizeof(unsigned));
	Finder finder = { outline, table, options, usual, NULL, 0 };

	*outline = (CsvOutline){ .table = table };
	if (!find_data(&finder))
		return fail(error, ERROR_DATA, "the file holds no samples: %s",
		            table->rows->len ? "no row of numbers was found (column_separator= and "
		                               "start_line= may help)"
		                             : "it has no rows");
	find_width(&finder);
	if (outline->width > CSV_MAX_COLUMNS)
		return fail_at(error, csv_table_row(table, outline->first_data_row)->line,
		               "there are more columns than the limit of %d", CSV_MAX_COLUMNS);
	return check_commas(&finder, dialect, error);
}
