/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/report/json-writer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "output/escaped-text.h"

/* Down to this depth each member has a line: the report's own, and the items of its lists. */
enum { DEEPEST_WITH_LINES = 2 };

static void begin_value(JsonWriter *json, const char *key)
{
	text_out_printf(json->out, "%s", json->needs_comma ? "," : "");
	if (json->depth && json->depth <= DEEPEST_WITH_LINES)
		text_out_printf(json->out, "\n%*s", 2 * (int)json->depth, "");
	else if (json->needs_comma)
		text_out_printf(json->out, " ");
	if (key)
		text_out_printf(json->out, "\"%s\": ", key);
	json->needs_comma = true;
}

static void write_word(JsonWriter *json, const char *key, const char *word)
{
	begin_value(json, key);
	text_out_printf(json->out, "%s", word);
}

void json_open(JsonWriter *json, const char *key, char bracket)
{
	write_word(json, key, (char[]){ bracket, '\0' });
	json->depth++;
	json->needs_comma = false;
}

void json_close(JsonWriter *json, char bracket)
{
	if (json->depth-- <= DEEPEST_WITH_LINES && json->needs_comma)
		text_out_printf(json->out, "\n%*s", 2 * (int)json->depth, "");
	text_out_printf(json->out, "%c%s", bracket, json->depth ? "" : "\n");
	json->needs_comma = true;
}

void json_text(JsonWriter *json, const char *key, const char *text)
{
	write_word(json, key, text ? "\"" : "null");
	if (!text)
		return;

	char *at = text_out_reserve(json->out, ESCAPED_BYTES * strlen(text) + 1);

	text_out_commit(json->out, stpcpy(put_escaped(at, text, strlen(text), "\\\""), "\""));
}

void json_number(JsonWriter *json, const char *key, double number)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	write_word(json, key,
	           isfinite(number) ? g_ascii_formatd(text, sizeof(text), "%.9g", number) : "null");
}

void json_count(JsonWriter *json, const char *key, uint64_t count)
{
	begin_value(json, key);
	text_out_printf(json->out, "%" PRIu64, count);
}

void json_flag(JsonWriter *json, const char *key, bool flag)
{
	write_word(json, key, flag ? "true" : "false");
}
