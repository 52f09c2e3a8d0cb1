/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/layout/row-judge.h"

#include "input/csv/cells/heading.h"
#include "input/csv/layout/settings.h"

/* The model is the fullest among the last few rows, of which some may be damaged. */
enum { MODEL_CANDIDATES = 8, MAX_CHANNEL_NUMBER_DIGITS = 3 };

/* Cells such as D0, 5V and H are names, except in a column that has more of their sort. */
enum { PLAIN = 1, WITH_UNIT = 2, LABELLED = 4, HEX_LETTERS = 8, LEVEL_WORD = 16, UNKNOWN = 32 };

static unsigned sort_of(unsigned traits)
{
	if (!traits_are_value(traits) || traits & TRAIT_NON_FINITE)
		return 0;
	if (traits & (TRAIT_LABELLED | TRAIT_HAS_UNIT))
		return traits & TRAIT_LABELLED ? LABELLED : WITH_UNIT;
	if (traits & (TRAIT_NUMBER | TRAIT_TIME_OF_DAY | TRAIT_PREFIXED))
		return PLAIN;
	return traits & TRAIT_LEVEL ? LEVEL_WORD : traits & TRAIT_HEX ? HEX_LETTERS : UNKNOWN;
}

static bool suits_column(const RowJudge *judge, const Row *row, size_t column)
{
	unsigned traits = row_traits(row, column), sort = sort_of(traits),
		 usual = judge->sorts[column];
	unsigned model_traits = row_traits(judge->model, column);
	Cell cell = row_cell(row, column), model = row_cell(judge->model, column);

	if (traits & TRAIT_NON_FINITE || sort & usual || (sort == PLAIN && !(usual & LABELLED)))
		return true;
	if (traits & TRAIT_HEX && csv_options_format(row->table->options, column).kind == 'x')
		return true;
	if (sort == UNKNOWN && cell.size == 1)
		return model_traits & (TRAIT_LEVEL | TRAIT_HEX);
	/* As 1F above 10, and FF or XX above 00. */
	return sort & (HEX_LETTERS | UNKNOWN) && model_traits & TRAIT_HEX && cell.size > 1 &&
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
			             (!(traits & TRAIT_WORD) &&
			              !(traits & TRAIT_HEX &&
			                g_ascii_isalpha(*row_cell(row, column).text)));
		} else if (!(traits & TRAIT_EMPTY) && judge->sorts[column]) {
			fit.leads_with_misfit |= !fit.values;
			fit.misfits++;
		}
	}
	return fit;
}

static unsigned leading_traits(const Row *row)
{
	size_t column = 0;

	while (column < row->cell_count && !row_cell(row, column).size)
		column++;
	return row_traits(row, column);
}

/* A setting starts with text. Such rows show nothing of the data, unless all the last ones do. */
static GPtrArray *find_likely_data(const Table *table)
{
	GPtrArray *rows = g_ptr_array_new();
	const Row *end = table->end;
	unsigned last_traits = 0;

	for (const Row *row = end - MIN(end - table->first, MODEL_CANDIDATES); row < end; row++)
		last_traits |= end - row > 3 ? row_traits(row, 0) : leading_traits(row);
	for (const Row *row = table->first; row < end; row++)
		if (!(last_traits & (TRAIT_NUMBER | TRAIT_TIME_OF_DAY)) ||
		    traits_are_value(leading_traits(row) & ~TRAIT_UNKNOWN))
			g_ptr_array_add(rows, (void *)row);
	return rows;
}

bool row_judge_init(RowJudge *judge, const Table *table)
{
	g_autoptr(GPtrArray) rows = find_likely_data(table);
	const Row *model = NULL, *row;
	bool has_setting = false;

	*judge = (RowJudge){ .after_keys = table->first };
	for (size_t i = rows->len, seen = 0; i--;) {
		row = rows->pdata[i];
		for (size_t column = 0; i >= rows->len / 2 && column < row->cell_count; column++) {
			judge->sorts[column] |= (uint8_t)sort_of(row_traits(row, column));
			judge->width = MAX(
				judge->width,
				seen < MODEL_CANDIDATES && judge->sorts[column] ? column + 1 : 0);
		}

		size_t values = seen < MODEL_CANDIDATES ? row_fit(judge, row).values : 0;

		seen += values > 0;
		model = values > judge->model_values ? row : model;
		judge->model_values = MAX(judge->model_values, values);
	}
	judge->model = model;
	if (!model)
		return false;
	judge->width = MAX(judge->width, model->cell_count);
	for (row = table->first; !row_cell(model, 0).size && row_cell(row, 0).size; row++)
		has_setting |= settings_kind_of_row(row) != NO_SETTING;
	judge->after_keys = has_setting && !judge->sorts[0] ? row : table->first;
	return true;
}

