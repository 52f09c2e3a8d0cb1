/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/srzip/sr-notes.h"

#include "base/error.h"
#include "base/sr-additions.h"
#include "input/numbers/sigrok-unit.h"
#include "input/zip/damage.h"
#include "input/zip/member-reader.h"

enum { MOST_MEMBER_BYTES = 64 << 20 };

typedef enum { LINE_IS_BAD, LINE_IS_TAKEN, LINE_IS_LAST } LineResult;

/* Gets the first word of a line, and what follows the space after it. */
typedef LineResult LineReader(void *data, const char *word, char *rest);

/* Ends the first word, and returns the rest. */
static char *split_word(char *text)
{
	char *end = text + strcspn(text, " ");
	bool has_more = *end;

	*end = '\0';
	return end + has_more;
}

static LineResult read_member(Archive *archive, const char *name, LineReader *read, void *data,
                              GError **error)
{
	g_autoptr(GString) text = member_read_text(archive, name, MOST_MEMBER_BYTES, error);
	LineResult result = text ? LINE_IS_TAKEN : LINE_IS_BAD;
	char *rest = text ? text->str : NULL;

	for (size_t number = 1; rest && *rest && result == LINE_IS_TAKEN; number++) {
		char *line = strsep(&rest, "\n");

		result = read(data, line, split_word(line));
		if (result == LINE_IS_BAD)
			fail(error, ERROR_DATA, "line %zu of %s cannot be read", number,
			     excerpt_of(name).text);
	}
	return result;
}

static bool read_series(Archive *archive, const char *prefix, LineReader *read, void *data,
                        GError **error)
{
	g_autoptr(GError) gap = NULL;
	g_autoptr(GPtrArray) members = archive_find_series(archive, prefix, 1, 0, &gap);
	LineResult result = LINE_IS_TAKEN;

	for (guint i = 0; i < members->len && result == LINE_IS_TAKEN; i++)
		result = read_member(archive, ((const Member *)members->pdata[i])->name, read, data,
		                     error);
	return result == LINE_IS_TAKEN ? damage_report(gap, error) : result == LINE_IS_LAST;
}

static bool read_number(const char *word, uint64_t least, uint64_t most, uint64_t *number)
{
	return g_ascii_string_to_unsigned(word, 10, least, most, number, NULL);
}

typedef struct {
	AnalogMeaning *meanings;
	size_t count;
} Units;

static LineResult read_unit(void *data, const char *word, char *rest)
{
	Units *units = data;
	uint64_t number;

	if (!read_number(word, 1, units->count, &number))
		return LINE_IS_BAD;
	/* A unit that only a later libsigrok knows is still no voltage. */
	if (!sigrok_unit_read(rest, &units->meanings[number - 1]))
		sigrok_unit_read("", &units->meanings[number - 1]);
	return LINE_IS_TAKEN;
}

bool sr_notes_read_units(Archive *archive, AnalogMeaning *meanings, size_t count, GError **error)
{
	bool is_read = read_series(archive, SR_UNITS_PREFIX "-", read_unit,
	                           &(Units){ meanings, count }, error);

	if (!is_read)
		g_prefix_error(error,
		               "analog channels may have lost their units, and then show volts: ");
	return is_read;
}

typedef struct {
	Marks *marks;
	uint64_t position, stop;
} MarkList;

static LineResult read_mark(void *data, const char *word, char *rest)
{
	MarkList *list = data;
	bool is_frame = g_str_equal(word, SR_FRAME_WORD);
	const char *second = split_word(rest);
	uint64_t true_start;

	if (!is_frame && !g_str_equal(word, SR_TRIGGER_WORD))
		return LINE_IS_TAKEN;
	if (!read_number(rest, list->position, INT64_MAX, &list->position) ||
	    (is_frame && !read_number(second, 0, INT64_MAX, &true_start)))
		return LINE_IS_BAD;
	if (is_frame)
		marks_add_frame(list->marks, list->position, true_start);
	else
		marks_add_trigger(list->marks, list->position);
	return list->position < list->stop ? LINE_IS_TAKEN : LINE_IS_LAST;
}

bool sr_notes_read_marks(Archive *archive, Marks *marks, uint64_t stop, GError **error)
{
	bool is_read = read_series(archive, SR_MARKS_PREFIX "-", read_mark,
	                           &(MarkList){ marks, 0, stop }, error);

	if (!is_read)
		g_prefix_error(error, "some frames and trigger marks are lost: ");
	return is_read;
}
