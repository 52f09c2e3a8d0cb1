/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-header.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/log.h"
#include "input/numbers/units.h"
#include "input/vcd/vcd-variable.h"

enum {
	MAX_DECLARATION_BYTES = 16 << 10,
	MAX_STRAY_BYTES = 64 << 10,
	MAX_WORDS = 64,
};

typedef enum { NO_SECTION, SKIPPED, COMMENT, TIMESCALE, SCOPE, VARIABLE } Section;

struct VcdHeaderParser {
	VcdHeader header;
	Hierarchy *hierarchy;
	Section section;
	uint64_t section_line;
	char *words[MAX_WORDS];
	size_t word_count, word_bytes;
	char word_store[MAX_DECLARATION_BYTES];
	GString *name;
	size_t stray_bytes;
	bool glues_widths;
	struct {
		bool stray, repair, scope, upscope, no_end, open_section;
	} said;
};

VcdHeaderParser *vcd_header_parser_new(Hierarchy *hierarchy)
{
	VcdHeaderParser *parser = g_new0(VcdHeaderParser, 1);

	parser->hierarchy = hierarchy;
	vcd_codes_init(&parser->header.codes);
	parser->name = g_string_new(NULL);
	return parser;
}

void vcd_header_parser_free(VcdHeaderParser *parser)
{
	if (!parser)
		return;
	g_free(parser->header.bad_timescale);
	vcd_codes_clear(&parser->header.codes);
	g_string_free(parser->name, TRUE);
	g_free(parser);
}

const VcdHeader *vcd_header_parser_result(const VcdHeaderParser *parser)
{
	return &parser->header;
}

static const char *join_words(VcdHeaderParser *parser, size_t first, const char *glue)
{
	g_string_truncate(parser->name, 0);
	for (size_t i = first; i < parser->word_count; i++)
		g_string_append_printf(parser->name, "%s%s", i > first ? glue : "",
		                       parser->words[i]);
	return parser->name->str;
}

static bool ticks_per_second_of(const Quantity *tick, Ratio *ratio)
{
	int exponent = tick->number.exponent + tick->unit.scale;
	guint64 length;

	if (!unit_is_time(&tick->unit) || tick->number.is_negative ||
	    abs(exponent) >= MAX_POWER_OF_TEN ||
	    !g_uint64_checked_mul(&length, tick->number.digits, tick->unit.multiple) ||
	    !g_uint64_checked_mul(&length, length, power_of_ten((unsigned)MAX(0, exponent))) ||
	    length > UINT32_MAX)
		return false;
	*ratio = (Ratio){ power_of_ten((unsigned)MAX(0, -exponent)), length };
	return true;
}

static void end_timescale(VcdHeaderParser *parser)
{
	VcdHeader *header = &parser->header;
	const char *text = join_words(parser, 0, "");
	Quantity tick;
	bool is_number = quantity_read(text, strlen(text), PLAIN_NUMBERS, &tick);

	/* Old Verilator writes 0ps, which says no more than a missing timescale. */
	if (!*text || (is_number && !tick.number.digits))
		return;
	g_clear_pointer(&header->bad_timescale, g_free);
	if (!is_number || !ticks_per_second_of(&tick, &header->ticks_per_second))
		header->bad_timescale =
			g_strdup_printf("line %" PRIu64 ": the timescale %s", parser->section_line,
		                        excerpt_of(text).text);
}

static bool end_scope(VcdHeaderParser *parser, GError **error)
{
	static const char *const kinds[] = { "module", "task",      "function", "begin",
		                             "fork",   "generate",  "struct",   "union",
		                             "class",  "interface", "package",  "program",
		                             NULL };
	bool lacks_kind = parser->word_count == 1 && !g_strv_contains(kinds, parser->words[0]) &&
	                  !g_str_has_prefix(parser->words[0], "vhdl_");

	if (lacks_kind)
		log_once_at(&parser->said.scope, parser->section_line,
		            "a $scope has no kind; its one word is read as its name");
	return hierarchy_enter_scope(parser->hierarchy, join_words(parser, !lacks_kind, " "),
	                             error);
}

static bool end_variable(VcdHeaderParser *parser, GError **error)
{
	VcdDeclaration variable = { .name = g_string_truncate(parser->name, 0),
		                    .glues_widths = parser->glues_widths };

	if (!vcd_variable_read(parser->words, parser->word_count, &variable, error))
		return false;
	parser->glues_widths = variable.glues_widths;
	if (variable.repair)
		log_once_at(&parser->said.repair, parser->section_line,
		            "the $var of %s is faulty: %s", excerpt_of(variable.name->str).text,
		            variable.repair);
	variable.declared.code =
		vcd_codes_add(&parser->header.codes, variable.code, strlen(variable.code));
	variable.declared.name = variable.name->str;
	return hierarchy_declare(parser->hierarchy, &variable.declared, error);
}

