/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/layout/layout.h"

#include "base/log.h"
#include "input/csv/cells/time-of-day.h"
#include "input/numbers/units.h"

/* The head's last lines are surely data, where its first may be anything. */
enum { LAST_LINES = 24, AMPLE_EVIDENCE = 256 };

#define POINT_STYLE ((NumberStyle){ '.', ',' })
#define COMMA_STYLE ((NumberStyle){ ',', '.' })

/* Whether at least half of the last lines with digits in them have `mark`. */
static bool is_common(const FileHead *head, const char *mark)
{
	size_t lines = 0, marked = 0;

	for (const char *end = head->text + head->size; end > head->text && lines < LAST_LINES;) {
		const char *start = end;
		bool has_digit = false;

		for (; start > head->text && !is_line_end(start[-1]); start--)
			has_digit |= g_ascii_isdigit(start[-1]);
		if (has_digit && *start != '#' && *start != ';') {
			lines++;
			marked += memmem(start, (size_t)(end - start), mark, strlen(mark)) != NULL;
		}
		end = start - (start > head->text);
	}
	return lines ? 2 * marked >= lines
	             : memmem(head->text, head->size, mark, strlen(mark)) != NULL;
}

static Table *split_at(const char *separator, const FileHead *head, const CsvOptions *options)
{
	const char *leader = options->comment_leader ? options->comment_leader : ";";
	CsvDialect dialect = { separator, strstr(separator, leader) ? "" : leader,
		               .has_hash_comments = !options->comment_leader && *separator != '#',
		               .has_arrows = is_common(head, " -> "), .numbers = PLAIN_NUMBERS };

	return table_new(head, &dialect);
}

static unsigned traits_either_way(Cell cell)
{
	return cell_traits(cell, POINT_STYLE) | cell_traits(cell, COMMA_STYLE);
}

static bool is_name(const Table *table, const TableRow *row, size_t column)
{
	return !(traits_either_way(table_cell(table, row, column)) &
	         (TRAIT_NUMBER | TRAIT_TIME_OF_DAY));
}

/* As in "0,1 ; idle" and "; a remark", where the semicolon starts a comment and is no separator. */
static bool ends_in_remark(const Table *table, const TableRow *row)
{
	const char *mark = memchr(row->start, ';', (size_t)(row->extent.end - row->start));

	return *table->dialect.separator == ';' && row->cell_count == 2 && mark &&
	       mark[mark == row->start ? 1 : -1] == ' ' &&
	       !traits_are_value(traits_either_way(table_cell(table, row, 1)));
}

/* How many bytes of the last rows read as values, doubled if a row of names has as many cells. */
static size_t score(const Table *table)
{
	const TableRow *top = table_row(table, 0), *end = table_end(table), *row;
	size_t covered = 0, width = 0, lines = MIN(table->rows->len, LAST_LINES);

	for (row = end - lines; row < end; row++) {
		for (size_t column = 0; column < row->cell_count; column++) {
			Cell cell = table_cell(table, row, column);

			if (traits_are_value(traits_either_way(cell))) {
				covered += cell.size + !ends_in_remark(table, row);
				width = MAX(width, row->cell_count);
			}
		}
	}
	for (row = top; width > 1 && row < top + lines; row++)
		if (row->cell_count == width && is_name(table, row, 0) && is_name(table, row, 1) &&
		    !(*row->start == ';' && ends_in_remark(table, row)))
			return 2 * covered;
	return covered;
}

/* As in "12:00:00,250 1.5" and "0,5 2,5", where commas are decimal marks between blanks. */
static bool has_blanks_among_commas(const FileHead *head)
{
	g_autofree char *tail = g_strndup(head->text + head->size - MIN(head->size, 1024), 1024);

	return g_regex_match_simple(":\\d\\d,\\d{3} [^,]*$|,\\d+ +-?\\d+,\\d", tail, G_REGEX_RAW,
	                            0);
}

Table *dialect_choose_separator(const FileHead *head, const CsvOptions *options)
{
	/* In order of preference: a comma may be a decimal mark, which the first two cannot be. */
	static const char *const usual[] = { "\t", ";", ",", "|" };
	const char *candidates[G_N_ELEMENTS(usual) + 1];
	size_t count = 0;

	if (options->separator)
		return split_at(options->separator, head, options);
	for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
		if (is_common(head, usual[i]) && g_strcmp0(options->comment_leader, usual[i]) &&
		    *usual[i] != options->decimal_mark)
			candidates[count++] = usual[i];
	if (is_common(head, " ") && (!count || has_blanks_among_commas(head)))
		candidates[count++] = " ";
	/* If nothing else will do, the file has one column, or quotes its decimal commas. */
	if (!count || *candidates[0] == ' ')
		candidates[count++] =
			options->decimal_mark == ',' && !is_common(head, "\"") ? ";" : ",";

	Table *best = split_at(candidates[0], head, options);

	for (size_t i = 1; i < count; i++) {
		Table *other = split_at(candidates[i], head, options);
		bool is_better = score(other) > score(best);

		table_free(is_better ? best : other);
		best = is_better ? other : best;
	}
	return best;
}

/* What speaks for and against reading "12:00:00,250" as one time. */
typedef struct {
	const TableRow *first;
	size_t width, rows, others;
	bool is_proven; /* the three digits have a leading zero, or rows share their second */
	bool digits_fall, times_fall, seconds_are_uneven;
} SplitTimes;

