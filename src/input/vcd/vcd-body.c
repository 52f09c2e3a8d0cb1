/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-body.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/log.h"
#include "input/vcd/vcd-fast.h"
#include "input/vcd/vcd-narrow.h"
#include "input/vcd/vcd-value.h"

typedef enum {
	EXPECT_CHANGE,
	EXPECT_STRENGTH_0,
	EXPECT_STRENGTH_1,
	EXPECT_CODE,
	EXPECT_END
} Expectation;

struct VcdBody {
	const VcdHeader *header;
	Timeline *timeline;
	Values *values;
	VcdNarrow narrow;
	Expectation expects;
	VcdValue value;      /* the one that waits for its code */
	GString *value_text; /* its text, which the next chunk would take away */
	uint64_t section_line;
	struct {
		bool fraction, undeclared, section, open_section, prefix;
	} said;
};

VcdBody *vcd_body_new(const VcdHeader *header, Dump *dump)
{
	VcdBody *body = g_new0(VcdBody, 1);

	body->header = header;
	body->values = &dump->values;
	body->timeline = &dump->timeline;
	body->value_text = g_string_new(NULL);
	vcd_narrow_init(&body->narrow, &header->codes, dump);
	return body;
}

void vcd_body_free(VcdBody *body)
{
	if (!body)
		return;
	g_string_free(body->value_text, TRUE);
	g_free(body);
}

static bool fail_token(const Token *token, const char *complaint, GError **error)
{
	return fail_at(error, token->line, "%s %s%s", excerpt(token->text, token->size).text,
	               complaint, token->ends_file ? "; the file seems to be cut short" : "");
}

static bool take_timestamp(VcdBody *body, const Token *token, GError **error)
{
	const char *at = token->text + 1, *end = token->text + token->size;
	guint64 time = 0;
	bool has_fraction = false;

	for (; at < end && g_ascii_isdigit(*at); at++)
		if (!g_uint64_checked_mul(&time, time, 10) ||
		    !g_uint64_checked_add(&time, time, (guint64)(*at - '0')))
			return fail_token(token, "is a time beyond the limit of 64 bits", error);
	if (at > token->text + 1 && at < end && *at == '.')
		for (at++; at < end && g_ascii_isdigit(*at); at++)
			has_fraction |= *at != '0';
	if (at < end || token->size == 1)
		return fail_token(token, "is not a timestamp", error);
	if (time < body->timeline->now) {
		g_autofree char *complaint = g_strdup_printf(
			"takes the time backwards from #%" PRIu64, body->timeline->now);

		return fail_token(token, complaint, error);
	}
	if (has_fraction)
		log_once_at(&body->said.fraction, token->line,
		            "the time %s is not a whole number, and is rounded down",
		            excerpt(token->text, token->size).text);
	return timeline_move(body->timeline, time, error);
}

static bool take_keyword(VcdBody *body, const Token *token, GError **error)
{
	static const char *const ignored[] = { "$end",          "$dumpvars",    "$dumpall",
		                               "$dumpon",       "$dumpoff",     "$dumpports",
		                               "$dumpportsall", "$dumpportson", "$dumpportsoff",
		                               "$vcdclose" };

	bool lists_values = token_is(token, "$dumpall") || token_is(token, "$dumpon") ||
	                    token_is(token, "$dumpoff");

	if (body->values->hierarchy->dumpon_is_trigger && token_is(token, "$dumpon"))
		return timeline_mark_trigger(body->timeline, error);
	body->values->listed_at = lists_values ? body->timeline->now + 1 : 0;
	for (size_t i = 0; i < G_N_ELEMENTS(ignored); i++)
		if (token_is(token, ignored[i]))
			return true;
	/* A code that has lost its value would otherwise swallow all up to the next $end. */
	if (token->size < strlen("$var") || !g_ascii_isalpha(token->text[1]))
		return fail_token(token, "is not a keyword", error);
	if (!token_is(token, "$comment"))
		log_once_at(&body->said.section, token->line,
		            "%s has no place among the values, and is skipped up to its $end",
		            excerpt(token->text, token->size).text);
	body->expects = EXPECT_END;
	body->section_line = token->line;
	return true;
}

static bool take_frame(VcdBody *body, GError **error)
{
	g_autofree char *text = g_strndup(body->value.text, body->value.size);
	guint64 true_start;

	if (!g_ascii_string_to_unsigned(text, 10, 0, INT64_MAX, &true_start, NULL))
		return fail_at(error, body->value.line,
		               "%s is not the time at which a frame starts", excerpt_of(text).text);
	return timeline_begin_frame(body->timeline, true_start, error);
}

