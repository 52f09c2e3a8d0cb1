/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/zip/deflate-tokens.h"

#include "base/words.h"

enum { BLOCK_FIXED = 1, BLOCK_DYNAMIC = 2 };
enum { END_OF_BLOCK = 256, LAST_LENGTH = 285, DISTANCE_SYMBOLS = 30, NO_SYMBOL = UINT16_MAX };
enum { LENGTH_CODE_SYMBOLS = 19, REPEAT_LENGTH = 16, FEW_ZEROS = 17, MANY_ZEROS = 18 };

/* A word has this many bits left after a shift to any bit of its first byte. */
enum { PEEKED_BITS = 57 };

/* Past the end there are only zeros. */
static uint64_t peek(const DeflateTokens *tokens)
{
	return tokens->at < tokens->bit_count
	               ? load_word(tokens->bytes + tokens->at / 8) >> tokens->at % 8
	               : 0;
}

static unsigned take_bits(DeflateTokens *tokens, unsigned count)
{
	unsigned value = (unsigned)(peek(tokens) & low_bits(count));

	tokens->at += count;
	return value;
}

/* A code that gives out more numbers than there are decodes wrongly, but within its arrays. */
static void make_code(PrefixCode *code, const uint8_t *lengths, unsigned count)
{
	uint16_t uses[DEFLATE_LONGEST_CODE + 1] = { 0 }, next_place[DEFLATE_LONGEST_CODE + 1];
	unsigned number = 0, place = 0;

	for (unsigned symbol = 0; symbol < count; symbol++)
		uses[lengths[symbol]]++;
	for (unsigned length = 1; length <= DEFLATE_LONGEST_CODE; length++) {
		code->first_code[length] = (uint16_t)number;
		code->first_place[length] = next_place[length] = (uint16_t)place;
		number = 2 * (number + uses[length]);
		place += uses[length];
	}
	code->first_place[DEFLATE_LONGEST_CODE + 1] = (uint16_t)place;
	for (unsigned symbol = 0; symbol < count; symbol++)
		if (lengths[symbol])
			code->symbols[next_place[lengths[symbol]]++] = (uint16_t)symbol;
}

static unsigned take_symbol(DeflateTokens *tokens, const PrefixCode *code)
{
	uint64_t bits = peek(tokens);
	unsigned number = 0;

	for (unsigned length = 1; length <= DEFLATE_LONGEST_CODE; length++, bits >>= 1) {
		number = 2 * number + (unsigned)(bits & 1);

		unsigned rank = number - code->first_code[length];

		if (rank < (unsigned)(code->first_place[length + 1] - code->first_place[length])) {
			tokens->at += length;
			return code->symbols[code->first_place[length] + rank];
		}
	}
	return NO_SYMBOL;
}

static void make_fixed_codes(DeflateTokens *tokens)
{
	uint8_t lengths[DEFLATE_MOST_SYMBOLS];

	for (unsigned symbol = 0; symbol < DEFLATE_MOST_SYMBOLS; symbol++)
		lengths[symbol] = symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : 8;
	make_code(&tokens->literals, lengths, DEFLATE_MOST_SYMBOLS);
	make_code(&tokens->distances, memset(lengths, 5, DISTANCE_SYMBOLS), DISTANCE_SYMBOLS);
}

static bool read_lengths(DeflateTokens *tokens, const PrefixCode *code, uint8_t *lengths,
                         unsigned count)
{
	for (unsigned done = 0, times; done < count; done += times) {
		unsigned symbol = take_symbol(tokens, code);

		times = symbol == REPEAT_LENGTH ? 3 + take_bits(tokens, 2)
		        : symbol == FEW_ZEROS   ? 3 + take_bits(tokens, 3)
		        : symbol == MANY_ZEROS  ? 11 + take_bits(tokens, 7)
		                                : 1;
		if (symbol == NO_SYMBOL || times > count - done ||
		    (symbol == REPEAT_LENGTH && !done))
			return false;
		memset(lengths + done,
		       symbol == REPEAT_LENGTH  ? lengths[done - 1]
		       : symbol < REPEAT_LENGTH ? (int)symbol
		                                : 0,
		       times);
	}
	return true;
}

