/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-name.h"

#include <stdlib.h>

#define SURE_TIME_NAMES                                                                            \
	"(?:(?:elapsed|relative|rel|absolute|abs|date|sample|unix|local)[ _.]?)?"                  \
	"(?:time[ _]?stamps?|time unit|times?)|x-axis|zeit|temps|tiempo|tijd|czas|"                \
	"\u0432\u0440\u0435\u043c\u044f|\u65f6\u95f4|\u6642\u9593"
#define LIKELY_TIME_NAMES "tempo|tid|ts|t|elapsed|epoch|uptime|date|x_value"
#define INDEX_NAMES                                                                                \
	"samples?|sample in buffer|sample[ _]?(?:number|index|no\\.?|#)|"                          \
	"index|idx|row|#|no\\.|unnamed: 0"

typedef enum {
	BRACKETED,
	IN_UNIT,
	BUS_RANGE,
	CHANNEL_RANGE,
	GLUED_UNIT,
	TIME_NAME,
	INDEX_NAME,
	PATTERN_COUNT
} PatternId;

static void *compile_patterns(G_GNUC_UNUSED void *unused)
{
	static const char *const sources[PATTERN_COUNT] = {
		[BRACKETED] = "^(.*?)\\s*[(\\[\uff08](?:unit: *)?([^()\\[\\]]+)[)\\]\uff09]$",
		[IN_UNIT] = "^(.*?)\\s*\\bin (\\S+)$",
		[BUS_RANGE] = "^(.*?)\\s*\\[(\\d{1,9})(?::|\\.\\.)(\\d{1,9})\\]$",
		[CHANNEL_RANGE] = "^(D)(\\d{1,3})-D?(\\d{1,3})$",
		[GLUED_UNIT] = "^(?:CH|MATH)\\d+([mu]?[VA])$",
		/* The first group is a name that can mean nothing else, the second a unit. */
		[TIME_NAME] = "^(?:(" SURE_TIME_NAMES ")|" LIKELY_TIME_NAMES ")[ _/:.]*(\\S*)$",
		[INDEX_NAME] = "^(?:" INDEX_NAMES ")$",
	};
	static GRegex *patterns[PATTERN_COUNT];

	for (size_t i = 0; i < PATTERN_COUNT; i++)
		patterns[i] = g_regex_new(sources[i], G_REGEX_CASELESS, 0, NULL);
	return patterns;
}

/* The whole match, then three groups; NULL if the pattern does not match. */
static GStrv match(PatternId id, const char *text)
{
	enum { PARTS = 4 };
	static GOnce once = G_ONCE_INIT;
	GRegex **patterns = g_once(&once, compile_patterns, NULL);
	g_autoptr(GMatchInfo) info = NULL;

	if (!g_regex_match(patterns[id], text, 0, &info))
		return NULL;

	GStrv parts = g_new0(char *, PARTS + 1);

	for (int i = 0; i < PARTS; i++)
		parts[i] = i < g_match_info_get_match_count(info) ? g_match_info_fetch(info, i)
		                                                  : g_strdup("");
	return parts;
}

static Cell cell_of(const char *text)
{
	return (Cell){ text, strlen(text), false };
}

static bool read_unit(const char *text, Unit *unit)
{
	return unit_read(text, strlen(text), unit);
}

unsigned csv_radix_of(Cell word)
{
	static const struct {
		const char *name;
		unsigned radix;
	} radixes[] = { { "hex", 16 },    { "hexadecimal", 16 }, { "bin", 2 },  { "binary", 2 },
		        { "oct", 8 },     { "octal", 8 },        { "dec", 10 }, { "decimal", 10 },
		        { "signed", 10 }, { "unsigned", 10 } };

	for (size_t i = 0; i < G_N_ELEMENTS(radixes); i++)
		if (cell_is(word, radixes[i].name))
			return radixes[i].radix;
	return 0;
}

static bool read_range(ColumnHeading *heading, PatternId id)
{
	g_auto(GStrv) parts = match(id, heading->full_name);

	if (!parts)
		return false;

	int64_t left = g_ascii_strtoll(parts[2], NULL, 10),
		right = g_ascii_strtoll(parts[3], NULL, 10);

	/* "D0-D7" lists channels, and is not a declaration from the highest bit down. */
	heading->numbering = id == CHANNEL_RANGE ? (BitNumbering){ MIN(left, right), 1 }
	                                         : (BitNumbering){ right, left >= right ? 1 : -1 };
	heading->bus_width = (unsigned)llabs(left - right) + 1;
	heading->name = g_strdup(parts[1]);
	return true;
}