static bool take_code(VcdBody *body, const Token *code, GError **error)
{
	uint32_t number = vcd_codes_find(&body->header->codes, code->text, code->size);

	body->expects = EXPECT_CHANGE;
	if (number == VCD_NO_CODE && code->ends_file)
		return fail_token(code, "is not a declared code", error);
	/* The value is on an earlier line, and this looks like a change of its own. */
	if (number == VCD_NO_CODE && code->line != body->value.line)
		return fail_at(error, body->value.line, "the value %s has no code",
		               excerpt(body->value.text, body->value.size).text);
	if (number != VCD_NO_CODE && number == body->values->hierarchy->frame_code)
		return take_frame(body, error);
	body->values->now = body->timeline->now;
	if (!vcd_value_put(&body->value, number, body->values, error) ||
	    !timeline_note_value(body->timeline, error))
		return false;
	if (number == VCD_NO_CODE)
		log_once_at(&body->said.undeclared, code->line,
		            "no variable has the code %s, so its values are skipped",
		            excerpt(code->text, code->size).text);
	return true;
}

static bool hold_value(VcdBody *body, VcdValueKind kind, const Token *token, size_t skipped,
                       Expectation next)
{
	GString *text = g_string_truncate(body->value_text, 0);

	g_string_append_len(text, token->text + skipped, (gssize)(token->size - skipped));
	body->value = (VcdValue){ kind, text->str, text->len, token->line };
	body->expects = next;
	return true;
}

static bool take_scalar(VcdBody *body, const Token *token, GError **error)
{
	Token code = *token;

	if (token->size == 1)
		return hold_value(body, VALUE_STATES, token, 0, EXPECT_CODE);
	body->value = (VcdValue){ VALUE_STATES, token->text, 1, token->line };
	code.text++;
	code.size--;
	return take_code(body, &code, error);
}

static bool take_change(VcdBody *body, const Token *token, GError **error)
{
	switch (g_ascii_tolower(*token->text)) {
	case '#':
		return take_timestamp(body, token, error);
	case '$':
		return take_keyword(body, token, error);
	case 'b':
		if (!token_starts_with(token, "b0b"))
			return hold_value(body, VALUE_STATES, token, 1, EXPECT_CODE);
		log_once_at(&body->said.prefix, token->line,
		            "the extra 0b of values such as %s is dropped",
		            excerpt(token->text, token->size).text);
		return hold_value(body, VALUE_STATES, token, strlen("b0b"), EXPECT_CODE);
	case 'r':
		return hold_value(body, VALUE_REAL, token, 1, EXPECT_CODE);
	case 's':
		return hold_value(body, VALUE_STRING, token, 1, EXPECT_CODE);
	case 'p':
		return hold_value(body, VALUE_PORT_STATES, token, 1, EXPECT_STRENGTH_0);
	default:
		if (letter_states[(uint8_t)*token->text] == NO_STATE)
			return fail_token(token, "is neither a timestamp nor a value", error);
		return take_scalar(body, token, error);
	}
}

static bool take_strength(VcdBody *body, const Token *token, GError **error)
{
	for (size_t i = 0; i < token->size; i++)
		if (token->text[i] < '0' || token->text[i] > '7')
			return fail_token(token, "is not the strength of a port value", error);
	body->expects = body->expects == EXPECT_STRENGTH_0 ? EXPECT_STRENGTH_1 : EXPECT_CODE;
	return true;
}

bool vcd_body_take(VcdBody *body, const Token *token, GError **error)
{
	switch (body->expects) {
	case EXPECT_CHANGE:
		return take_change(body, token, error);
	case EXPECT_CODE:
		return take_code(body, token, error);
	case EXPECT_END:
		if (token_ends_section(token))
			body->expects = EXPECT_CHANGE;
		if (token_starts_with(token, "$dump"))
			log_once_at(&body->said.open_section, body->section_line,
			            "the section that starts here seems to lack its $end; the "
			            "values up to line %" PRIu64 " are skipped with it",
			            token->line);
		return true;
	default:
		return take_strength(body, token, error);
	}
}

static bool read_quickly(VcdBody *body, VcdTokens *tokens, GError **error)
{
	if (body->narrow.applies)
		return vcd_narrow_read(&body->narrow, tokens, body->timeline, error);
	return vcd_fast_read(tokens, &body->header->codes, body->values, body->timeline, error);
}

bool vcd_body_read(VcdBody *body, VcdTokens *tokens, GError **error)
{
	Token token;

	while (!body->timeline->has_stopped) {
		if (body->expects == EXPECT_CHANGE && !read_quickly(body, tokens, error))
			return false;
		if (!vcd_tokens_next(tokens, &token, error))
			return false;
		if (!token.size)
			break;
		if (!vcd_body_take(body, &token, error))
			return false;
	}
	return true;
}

bool vcd_body_end(VcdBody *body, GError **error)
{
	if (body->expects == EXPECT_END)
		return fail_at(error, body->section_line,
		               "the file ends before the $end of the section that starts here");
	if (body->expects != EXPECT_CHANGE)
		return fail_at(error, body->value.line,
		               "the file is cut short: the value %s has no code",
		               excerpt(body->value.text, body->value.size).text);
	return true;
}
