/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/layout/layout.h"

#include "base/log.h"
#include "input/csv/cells/time-of-day.h"
#include "input/numbers/units.h"

/* The last lines of the head are surely data, whereas its first lines may be anything. */
enum { LAST_LINES = 24, AMPLE_EVIDENCE = 256, STAMP_COLUMNS = 32, MATCHED_BYTES = 1024 };

#define POINT_STYLE ((NumberStyle){ '.', ',' })
#define COMMA_STYLE ((NumberStyle){ ',', '.' })

/* A log's line that starts with the time of day, then has `gap`, and then a first value. */
#define STAMP(gap)                                                                                 \
	"^[^,;\\t|]*\\d:\\d\\d(\\.\\d+|,\\d{3})?" gap                                              \
	"(?![AP]M|UTC|[+-]\\d\\d:?\\d\\d\\b)[^,;\\t|]*\\d"

/* Whether the last two lines with digits in them match, or half of many more. */
static bool is_common(const FileHead *head, const char *pattern)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	size_t lines = 0, marked = 0;

	for (const char *end = head->text + head->size; end > head->text && lines < LAST_LINES;) {
		const char *start = end;
		bool has_digit = false;

		for (; start > head->text && !is_line_end(start[-1]); start--)
			has_digit |= g_ascii_isdigit(start[-1]);
		if (has_digit && *start != '#' && *start != ';') {
			lines++;
			marked += g_regex_match_full(regex, start, MIN(end - start, MATCHED_BYTES),
			                             0, 0, NULL, NULL);
		}
		if (lines == 2 && marked == 2)
			return true;
		end = start - (start > head->text);
	}
	return lines ? 2 * marked >= lines
	             : g_regex_match_full(regex, head->text, (gssize)MIN(head->size, MATCHED_BYTES),
	                                  0, 0, NULL, NULL);
}

static Table *split_at(const char *separator, const FileHead *head, const CsvOptions *options)
{
	const char *leader = options->comment_leader ? options->comment_leader : ";";
	CsvDialect dialect = { separator, strstr(separator, leader) ? "" : leader,
		               .has_hash_comments = !options->comment_leader && *separator != '#',
		               .has_brackets =
		                       is_common(head, "^ *[(\\[]+[^()\\[\\]]*[)\\]]+[, ]*$"),
		               .numbers = PLAIN_NUMBERS };

	dialect.log_separator = is_common(head, " -> ")                            ? "-> "
	                        : is_common(head, "^\\[\\d[^]:]*:[^]]*\\] ")       ? "] "
	                        : is_common(head, STAMP(" - "))                    ? "- "
	                        : is_common(head, STAMP(": "))                     ? ": "
	                        : *separator != ' ' && is_common(head, STAMP(" ")) ? " "
	                                                                           : "";
	return table_new(head, options, &dialect);
}

static unsigned traits_either_way(const Row *row, size_t column)
{
	Cell cell = row_cell(row, column);

	return cell_traits(cell, POINT_STYLE) | cell_traits(cell, COMMA_STYLE);
}

static bool is_name(const Row *row, size_t column)
{
	return !(traits_either_way(row, column) & (TRAIT_NUMBER | TRAIT_TIME_OF_DAY));
}

/* As in "0,1 ; idle" and "; a remark", where the semicolon starts a comment and is no separator. */
static bool ends_in_remark(const Row *row)
{
	const char *mark = memchr(row->start, ';', (size_t)(row->extent.end - row->start));

	return *row->table->dialect.separator == ';' && row->cell_count == 2 && mark &&
	       mark[mark == row->start ? 1 : -1] == ' ' &&
	       !traits_are_value(traits_either_way(row, 1));
}

/*
 * How many bytes of the last rows read as values, where later rows count for more. It is doubled if
 * a row of names has as many cells.
 */
