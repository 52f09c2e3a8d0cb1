/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/cells/heading.h"

#include "base/name-escape.h"

/* Compiled on first use. */
typedef struct {
	const char *source;
	GRegex *regex;
} Pattern;

#define SURE_TIME_NAMES                                                                            \
	"(?:(?:elapsed|relative|rel|absolute|abs|date|sample|unix|local)[ _.]?)?"                  \
	"(?:time[ _]?stamps?|time unit|times?)|zeit|temps|tiempo|tijd|czas|"                       \
	"\u0432\u0440\u0435\u043c\u044f|\u65f6\u95f4|\u6642\u9593"
#define LIKELY_TIME_NAMES                                                                          \
	"ch ?\\d+[ _]time|(?:time|x_value)[ _.]?(?:ch ?)?\\d+|"                                    \
	"x-axis|tempo|tid|ts|t|elapsed|epoch|uptime|date|x_value"
/* The look-behind keeps the search from starting again at each blank of a long gap. */
#define NAME "(.*?)(?<!\\s)\\s*+"
#define PATTERN(name, text) static Pattern name = { "^(?|" text ")$", NULL }

PATTERN(bracketed, NAME "[(\\[\uff08](?:unit: *)?([^()\\[\\]]+)[)\\]\uff09]");
PATTERN(in_unit, NAME "\\bin (\\S\\S+|(?-i)[sV])");
PATTERN(bus_range, NAME "\\[(\\d{1,9})(?::|\\.\\.)(\\d{1,9})\\]");
PATTERN(channel_range, "(D|(?:GPIO|DIO|IO|CH|P[A-K])(?=[08]\\D+(?:7|15)$|(?:7|15)\\D+[08]$))"
                       "(\\d{1,3}) ?(?:-|:|\\.\\.) ?\\1?(\\d{1,3})");
PATTERN(glued_unit, "(?:CH|MATH)\\d+([mu]?[VA])");
PATTERN(probe, "(?:(V)|(?-i)I[xbcdegs]?)\\(([^()]+)\\)");
PATTERN(time_word, "(?:.*[^a-z])?time(?:[ _]?stamp)?(?:[^a-z].*)?");
PATTERN(index_name, "samples?|sample in buffer|sample[ _]?(?:number|index|no\\.?|#)|"
                    "index|idx|row|#|n[or]\\.?|unnamed: 0");
/* The first group is a name that can mean nothing else, and the second a unit. */
PATTERN(time_name, "(" SURE_TIME_NAMES ")[ _/:.]*(\\D*)|()(?:" LIKELY_TIME_NAMES ")[ _/:.]*(\\S*)");

/* The whole match, then three groups; NULL if the pattern does not match. */
static GStrv match(Pattern *pattern, const char *text)
{
	enum { PARTS = 4 };
	g_autoptr(GMatchInfo) info = NULL;

	if (g_once_init_enter(&pattern->regex))
		g_once_init_leave(&pattern->regex,
		                  g_regex_new(pattern->source, G_REGEX_CASELESS, 0, NULL));
	if (!g_regex_match(pattern->regex, text, 0, &info))
		return NULL;

	GStrv parts = g_new0(char *, PARTS + 1);

	for (int i = 0; i < PARTS; i++)
		parts[i] = i < g_match_info_get_match_count(info) ? g_match_info_fetch(info, i)
		                                                  : g_strdup("");
	return parts;
}

static bool read_unit(const char *text, Unit *unit)
{
	return unit_read(text, strlen(text), unit);
}

unsigned heading_radix_of(Cell word)
{
	return cell_is(word, "hex|hexadecimal") ? 16
	       : cell_is(word, "bin|binary")    ? 2
	       : cell_is(word, "oct|octal")     ? 8
	                                        : 10 * cell_is(word, "dec|decimal|signed|unsigned");
}

static bool read_range(Heading *heading, Pattern *range)
{
	g_auto(GStrv) parts = match(range, heading->full_name);

	if (!parts)
		return false;

	int64_t left = g_ascii_strtoll(parts[2], NULL, 10);
	int64_t right = g_ascii_strtoll(parts[3], NULL, 10);

	heading->lists_bit_0_first = range == &channel_range && left < right;
	heading->numbering = heading->lists_bit_0_first
	                             ? (BitNumbering){ left, 1 }
	                             : (BitNumbering){ right, left >= right ? 1 : -1 };
	heading->width = (unsigned)llabs(left - right) + 1;
	heading->name = g_strdup(parts[1]);
	return true;
}