static SplitTimes weigh_split_times(const Table *table, size_t column)
{
	SplitTimes split = { 0 };
	TimeOfDay time, before = { 0 };
	int64_t first_step = 0;

	for (const TableRow *row = table_row(table, 0); row < table_end(table); row++) {
		Cell seconds = table_cell(table, row, column - 1),
		     rest = table_cell(table, row, column);

		if (!csv_is_split_time(seconds, rest)) {
			split.others += split.first && row + 1 < table_end(table);
			continue;
		}
		time_of_day_read(seconds.text, (size_t)(cell_end(rest) - seconds.text), &time);

		int64_t step = time.seconds - before.seconds;
		bool falls = time.fraction.digits < before.fraction.digits;

		first_step = split.rows == 1 ? step : first_step;
		split.is_proven |= *rest.text == '0' || (split.rows && !step);
		split.digits_fall |= falls;
		split.times_fall |= falls && !step;
		split.seconds_are_uneven |= split.rows && step != first_step;
		split.first = split.rows++ ? split.first : row;
		split.width = MAX(split.width, row->cell_count);
		before = time;
	}
	return split;
}

static void find_split_times(Table *table, size_t column, bool tells_doubts)
{
	SplitTimes split = weigh_split_times(table, column);

	if (!split.rows || 16 * split.others > split.rows || split.width == column + 1)
		return;

	const TableRow *names = split.first - (split.first > table_row(table, 0));
	bool has_names = names->cell_count + 1 >= split.width && is_name(table, names, 0);
	/* Values are likelier if they go up and down while the seconds keep their pace. */
	bool joins = has_names ? names->extent.width + 1 == split.width
	                       : !split.times_fall && (split.is_proven || !split.digits_fall ||
	                                               split.seconds_are_uneven);

	if (tells_doubts && !has_names && !split.is_proven)
		log_notice("the three digits after the time of day are read as %s",
		           joins ? "its milliseconds (column_formats= makes them a column)"
		                 : "a column (names for one column less make them milliseconds)");
	table->dialect.milliseconds_column = joins ? column : 0;
	if (joins)
		table_split(table);
}

typedef struct {
	size_t for_point, for_comma;
	bool has_doubtful_point; /* as in 1.234 */
	Cell doubtful_comma;     /* as in 1,234 */
	uint64_t line;
} MarkEvidence;

static void weigh_cell(Cell cell, uint64_t line, MarkEvidence *evidence)
{
	Quantity quantity;
	bool has_comma = cell.size > 1 && memchr(cell.text, ',', cell.size);

	if (cell.size < 2 || (!has_comma && !memchr(cell.text, '.', cell.size)))
		return;
	cell = cell_after(cell, cell_label_size(cell));

	bool with_point = quantity_read(cell.text, cell.size, POINT_STYLE, &quantity);
	bool with_comma = quantity_read(cell.text, cell.size, COMMA_STYLE, &quantity);

	evidence->for_point += with_point && !with_comma;
	evidence->for_comma += with_comma && !with_point;
	if (with_point && with_comma && has_comma) {
		evidence->doubtful_comma = cell;
		evidence->line = line;
	} else if (with_point && with_comma && quantity.number_size == cell.size) {
		evidence->has_doubtful_point = true;
	}
}

static MarkEvidence weigh_marks(const Table *table)
{
	MarkEvidence evidence = { 0 };

	for (size_t i = table->rows->len;
	     i-- && evidence.for_point + evidence.for_comma < AMPLE_EVIDENCE;) {
		const TableRow *row = table_row(table, i);
		/* A setting such as "Firmware,1.10" says nothing about the numbers. */
		bool is_setting = i + LAST_LINES < table->rows->len && g_ascii_isalpha(*row->start);

		for (size_t column = 0; !is_setting && column < row->cell_count; column++)
			weigh_cell(table_cell(table, row, column), row->line, &evidence);
	}
	return evidence;
}

static bool tell_doubtful_marks(const MarkEvidence *evidence, char separator, GError **error)
{
	Excerpt number = cell_excerpt(evidence->doubtful_comma);

	if (evidence->doubtful_comma.size && separator != ';')
		return fail_at(error, evidence->line,
		               "the comma in %s may be a decimal mark or a thousands separator; "
		               "say which with decimal_mark=comma or decimal_mark=point",
		               number.text);
	if (evidence->doubtful_comma.size)
		log_notice("line %" PRIu64 ": the comma in %s is read as a decimal mark "
		           "(decimal_mark=point reads it as a thousands separator)",
		           evidence->line, number.text);
	else if (evidence->has_doubtful_point && separator == ';')
		log_notice("points as in 1.500 are read as decimal marks (decimal_mark=comma reads "
		           "them as thousands separators)");
	return true;
}

bool dialect_choose_marks(Table *table, const CsvOptions *options, bool tells_doubts,
                          GError **error)
{
	CsvDialect *dialect = &table->dialect;

	/* The time of day is in the first column, or follows a date. */
	for (size_t column = 1; column <= 2 && !dialect->milliseconds_column; column++)
		if (*dialect->separator == ',' && !options->formats)
			find_split_times(table, column, tells_doubts);

	MarkEvidence evidence = weigh_marks(table);
	bool is_doubtful = !options->decimal_mark && !evidence.for_comma && !evidence.for_point;
	bool has_commas = is_doubtful ? evidence.doubtful_comma.size
	                              : evidence.for_comma > evidence.for_point;

	has_commas = options->decimal_mark ? options->decimal_mark == ',' : has_commas;
	dialect->numbers = has_commas ? COMMA_STYLE : POINT_STYLE;
	/* The other mark separates thousands only if no number has it as its decimal mark. */
	if (!options->decimal_mark && !evidence.for_comma == !evidence.for_point)
		dialect->numbers.group_mark = '\0';
	table_classify(table);
	return !is_doubtful || !tells_doubts ||
	       tell_doubtful_marks(&evidence, *dialect->separator, error);
}