static double score(const Table *table)
{
	size_t width = 0, lines = MIN((size_t)(table->end - table->first), LAST_LINES);
	double covered = 0;

	for (const Row *row = table->end - lines; row < table->end; row++) {
		covered *= 0.75;
		for (size_t column = 0; column < row->cell_count; column++) {
			if (!traits_are_value(traits_either_way(row, column)))
				continue;
			covered += (double)(row_cell(row, column).size + !ends_in_remark(row));
			width = row->cell_count;
		}
	}
	for (const Row *row = table->first; width > 1 && row < table->end; row++)
		if (row->cell_count == width && is_name(row, 0) && is_name(row, 1) &&
		    !(*row->start == ';' && ends_in_remark(row)))
			return 2 * covered;
	return covered;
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
		if (is_common(head, *usual[i] == '|' ? "\\|" : usual[i]) &&
		    g_strcmp0(options->comment_leader, usual[i]) &&
		    *usual[i] != options->decimal_mark)
			candidates[count++] = usual[i];
	/* Between tabs or semicolons that have values after them, commas are decimal marks. */
	count -= count > 1 && *candidates[count - 1] == ',' &&
	         is_common(head, ";[-+]?\\d|\\d,\\d+\\t[^;#]");
	/* In "0,5 2,5", commas are decimal marks between blanks. */
	if (is_common(head, count ? ",\\d+ +-?\\d+,\\d" : " "))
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

/* Decides whether the digits in `column` belong to a time of day before them: 12:00:00,250. */
static void weigh_fractions(Table *table, size_t column)
{
	const Row *first = NULL, *last = NULL;
	size_t rows = 0, width = 0;
	bool is_proven = false, times_fall = false, digits_fall = false, are_uneven = false;
	TimeOfDay time, before = { 0 };
	int64_t last_step = 0;

	for (const Row *row = table->first; row < table->end; row++) {
		Cell seconds = row_cell(row, column - 1), digits = row_cell(row, column);

		/* Only the last row may differ, as it may be cut. */
		if (!csv_is_split_time(seconds, digits)) {
			if (row + 1 < table->end && digits.size && !is_name(row, column) &&
			    cell_traits(seconds, PLAIN_NUMBERS) & TRAIT_TIME_OF_DAY)
				return;
			continue;
		}
		time_of_day_read(seconds.text, (size_t)(cell_end(digits) - seconds.text), &time);

		int64_t step = time.seconds - before.seconds;

		is_proven |= *digits.text == '0' || (rows && !step);
		digits_fall |= time.fraction.digits < before.fraction.digits;
		times_fall |= time.fraction.digits < before.fraction.digits && !step;
		are_uneven |= rows > 1 && step != last_step;
		first = rows++ ? first : row;
		last = row;
		width = MAX(width, row->cell_count);
		before = time;
		last_step = step;
	}
	/* A last cell holds the only values, if no others stand before the time. */
	if (!rows || 16 * (size_t)(table->end - 1 - first) > 17 * rows ||
	    (width == column + 1 && (column == 1 || is_name(last, column - 2))))
		return;

	const Row *names = first - (first > table->first);
	bool has_names = names->cell_count + 1 >= width && is_name(names, column - 1);
	/* Values are likelier if they go up and down while the seconds keep their pace. */
	bool is_likely = (!digits_fall || are_uneven) && row_cell(last, column).size == 3;

	table->has_doubtful_milliseconds |= !has_names && !is_proven;
	if (has_names ? names->extent.width + 1 == width
	              : !times_fall && (is_proven || is_likely)) {
		table->dialect.milliseconds_column = column;
		table_split(table);
	}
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
	size_t label = cell_label_size(cell);

	cell = label ? cell_after(cell, label) : cell;

	bool has_comma = cell.size > 1 && memchr(cell.text, ',', cell.size);

	if (cell.size < 2 || (!has_comma && !memchr(cell.text, '.', cell.size)))
		return;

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

static MarkEvidence weigh_marks(const Row *first, const Row *end)
{
	MarkEvidence evidence = { .doubtful_comma = EMPTY_CELL };

	for (const Row *row = end;
	     row > first && evidence.for_point + evidence.for_comma < AMPLE_EVIDENCE;) {
		/* A setting such as "Firmware,1.10" says nothing about the numbers. */
		bool is_setting = end - --row > LAST_LINES && g_ascii_isalpha(*row->start);

		for (size_t column = 0; !is_setting && column < row->cell_count; column++)
			weigh_cell(row_cell(row, column), row->line, &evidence);
	}
	return evidence;
}

void dialect_choose_marks(Table *table)
{
	const CsvOptions *options = table->options;
	CsvDialect *dialect = &table->dialect;

	if (*dialect->separator == ',' && !options->formats &&
	    is_common(&table->head, ":\\d\\d,\\d{3}"))
		for (size_t i = 1; i <= STAMP_COLUMNS && !dialect->milliseconds_column; i++)
			weigh_fractions(table, i);

	MarkEvidence evidence = weigh_marks(table->first, table->end);
	bool is_open = !evidence.for_comma && !evidence.for_point,
	     has_doubtful_comma = is_open && evidence.doubtful_comma.size;

	/* Only a head of whole numbers leaves the mark to a column that starts late. */
	if (is_open && !has_doubtful_comma && !evidence.has_doubtful_point)
		evidence = weigh_marks(table->end, table->late_end);

	bool has_commas = options->decimal_mark
	                          ? options->decimal_mark == ','
	                          : has_doubtful_comma || evidence.for_comma > evidence.for_point;

	dialect->numbers = has_commas ? COMMA_STYLE : POINT_STYLE;
	/* The other mark separates thousands only if no number has it as its decimal mark. */
	if (!options->decimal_mark && !evidence.for_comma == !evidence.for_point)
		dialect->numbers.group_mark = '\0';
	table_classify(table);
}

bool dialect_tell_doubts(const Table *table, GError **error)
{
	MarkEvidence evidence = weigh_marks(table->first, table->end);
	Excerpt number = cell_excerpt(evidence.doubtful_comma);

	if (table->has_doubtful_milliseconds)
		log_notice("the digits after the time of day are read as %s",
		           table->dialect.milliseconds_column
		                   ? "its milliseconds (column_formats= makes them a column)"
		                   : "a column (names for one column less make them milliseconds)");
	if (table->options->decimal_mark || evidence.for_comma || evidence.for_point)
		return true;
	if (*table->dialect.separator != ';')
		return !evidence.doubtful_comma.size ||
		       fail_at(error, evidence.line,
		               "the comma in %s may be a decimal mark or a thousands separator; "
		               "say which with decimal_mark=comma or decimal_mark=point",
		               number.text);
	if (evidence.doubtful_comma.size)
		log_notice("line %" PRIu64 ": the comma in %s is read as a decimal mark "
		           "(decimal_mark=point reads it as a thousands separator)",
		           evidence.line, number.text);
	else if (evidence.has_doubtful_point)
		log_notice("points as in 1.500 are read as decimal marks (decimal_mark=comma reads "
		           "them as thousands separators)");
	return true;
}