/* SPICE's V(node) and I(part), where the node may well be called "a" or "s". */
static bool read_probe(Heading *heading)
{
	g_auto(GStrv) parts = match(&probe, heading->full_name);
	Unit stated;

	return parts && read_unit(*parts[1] ? "V" : "A", &heading->unit) &&
	       (!read_unit(parts[2], &stated) ||
	        stated.meaning.quantity != heading->unit.meaning.quantity);
}

/* Returns the name without a unit or a base that follows it; NULL if none does. */
static char *read_suffix(Heading *heading)
{
	const char *name = heading->full_name, *slash = strrchr(name, '/');
	g_auto(GStrv) bracket = match(&bracketed, name);
	g_auto(GStrv) worded = match(&in_unit, name);
	g_auto(GStrv) glued = match(&glued_unit, name);
	Unit unit;

	if (worded && read_unit(worded[2], &heading->unit) && *worded[1])
		return g_strdup(worded[1]);
	if ((glued && read_unit(glued[1], &heading->unit)) || read_probe(heading))
		return NULL;
	if (bracket && *bracket[1] &&
	    ((heading->radix = heading_radix_of(cell_of(bracket[2]))) ||
	     read_unit(bracket[2], &heading->unit))) {
		heading->unit_is_doubtful =
			strlen(bracket[2]) == 1 && heading->unit.meaning.quantity != SR_MQ_VOLTAGE;
		return g_strdup(bracket[1]);
	}
	/* As in "U/mV". But "R/W" may be a wire, and "km/h" is no time. */
	if (!slash || slash == name || !read_unit(slash + 1, &unit) || unit_is_time(&unit))
		return NULL;
	heading->unit = unit;
	heading->unit_is_doubtful = unit.meaning.quantity != SR_MQ_VOLTAGE;
	return g_strchomp(g_strndup(name, (size_t)(slash - name)));
}

/* A word that is nothing but a unit: "Second", "microseconds", or Arduino's "millis". */
static bool read_time_unit(const char *word, Unit *unit)
{
	Unit read;

	if (cell_is(cell_of(word), "millis|millis()"))
		word = "ms";
	else if (cell_is(cell_of(word), "micros|micros()"))
		word = "us";
	if (!read_unit(word, &read) || !unit_is_time(&read))
		return false;
	*unit = read;
	return true;
}

static ColumnHint read_hint(Heading *heading)
{
	g_auto(GStrv) time = match(&time_name, heading->name);
	g_auto(GStrv) index = match(&index_name, heading->name);
	g_auto(GStrv) word = match(&time_word, heading->name);
	const char *suffix = strrchr(heading->name, '_');

	if (index)
		return HINT_INDEX;
	if (time && (!*time[2] || read_time_unit(time[2], &heading->unit))) {
		/* "tms" may be a time in ms, or JTAG's wire. */
		heading->unit_is_doubtful |= !*time[1] && *time[2];
		return *time[1] ? HINT_TIME : HINT_MAYBE_TIME;
	}
	if (!heading->unit.meaning.quantity &&
	    read_time_unit(suffix ? suffix + 1 : heading->name, &heading->unit)) {
		heading->unit_is_doubtful = true;
		return suffix ? HINT_TIME_WORD : HINT_TIME_UNIT;
	}
	if (word)
		return HINT_TIME_WORD;
	if (cell_is(cell_of(suffix ? suffix + 1 : heading->name), "hex"))
		heading->radix = 16;
	return cell_is(cell_of(heading->name), "trigger") ? HINT_TRIGGER : HINT_NONE;
}

Heading heading_read(Cell cell)
{
	Heading heading = { .unit = NO_UNIT };
	size_t marks = 0;

	/* A leading apostrophe keeps a spreadsheet from running a name as a formula. */
	while (marks < cell.size && cell.text[marks] == '\'')
		marks++;
	if (marks && marks < cell.size && starts_formula(cell.text[marks]))
		cell = cell_after(cell, 1);
	heading.full_name = cell.size ? cell_to_text(cell) : NULL;
	if (!cell.size || read_range(&heading, &bus_range) || read_range(&heading, &channel_range))
		return heading;
	heading.name = read_suffix(&heading);
	heading.name = heading.name ? heading.name : g_strdup(heading.full_name);
	heading.hint = read_hint(&heading);
	return heading;
}

void heading_clear(Heading *heading)
{
	g_clear_pointer(&heading->full_name, g_free);
	g_clear_pointer(&heading->name, g_free);
}

bool cell_has_hint(Cell name, ColumnHint weakest)
{
	g_auto(Heading) heading = heading_read(name);

	return heading.hint && heading.hint <= weakest;
}

void heading_take_unit(Heading *heading, Cell value)
{
	value = cell_after(value, cell_label_size(value));
	if (!heading->unit.meaning.quantity)
		unit_read(value.text, value.size, &heading->unit);
}