static bool read_dynamic_codes(DeflateTokens *tokens)
{
	static const uint8_t order[LENGTH_CODE_SYMBOLS] = { 16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
		                                            11, 4,  12, 3, 13, 2, 14, 1, 15 };
	unsigned literals = 257 + take_bits(tokens, 5), distances = 1 + take_bits(tokens, 5);
	unsigned stated = 4 + take_bits(tokens, 4);
	uint8_t lengths[DEFLATE_MOST_SYMBOLS + 32] = { 0 };
	PrefixCode length_code;

	for (unsigned i = 0; i < stated; i++)
		lengths[order[i]] = (uint8_t)take_bits(tokens, 3);
	make_code(&length_code, lengths, LENGTH_CODE_SYMBOLS);
	if (!read_lengths(tokens, &length_code, lengths, literals + distances))
		return false;
	make_code(&tokens->literals, lengths, literals);
	make_code(&tokens->distances, lengths + literals, distances);
	return true;
}

/* A writer that flushes leaves an empty stored block, which is passed over. */
static bool enter_block(DeflateTokens *tokens)
{
	while (!tokens->is_last_block && tokens->at < tokens->bit_count) {
		tokens->is_last_block = take_bits(tokens, 1);

		unsigned kind = take_bits(tokens, 2);

		if (kind == BLOCK_FIXED)
			make_fixed_codes(tokens);
		if (kind)
			return kind == BLOCK_FIXED ||
			       (kind == BLOCK_DYNAMIC && read_dynamic_codes(tokens));
		tokens->at = (tokens->at + 7) / 8 * 8;
		if (take_bits(tokens, 32) != 0xffff0000)
			return false;
	}
	return false;
}

/* Symbols come in groups of 2^`group_bits`. After the first two groups, each has one more extra
 * bit. */
static unsigned take_number(DeflateTokens *tokens, unsigned symbol, unsigned group_bits)
{
	unsigned group = symbol >> group_bits, size = 1U << group_bits;

	return group < 2 ? symbol
	                 : (size + symbol % size) << (group - 1) | take_bits(tokens, group - 1);
}

bool deflate_next_token(DeflateTokens *tokens, DeflateToken *token)
{
	unsigned symbol;

	do {
		if (!tokens->is_in_block && !enter_block(tokens))
			return false;
		tokens->token_start = tokens->at;
		symbol = take_symbol(tokens, &tokens->literals);
		tokens->is_in_block = symbol != END_OF_BLOCK;
	} while (!tokens->is_in_block);
	*token = (DeflateToken){ .value = symbol };
	if (symbol > LAST_LENGTH)
		return false;
	if (symbol > END_OF_BLOCK) {
		token->value = symbol == LAST_LENGTH
		                       ? DEFLATE_LONGEST_MATCH
		                       : 3 + take_number(tokens, symbol - END_OF_BLOCK - 1, 2);
		symbol = take_symbol(tokens, &tokens->distances);
		if (symbol >= DISTANCE_SYMBOLS)
			return false;
		token->distance = 1 + take_number(tokens, symbol, 1);
	}
	return tokens->at <= tokens->bit_count;
}

uint64_t deflate_skip_copies(DeflateTokens *tokens)
{
	size_t width = tokens->at - tokens->token_start, end = tokens->at;

	/* The copies go on for as long as each bit equals the one a token before it. */
	for (uint64_t differences = 0; !differences && end < tokens->bit_count;) {
		size_t before = end - width;

		differences = (load_word(tokens->bytes + end / 8) >> end % 8 ^
		               load_word(tokens->bytes + before / 8) >> before % 8) &
		              low_bits(PEEKED_BITS);
		end += differences ? (size_t)__builtin_ctzll(differences) : PEEKED_BITS;
	}

	uint64_t copies =
		((end < tokens->bit_count ? end : tokens->bit_count) - tokens->at) / width;

	tokens->at += copies * width;
	return copies;
}