static bool end_section(VcdHeaderParser *parser, GError **error)
{
	Section section = parser->section;

	parser->section = NO_SECTION;
	if (section == COMMENT)
		hierarchy_read_comment(parser->hierarchy, parser->words, parser->word_count);
	if (section == TIMESCALE)
		end_timescale(parser);
	if ((section == SCOPE && !end_scope(parser, error)) ||
	    (section == VARIABLE && !end_variable(parser, error))) {
		g_prefix_error(error, "line %" PRIu64 ": ", parser->section_line);
		return false;
	}
	return true;
}

static bool add_word(VcdHeaderParser *parser, const char *text, size_t size, GError **error)
{
	char *word = parser->word_store + parser->word_bytes;

	if (parser->word_count == MAX_WORDS || parser->word_bytes + size >= MAX_DECLARATION_BYTES) {
		if (parser->section == COMMENT) {
			/* A name that lacks a word is no name, but a rate is in the first few. */
			parser->section = parser->word_count < MAX_WORDS ? SKIPPED : COMMENT;
			return true;
		}
		return fail_at(
			error, parser->section_line,
			"a declaration has no $end within the limit of %d words and %d bytes",
			MAX_WORDS, MAX_DECLARATION_BYTES);
	}
	memcpy(word, text, size);
	word[size] = '\0';
	parser->words[parser->word_count++] = word;
	parser->word_bytes += size + 1;
	return true;
}

static bool starts_declaration(const Token *token)
{
	return token_is(token, "$var") || token_is(token, "$scope") ||
	       token_is(token, "$upscope") || token_is(token, "$timescale") ||
	       token_is(token, "$enddefinitions");
}

static bool continue_section(VcdHeaderParser *parser, const Token *token, GError **error)
{
	bool has_names = parser->section == SCOPE || parser->section == VARIABLE;

	if (token_is(token, "$end"))
		return end_section(parser, error);
	if (!has_names && token_ends_section(token))
		return (parser->section == SKIPPED ||
		        add_word(parser, token->text, token->size - strlen("$end"), error)) &&
		       end_section(parser, error);
	/* Names and codes may start with $, but these would swallow the next declaration. */
	if (starts_declaration(token) &&
	    !(parser->section == VARIABLE && parser->word_count == 2)) {
		if (has_names || parser->section == TIMESCALE)
			return fail_at(error, parser->section_line,
			               "a declaration has no $end before the next %s",
			               excerpt(token->text, token->size).text);
		log_once_at(&parser->said.open_section, parser->section_line,
		            "the section that starts here seems to lack its $end, and takes the %s "
		            "of line %" PRIu64 " with it",
		            excerpt(token->text, token->size).text, token->line);
	}
	return parser->section == SKIPPED || add_word(parser, token->text, token->size, error);
}

static void leave_scope(VcdHeaderParser *parser, const Token *token)
{
	if (!parser->hierarchy->open_scope || token_is(token, "$unscope"))
		log_once_at(&parser->said.upscope, token->line, "%s",
		            parser->hierarchy->open_scope
		                    ? "$unscope is read as $upscope"
		                    : "an $upscope without a $scope is ignored");
	hierarchy_leave_scope(parser->hierarchy);
}

static void begin_section(VcdHeaderParser *parser, const Token *token)
{
	parser->section = token_is(token, "$var")         ? VARIABLE
	                  : token_is(token, "$scope")     ? SCOPE
	                  : token_is(token, "$timescale") ? TIMESCALE
	                  : token_is(token, "$comment")   ? COMMENT
	                                                  : SKIPPED;
	parser->section_line = token->line;
	parser->word_count = parser->word_bytes = 0;
}

static bool skip_stray_text(VcdHeaderParser *parser, const Token *token, GError **error)
{
	log_once_at(&parser->said.stray, token->line,
	            "%s is not part of any declaration, and is skipped",
	            excerpt(token->text, token->size).text);
	parser->stray_bytes += token->size;
	return parser->stray_bytes <= MAX_STRAY_BYTES ||
	       fail_at(error, token->line,
	               "so much text outside declarations: this is not a VCD file");
}

static bool starts_values(const VcdHeaderParser *parser, const Token *token)
{
	return token_starts_with(token, "$dump") ||
	       (parser->hierarchy->variables->len && token->size > 1 && *token->text == '#' &&
	        g_ascii_isdigit(token->text[1]));
}

VcdHeaderStatus vcd_header_parser_take(VcdHeaderParser *parser, const Token *token, GError **error)
{
	bool goes_on = true;

	if (parser->section != NO_SECTION) {
		goes_on = continue_section(parser, token, error);
	} else if (token_is(token, "$enddefinitions")) {
		return VCD_HEADER_ENDED;
	} else if (starts_values(parser, token)) {
		log_once_at(&parser->said.no_end, token->line,
		            "the values start without $enddefinitions");
		return VCD_HEADER_ENDED_BEFORE;
	} else if (token_is(token, "$upscope") || token_is(token, "$unscope")) {
		leave_scope(parser, token);
	} else if (*token->text != '$') {
		goes_on = skip_stray_text(parser, token, error);
	} else if (!token_is(token, "$end")) {
		begin_section(parser, token);
	}
	return goes_on ? VCD_HEADER_GOES_ON : VCD_HEADER_FAILED;
}
