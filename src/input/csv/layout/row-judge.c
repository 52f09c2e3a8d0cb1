/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/layout/row-judge.h"

#include "input/csv/layout/settings.h"

/*
 * Rows are compared with a model row: the fullest of the last few, since some of those may be
 * damaged.
 */
enum { MODEL_CANDIDATES = 8, MAX_CHANNEL_NUMBER_DIGITS = 3 };

/* A line of these underlines the names of a printed table. */
#define RULE_MARKS "-=_*+:|,; \t"

/* Cells such as D0, 5V and H are names, except in a column that has more of their sort. */
enum { PLAIN = 1, CLOCK = 2, UNITS = 4, LABELLED = 8, LETTERS = 16, LEVEL = 32, UNKNOWN = 64 };

static unsigned sort_of(unsigned traits)
{
	if (!traits_are_value(traits) || traits & TRAIT_NON_FINITE)
		return 0;
	if (traits & (TRAIT_LABELLED | TRAIT_HAS_UNIT))
		return traits & TRAIT_LABELLED ? LABELLED : UNITS;
	if (traits & (TRAIT_NUMBER | TRAIT_TIME_OF_DAY | TRAIT_MARKED_HEX))
		return traits & TRAIT_TIME_OF_DAY ? CLOCK : PLAIN;
	return traits & TRAIT_LEVEL ? LEVEL : traits & TRAIT_HEX ? LETTERS : UNKNOWN;
}

static bool suits_column(const RowJudge *judge, const Row *row, size_t column)
{
	unsigned traits = row_traits(row, column), sort = sort_of(traits);
	unsigned usual = judge->sorts[column], model_traits = row_traits(judge->model, column);
	Cell cell = row_cell(row, column), model = row_cell(judge->model, column);

	if (traits & TRAIT_NON_FINITE || sort & usual || (sort == PLAIN && !(usual & LABELLED)) ||
	    (traits & TRAIT_HEX && csv_options_format(row->table->options, column).kind == 'x'))
		return true;
	if (sort == UNKNOWN && (usual & LETTERS || (cell.size == 1 && model_traits & TRAIT_LEVEL)))
		return true;
	/* The cell is hex like the model row's, as 1F is above 10, and FF or XX above 00. */
	return sort & (LETTERS | UNKNOWN) && model_traits & TRAIT_HEX && cell.size > 1 &&
	       cell.size == model.size && (g_ascii_isdigit(*cell.text) || *model.text == '0');
}

RowFit row_fit(const RowJudge *judge, const Row *row)
{
	RowFit fit = { 0 };

	for (size_t column = 0; column < row->cell_count; column++) {
		unsigned traits = row_traits(row, column);

		if (suits_column(judge, row, column)) {
			fit.values++;
			fit.plain += traits & TRAIT_NUMBER ||
			             traits & row_traits(judge->model, column) & TRAIT_MARKED_HEX ||
			             g_ascii_isdigit(*row_cell(row, column).text) ||
			             traits == TRAIT_LEVEL;
		} else if (!(traits & TRAIT_EMPTY) && judge->sorts[column]) {
			fit.leads_with_misfit |= !fit.values;
			fit.misfits++;
		}
	}
	return fit;
}

/*
 * The traits of the row's first cell that is not empty. "Gain=2" counts as text, unless the last
 * row has such a cell too.
 */
static unsigned leading_traits(const Row *row)
{
	size_t column = 0;

	while (column < row->cell_count && !row_cell(row, column).size)
		column++;
	return row_traits(row, column) & ~row_traits(row->table->end - 1, column) & TRAIT_LABELLED
	               ? 0
	               : row_traits(row, column);
}

/* A setting starts with text. Such rows show nothing of the data, unless all the last ones do. */
static GPtrArray *find_likely_data(const Table *table)
{
	GPtrArray *rows = g_ptr_array_new();
	const Row *end = table->end;
	bool start_with_numbers = end - table->first > 1 && !row_cell(end - 2, 0).size &&
	                          !row_cell(end - 1, 0).size &&
	                          leading_traits(end - 1) & (TRAIT_NUMBER | TRAIT_TIME_OF_DAY);

	for (const Row *row = end - MIN(end - table->first, MODEL_CANDIDATES); row < end; row++)
		start_with_numbers |= row_cell(row, 0).size &&
		                      leading_traits(row) & (TRAIT_NUMBER | TRAIT_TIME_OF_DAY);
	for (const Row *row = table->first; row < end; row++)
		if (!start_with_numbers || traits_are_value(leading_traits(row) & ~TRAIT_UNKNOWN))
			g_ptr_array_add(rows, (void *)row);
	return rows;
}