/* SPICE's V(node) and I(part), where the node may well be called "a" or "s". */
static bool read_probe(ColumnHeading *heading, const char *function, const char *argument)
{
	const char *unit = !g_ascii_strcasecmp(function, "v")                      ? "V"
	                   : g_regex_match_simple("^I[xbcdegs]?$", function, 0, 0) ? "A"
	                                                                           : NULL;
	Unit stated;

	if (!unit || heading->full_name[strlen(function)] != '(')
		return false;
	read_unit(unit, &heading->unit);
	return !read_unit(argument, &stated) ||
	       stated.meaning.quantity != heading->unit.meaning.quantity;
}

static void read_bracket(ColumnHeading *heading)
{
	g_auto(GStrv) parts = match(BRACKETED, heading->full_name);
	g_auto(GStrv) worded = match(IN_UNIT, heading->full_name);

	/* Rohde & Schwarz writes "in s,C1 in V". "Line in A" has no unit. */
	if (worded && (strlen(worded[2]) > 1 || strchr("sV", *worded[2])) &&
	    read_unit(worded[2], &heading->unit) && *worded[1])
		heading->name = g_strdup(worded[1]);

	if (!parts || heading->name ||
	    (strlen(parts[1]) <= 2 && read_probe(heading, parts[1], parts[2])))
		return;
	heading->radix = csv_radix_of(cell_of(parts[2]));
	if (*parts[1] && (heading->radix || read_unit(parts[2], &heading->unit)))
		heading->name = g_strdup(parts[1]);
	heading->unit_is_doubtful =
		strlen(parts[2]) == 1 && heading->unit.meaning.quantity != SR_MQ_VOLTAGE;
}

/* As in "U/mV". But "R/W" may be a wire, and "km/h" is no time. */
static void read_slashed_unit(ColumnHeading *heading)
{
	const char *slash = strrchr(heading->full_name, '/');
	Unit unit;

	if (heading->name || !slash || slash == heading->full_name ||
	    !read_unit(slash + 1, &unit) || unit_is_time(&unit))
		return;
	heading->name =
		g_strchomp(g_strndup(heading->full_name, (size_t)(slash - heading->full_name)));
	heading->unit = unit;
	heading->unit_is_doubtful = unit.meaning.quantity != SR_MQ_VOLTAGE;
}

/* A name that is nothing but a unit: "Second", "microseconds", or Arduino's "millis". */
static bool read_bare_time_unit(const char *name, Unit *unit)
{
	Unit read;

	if (cell_is(cell_of(name), "millis") || cell_is(cell_of(name), "millis()"))
		name = "ms";
	else if (cell_is(cell_of(name), "micros") || cell_is(cell_of(name), "micros()"))
		name = "us";
	if (!read_unit(name, &read) || !unit_is_time(&read))
		return false;
	*unit = read;
	return true;
}

static ColumnHint hint_of(ColumnHeading *heading)
{
	g_auto(GStrv) time = match(TIME_NAME, heading->name);
	g_auto(GStrv) index = match(INDEX_NAME, heading->name);
	const char *suffix = strrchr(heading->name, '_');

	if (index)
		return HINT_INDEX;
	if (cell_is(cell_of(heading->name), "sample in window"))
		return HINT_INNER_INDEX;
	if (time && (!*time[2] || read_bare_time_unit(time[2], &heading->unit)))
		return *time[1] ? HINT_TIME : HINT_MAYBE_TIME;
	if (read_bare_time_unit(heading->name, &heading->unit) ||
	    (suffix && heading->profile.always_rises &&
	     read_bare_time_unit(suffix + 1, &heading->unit))) {
		heading->unit_is_doubtful = true;
		return HINT_MAYBE_TIME;
	}
	return cell_is(cell_of(heading->name), "trigger") ? HINT_TRIGGER : HINT_NONE;
}

void csv_name_interpret(ColumnHeading *heading)
{
	g_auto(GStrv) glued = match(GLUED_UNIT, heading->full_name);

	if (read_range(heading, BUS_RANGE) || read_range(heading, CHANNEL_RANGE))
		return;
	if (glued)
		read_unit(glued[1], &heading->unit);
	read_bracket(heading);
	read_slashed_unit(heading);
	if (!heading->name)
		heading->name = g_strdup(heading->full_name);
	heading->hint = hint_of(heading);
}
