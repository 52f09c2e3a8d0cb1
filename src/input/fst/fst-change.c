/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/fst/fst-change.h"

#include <math.h>

/* With the lead's low bit clear, a value of letters is packed at a bit for each. */
static bool is_packed(const FstChainReader *chain)
{
	return !(chain->lead & 1);
}

bool fst_chain_advance(FstChainReader *chain)
{
	if (!fst_left(&chain->changes)) {
		chain->index = FST_NO_INDEX;
		return false;
	}
	chain->lead = fst_take_number(&chain->changes);

	/* A step that is too large still ends past any table. */
	uint64_t index = chain->index + fst_lead_step(chain->lead, fst_is_wire(chain->handle));

	chain->index = MIN(index, FST_NO_INDEX - 1);
	return true;
}

const uint8_t *fst_chain_take_value(FstChainReader *chain)
{
	uint64_t size = chain->handle.size;

	if (chain->handle.storage == FST_TEXT)
		size = fst_take_number(&chain->changes);
	else if (fst_is_wire(chain->handle))
		size = 0;
	else if (is_packed(chain))
		size = (size + 7) / 8;
	return fst_take_bytes(&chain->changes, size);
}

static double real_at(const uint8_t *value, const FstFile *fst)
{
	uint64_t bits = fst_word_at(value);
	double real;

	bits = fst->reals_are_big_endian ? bits : GUINT64_SWAP_LE_BE(bits);
	memcpy(&real, &bits, sizeof(real));
	return real;
}

double fst_chain_take_real(FstChainReader *chain, const FstFile *fst)
{
	const uint8_t *value = fst_chain_take_value(chain);

	if (chain->changes.has_overrun || chain->handle.storage != FST_REAL || is_packed(chain))
		return NAN;
	return real_at(value, fst);
}

static bool put_spelled(const uint8_t *value, FstHandle handle, uint32_t code, const FstFile *fst,
                        Values *values)
{
	if (handle.storage == FST_PORT)
		return values_put_letters(
			values, code, port_letter_states,
			(ValueText){ (const char *)value, fst_port_width(handle.size) });
	if (handle.storage == FST_LETTERS)
		return values_put_letters(values, code, letter_states,
		                          (ValueText){ (const char *)value, handle.size });

	double real = real_at(value, fst);

	values_put_real(values, code, (float)real, isfinite(real) && isinf((float)real));
	return true;
}

/* The leftmost bit comes first, and the padding last. */
static void put_packed_bits(const uint8_t *value, uint32_t width, uint32_t code, Values *values)
{
	size_t word_count = ((size_t)width + 63) / 64, top_bits = width - 64 * (word_count - 1);
	uint64_t *words = values_room(values, word_count), before = 0;

	for (size_t i = word_count; i--; value += sizeof(before)) {
		uint64_t word = fst_word_at(value);

		words[i] = before << 1 << (top_bits - 1) | word >> (64 - top_bits);
		before = word;
	}
	values_put_bits(values, code, (WideValue){ words, word_count });
}

/* Writers pack any value whose bytes all happen to be the letters 0 and 1, a real's too. */
static void put_packed_real(uint8_t bits, uint32_t code, const FstFile *fst, Values *values)
{
	uint8_t value[sizeof(double)];

	for (size_t i = 0; i < sizeof(value); i++)
		value[i] = '0' + (bits >> (7 - i) & 1);
	put_spelled(value, (FstHandle){ FST_REAL, sizeof(value) }, code, fst, values);
}

bool fst_chain_put_value(FstChainReader *chain, const FstFile *fst, Values *values)
{
	static const char two_states[] = "01", other_states[] = "xzhuwl--";
	const uint8_t *value = fst_chain_take_value(chain);
	FstHandle handle = chain->handle;

	if (chain->changes.has_overrun)
		return false;
	if (fst_is_wire(handle)) {
		const char *letter = is_packed(chain) ? two_states + (chain->lead >> 1 & 1)
		                                      : other_states + (chain->lead >> 1 & 7);

		return values_put_letters(values, chain->code, letter_states,
		                          (ValueText){ letter, 1 });
	}
	if (handle.storage == FST_TEXT)
		values_put_string(values, chain->code);
	else if (!is_packed(chain))
		return put_spelled(value, handle, chain->code, fst, values);
	else if (handle.storage == FST_REAL)
		put_packed_real(*value, chain->code, fst, values);
	else
		put_packed_bits(value, handle.size, chain->code, values);
	return true;
}

static bool was_never_set(const uint8_t *value, FstHandle handle, const FstFile *fst)
{
	if (handle.storage == FST_REAL)
		return isnan(real_at(value, fst));
	for (uint32_t i = 0; i < handle.size; i++)
		if (value[i] != 'x')
			return false;
	return true;
}

bool fst_put_frame_value(const uint8_t *value, FstHandle handle, uint32_t code, const FstFile *fst,
                         Values *values)
{
	return was_never_set(value, handle, fst) || put_spelled(value, handle, code, fst, values);
}
