/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-tokens.h"

#include "base/error.h"

void vcd_tokens_init(VcdTokens *tokens)
{
	*tokens = (VcdTokens){ .line = 1,
		               .partial = g_string_new(NULL),
		               .joined = g_string_new(NULL) };
	vcd_tokens_set_text(tokens, "", 0);
}

void vcd_tokens_clear(VcdTokens *tokens)
{
	g_string_free(tokens->partial, TRUE);
	g_string_free(tokens->joined, TRUE);
}

void vcd_tokens_set_text(VcdTokens *tokens, const char *text, size_t size)
{
	tokens->at = text;
	tokens->end = text + size;
}

void vcd_tokens_set_end(VcdTokens *tokens)
{
	vcd_tokens_set_text(tokens, "", 0);
	tokens->has_ended = true;
}

bool vcd_tokens_next(VcdTokens *tokens, Token *token, GError **error)
{
	const char *at = tokens->at, *end = tokens->end;

	for (; !tokens->partial->len && at < end && vcd_is_space(*at); at++)
		tokens->line += *at == '\n';

	const char *start = at;

	while (at < end && *at && !vcd_is_space(*at))
		at++;
	tokens->at = at;
	*token = (Token){ start, (size_t)(at - start), tokens->line, tokens->has_ended };
	if (tokens->partial->len + token->size > VCD_MAX_TOKEN_BYTES)
		return fail_at(error, tokens->line, "a word is longer than the limit of %d bytes",
		               VCD_MAX_TOKEN_BYTES);
	if (at < end && !*at)
		return fail_at(error, tokens->line,
		               "a zero byte: the file is damaged, or is not text");
	if (at < end && !tokens->partial->len)
		return true;

	g_string_append_len(tokens->partial, start, (gssize)token->size);
	token->size = 0;
	if (at < end || tokens->has_ended) {
		GString *whole = tokens->partial;

		tokens->partial = g_string_truncate(tokens->joined, 0);
		tokens->joined = whole;
		token->text = whole->str;
		token->size = whole->len;
	}
	return true;
}