bool row_is_surely_data(const RowJudge *judge, const Row *row)
{
	RowFit fit = row_fit(judge, row);

	return row >= judge->after_keys && !fit.leads_with_misfit &&
	       2 * fit.values > judge->model_values && 4 * fit.misfits < judge->model_values &&
	       (fit.plain || !row_fit(judge, judge->model).plain);
}

static bool is_unit_word(Cell cell)
{
	static const char words[] =
		" sequence value logic analog samples trigger time - () [] counts"
		" pa hpa kpa bar mbar psi g kg n nm m mm m/s m/s2 m/s^2 km/h rad/s"
		" rpm lux ppm db %rh ";
	g_autofree char *word = g_strdup_printf(" %.*s ", (int)cell.size, cell.text);
	Unit unit;

	return strcasestr(words, word) || unit_read(cell.text, cell.size, &unit) ||
	       (cell.size > 2 && *cell.text == '(' && cell_end(cell)[-1] == ')');
}

bool row_is_units(const RowJudge *judge, const Row *row)
{
	size_t units = 0, others = 0;
	bool leads_with_unit = false;

	for (size_t column = 0; column < MIN(row->cell_count, judge->width); column++) {
		Cell cell = row_cell(row, column);

		if (row_traits(row, column) & TRAIT_NUMBER)
			return false;
		leads_with_unit |=
			!units && !others && is_unit_word(cell) && !cell_is(cell, "time");
		*(is_unit_word(cell) ? &units : &others) += cell.size > 0;
	}
	/* Units that we do not know may stand among others, if the first is "second" or "(ms)". */
	return units && (!others || (units >= others && leads_with_unit));
}

static bool names_an_axis(Cell cell)
{
	return !cell.size || cell_is(cell, "x") || cell_has_hint(cell, HINT_TIME_UNIT);
}

bool row_repeats(const Row *row)
{
	for (size_t column = 1; column < row->cell_count; column++)
		if (row_cell(row, column).size &&
		    cells_are_equal(row_cell(row, column - 1), row_cell(row, column)))
			return true;
	return false;
}

bool row_is_setting(const RowJudge *judge, const Row *row)
{
	Cell key = row_cell(row, 0);
	bool are_numbers = row->cell_count > 1, are_small = true;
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
		are_small &= traits & TRAIT_HAS_UNIT ||
		             (traits & TRAIT_INTEGER && cell.size <= MAX_CHANNEL_NUMBER_DIGITS);
	}

	bool are_channel_numbers = are_small + names_an_axis(key) + (row->cell_count > 2) >= 2 &&
	                           !row_repeats(row) && row->cell_count >= MIN(3, judge->width);
	bool has_key_for_each = !names_an_axis(key) && cells_are_equal(key, row_cell(row, 2)) &&
	                        !row_repeats(row) &&
	                        cells_are_equal(row_cell(row, 1), row_cell(row, 3));

	return settings_kind_of_row(row) || has_key_for_each ||
	       (row->cell_count == 1 && row_traits(row, 0) & TRAIT_LABELLED) ||
	       (row->line < judge->after_keys->line &&
	        settings_find(row->table, judge->after_keys, 0, SETTING_NAMES)) ||
	       (are_numbers && !(row_traits(row, 0) & TRAIT_NUMBER) &&
	        !suits_column(judge, row, 0) && !are_channel_numbers);
}

/* A line of dashes or the like, as under the names of a printed table. */
static bool row_is_rule(const Row *row)
{
	return cell_consists_of(cell_between(row->start, row->extent.end), "-=_*+:|,; \t");
}

bool row_can_be_names(const RowJudge *judge, const Row *row)
{
	RowFit fit = row_fit(judge, row);
	Cell first = row_cell(row, 0);

	/* numpy writes its names as a comment. */
	if (row->extent.comment)
		return row->cell_count == judge->width && *row->start == '#' && judge->width > 1 &&
		       !memchr(first.text, ':', first.size) && !row_is_setting(judge, row);
	return row->cell_count >= MIN(2, judge->width) && (!fit.plain || fit.misfits) &&
	       !row_is_rule(row) && !row_is_setting(judge, row);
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

	if (row < judge->after_keys || row_is_units(judge, row))
		return false;
	if (!fit.leads_with_misfit)
		return fit.plain || (!fit.misfits && !(first.size && names_an_axis(first)) &&
		                     (fit.values || row->extent.width >= judge->width));
	/* Its first cell is damaged, as in all rows between it and the names. */
	while (top > judge->after_keys && cells_are_equal(row_cell(top - 1, 0), first))
		top--;
	return top > judge->after_keys && !row->table->is_side_column &&
	       2 * fit.values >= judge->model_values && !settings_kind_of_row(row) &&
	       !names_an_axis(first) && row_is_surely_names(judge, top - 1);
}
