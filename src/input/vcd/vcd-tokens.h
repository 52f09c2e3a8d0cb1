/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Cuts a VCD into its words, wherever the client has cut it into chunks. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { VCD_MAX_TOKEN_BYTES = 2 << 20 };

typedef struct {
	const char *text; /* valid until the next token; not terminated */
	size_t size;      /* 0: the text has run out */
	uint64_t line;
	bool ends_file; /* with no white space after it, so it may have been cut */
} Token;

typedef struct {
	const char *at, *end;
	uint64_t line;
	bool has_ended;
	GString *partial; /* the start of a token that the last chunk ended in */
	GString *joined;  /* that token, once it is whole */
} VcdTokens;

void vcd_tokens_init(VcdTokens *tokens);
void vcd_tokens_clear(VcdTokens *tokens);

/* The text must last until a token of size 0 has been returned, or the next call. */
void vcd_tokens_set_text(VcdTokens *tokens, const char *text, size_t size);
void vcd_tokens_set_end(VcdTokens *tokens);

bool vcd_tokens_next(VcdTokens *tokens, Token *token, GError **error);

static inline bool vcd_is_space(char letter)
{
	static const bool spaces[256] = { [' '] = true,  ['\t'] = true, ['\n'] = true,
		                          ['\v'] = true, ['\f'] = true, ['\r'] = true };

	return spaces[(uint8_t)letter];
}

static inline bool token_starts_with(const Token *token, const char *prefix)
{
	return token->size >= strlen(prefix) && !memcmp(token->text, prefix, strlen(prefix));
}

/* Free text may run into its $end without a space. */
static inline bool token_ends_section(const Token *token)
{
	return token->size >= strlen("$end") &&
	       !memcmp(token->text + token->size - strlen("$end"), "$end", strlen("$end"));
}

static inline bool token_is(const Token *token, const char *word)
{
	return token->size == strlen(word) && token_starts_with(token, word);
}