static void find_model(RowJudge *judge, const Table *table)
{
	g_autoptr(GPtrArray) rows = find_likely_data(table);
	const Row *model = NULL;

	for (size_t i = 0; i < rows->len; i++) {
		const Row *row = rows->pdata[i];

		for (size_t column = 0; column < row->cell_count; column++) {
			unsigned sort = sort_of(row_traits(row, column));
			Cell above = row_cell(row > table->first ? row - 1 : NULL, column);

			/*
			 * The first half of the rows may be headings, and so do not count, except
			 * for hex letters below a name with a range.
			 */
			if (i >= rows->len / 2 ||
			    (sort == LETTERS && above.size && cell_end(above)[-1] == ']'))
				judge->sorts[column] |= (uint8_t)sort;
			if (sort && i >= rows->len / 2 && i + MODEL_CANDIDATES >= rows->len)
				judge->width = MAX(judge->width, column + 1);
		}
	}
	for (size_t i = rows->len, seen = 0; i-- && seen < MODEL_CANDIDATES;) {
		size_t values = row_fit(judge, rows->pdata[i]).values;

		seen += values > 0;
		model = values > judge->model_values ? rows->pdata[i] : model;
		judge->model_values = MAX(judge->model_values, values);
	}
	judge->model = model;
}

bool row_judge_init(RowJudge *judge, const Table *table)
{
	const Row *row = table->first;

	*judge = (RowJudge){ .after_keys = row };
	find_model(judge, table);
	if (!judge->model)
		return false;
	judge->width = MAX(judge->width, judge->model->cell_count);
	if (judge->sorts[0] || row_cell(judge->model, 0).size || !row_cell(row, 0).size)
		return true;
	for (; row_cell(row, 0).size; row++)
		judge->has_names_setting |= settings_kind_of_row(row) == SETTING_NAMES;
	if ((judge->has_names_setting || row_is_surely_names(judge, row - 1)) &&
	    column_is_always(row, 0, TRAIT_EMPTY, 0))
		judge->after_keys = row;
	return true;
}

/* Where the data's first column has no values, a setting's key could pass for its text. */
static bool is_preamble(const RowJudge *judge, const Row *row)
{
	return row < judge->after_keys || (!judge->sorts[0] && settings_kind_of_row(row) &&
	                                   !settings_kind_of_row(judge->model));
}

bool row_is_surely_data(const RowJudge *judge, const Row *row)
{
	RowFit fit = row_fit(judge, row);

	return !is_preamble(judge, row) && !fit.leads_with_misfit &&
	       2 * fit.values > judge->model_values && 4 * fit.misfits < judge->model_values &&
	       (fit.plain || !row_fit(judge, judge->model).plain);
}

static bool is_unit_word(Cell cell)
{
	Unit unit;

	return cell_is(cell,
	               "sequence|value|logic|analog|samples|trigger|time|-|()|[]|pa|hpa|kpa|"
	               "bar|mbar|psi|g|kg|nm|mm|m/s|m/s2|m/s^2|km/h|rad/s|rpm|db|lux|ppm|%rh") ||
	       unit_read(cell.text, cell.size, &unit) ||
	       (cell.size > 2 && strchr("([", *cell.text) && strchr(")]", cell_end(cell)[-1]));
}

bool row_is_units(const RowJudge *judge, const Row *row)
{
	Cell first = row_cell(row, 0);
	size_t units = 0, others = 0;

	for (size_t column = 0; column < MIN(row->cell_count, judge->width); column++) {
		if (row_traits(row, column) & TRAIT_NUMBER)
			return false;
		*(is_unit_word(row_cell(row, column)) ? &units : &others) +=
			row_cell(row, column).size > 0;
	}
	/* A lone word is likelier a name. */
	if (judge->width == 1 &&
	    (cell_is(first, "value|rpm") || cell_has_hint(first, HINT_TIME_UNIT)))
		return false;
	/* Units that we do not know may stand among others, if the first is "second" or "(ms)". */
	return units && 2 * row->extent.width > judge->width &&
	       (cell_is(first, "sequence") || !row_is_setting(judge, row)) &&
	       (!others || (units > others && (!first.size || is_unit_word(first)) &&
	                    !cell_is(first, "time")));
}

static bool names_an_axis(Cell cell)
{
	return !cell.size || cell_is(cell, "x") ||
	       (cell_has_hint(cell, HINT_TIME_UNIT) && !cells_are_equal(cell, cell_of("Min")));
}

bool row_has_hint(const Row *row, ColumnHint weakest)
{
	for (size_t column = 0; row && column < row->cell_count; column++)
		if (cell_has_hint(row_cell(row, column), weakest))
			return true;
	return false;
}

bool row_repeats(const Row *row)
{
	for (size_t column = 1; column < row->cell_count; column++)
		if (row_cell(row, column).size &&
		    cells_are_equal(row_cell(row, column - 1), row_cell(row, column)))
			return true;
	return false;
}

