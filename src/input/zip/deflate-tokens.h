/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Deflated data (RFC 1951) as its literals and matches, without the bytes that they stand for. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* It may look this far past the end of the data. */
enum { DEFLATE_SLACK_BYTES = 16 };

enum { DEFLATE_WINDOW_BYTES = 32 << 10, DEFLATE_LONGEST_MATCH = 258 };
enum { DEFLATE_LONGEST_CODE = 15, DEFLATE_MOST_SYMBOLS = 288 };

typedef struct {
	/* The codes of each length are consecutive numbers, in the order of their symbols. */
	uint16_t first_code[DEFLATE_LONGEST_CODE + 1], first_place[DEFLATE_LONGEST_CODE + 2];
	uint16_t symbols[DEFLATE_MOST_SYMBOLS];
} PrefixCode;

/* Set the first two fields, and leave the rest 0. */
typedef struct {
	const uint8_t *bytes;
	size_t bit_count;
	size_t at, token_start; /* in bits */
	bool is_in_block, is_last_block;
	PrefixCode literals, distances;
} DeflateTokens;

typedef struct {
	unsigned distance; /* 0 for a literal */
	unsigned value;    /* the literal, or the length of the match */
} DeflateToken;

/* False at the end, at invalid data, and at a block that is stored. */
bool deflate_next_token(DeflateTokens *tokens, DeflateToken *token);

/* Passes over further copies of the latest token, a word at a time, and returns how many. */
uint64_t deflate_skip_copies(DeflateTokens *tokens);