/* As "Length: 20 samples" or "load:0x3f00,len:4", but not the names "ai:0,ai:1" or "A:5V,B:3V". */
static bool has_only_labelled_cells(const Row *row)
{
	Cell first = row_cell(row, 0), second = row_cell(row, 1);
	bool has_number = false;

	for (size_t column = 0; column < row->cell_count; column++) {
		Cell cell = row_cell(row, column), value = cell_after(cell, cell_label_size(cell));

		if (!cell_label_size(cell))
			return false;
		has_number |= value.size && g_ascii_isdigit(*value.text);
	}
	return has_number && (second.size ? g_ascii_islower(*first.text) &&
	                                            !cells_have_same_letters(first, second)
	                                  : memmem(first.text, first.size, ": ", 2) != NULL);
}

bool row_is_setting(const RowJudge *judge, const Row *row)
{
	Cell key = row_cell(row, 0);
	bool are_numbers = row->cell_count > 1, are_small = true, are_rails = true;
	TimeOfDay date;

	for (size_t column = 0; column < row->cell_count; column++) {
		Cell cell = row_cell(row, column);
		unsigned traits = row_traits(row, column);

		/* Beside a time column, a date may be the name of that day's run. */
		if (traits & TRAIT_TIME_OF_DAY ||
		    (time_of_day_read_date(cell.text, cell.size, &date) &&
		     (row->cell_count < 3 || !cell_has_hint(key, HINT_TIME))))
			return true;
		if (!column || !cell.size)
			continue;
		are_numbers &= traits & TRAIT_NUMBER && !(traits & TRAIT_LABELLED);
		are_small &= traits & TRAIT_INTEGER && cell.size <= MAX_CHANNEL_NUMBER_DIGITS;
		are_rails &= (traits & TRAIT_HAS_UNIT) > 0;
	}

	bool are_channel_numbers =
		(are_rails || are_small + names_an_axis(key) + (row->cell_count > 2) >= 2) &&
		!row_repeats(row) && row->cell_count >= MIN(3, judge->width);
	bool has_key_for_each = !names_an_axis(key) && cells_are_equal(key, row_cell(row, 2)) &&
	                        !row_repeats(row) &&
	                        cells_are_equal(row_cell(row, 1), row_cell(row, 3));

	return settings_kind_of_row(row) || has_key_for_each ||
	       (row->cell_count == 1 && row_traits(row, 0) & TRAIT_LABELLED) ||
	       has_only_labelled_cells(row) ||
	       (row->line < judge->after_keys->line && judge->has_names_setting) ||
	       (are_numbers && !suits_column(judge, row, 0) && !are_channel_numbers);
}

bool row_can_be_names(const RowJudge *judge, const Row *row)
{
	RowFit fit = row_fit(judge, row);
	Cell first = row_cell(row, 0), line = row_text(row);

	/* numpy writes its names as a comment. */
	if (row->extent.comment)
		return row->cell_count == judge->width && *row->start == '#' && judge->width > 1 &&
		       !memchr(first.text, ':', first.size) && !row_is_setting(judge, row);
	/* A sentence has more words than the data has columns. */
	if (row->cell_count > judge->width && cell_end(line)[-1] == '.' &&
	    *row->table->dialect.separator == ' ' && !row_has_hint(row, HINT_TIME))
		return false;
	return 2 * row->cell_count > judge->width && (!fit.plain || fit.misfits) &&
	       !row_is_setting(judge, row) && !cell_consists_of(line, RULE_MARKS);
}

bool row_is_surely_names(const RowJudge *judge, const Row *row)
{
	for (size_t column = 1; column < judge->width; column++)
		if (judge->sorts[column] && !row_cell(row, column).size)
			return false;
	return !row_fit(judge, row).plain && !row_repeats(row) && row_can_be_names(judge, row);
}

bool row_may_be_data(const RowJudge *judge, const Row *row)
{
	RowFit fit = row_fit(judge, row);
	Cell first = row_cell(row, 0);
	const Row *top = row;

	if (is_preamble(judge, row) || row_is_units(judge, row))
		return false;
	if (!fit.leads_with_misfit)
		return fit.plain || (!fit.misfits && !(first.size && names_an_axis(first)) &&
		                     (fit.values || row->extent.width >= judge->width));
	/*
	 * The row may be data with a damaged first cell, if all rows up to the names have that same
	 * cell.
	 */
	while (top > judge->after_keys && cells_are_equal(row_cell(top - 1, 0), first))
		top--;
	return top > judge->after_keys && !row->table->is_side_column && fit.plain &&
	       2 * fit.values >= judge->model_values && row->cell_count <= judge->width &&
	       !settings_kind_of_row(row) && !names_an_axis(first) &&
	       row_is_surely_names(judge, top - 1);
}
