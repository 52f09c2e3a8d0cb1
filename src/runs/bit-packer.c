/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/bit-packer.h"

#include <string.h>

#include "base/words.h"

/* Neighbouring channels that lie in one byte, and go into one. */
typedef struct {
	size_t from, to;
	uint8_t from_bit, to_bit, width;
} Move;

struct BitPacker {
	GArray *moves;
	size_t size; /* of a packed sample */
	uint8_t *buffer;
	size_t buffer_bytes;
};

typedef uint16_t Pairs __attribute__((vector_size(16)));
typedef uint8_t Bytes __attribute__((vector_size(8)));

BitPacker *bit_packer_new(const size_t *bits, size_t count)
{
	BitPacker *packer = g_new0(BitPacker, 1);
	GArray *moves = packer->moves = g_array_new(FALSE, FALSE, sizeof(Move));

	packer->size = (count + 7) / 8;
	for (size_t i = 0; i < count; i++) {
		Move move = { bits[i] / 8, i / 8, bits[i] % 8, i % 8, 1 };

		if (move.from_bit && move.to_bit && bits[i] == bits[i - 1] + 1)
			g_array_index(moves, Move, moves->len - 1).width++;
		else
			g_array_append_val(moves, move);
	}
	return packer;
}

void bit_packer_free(BitPacker *packer)
{
	if (!packer)
		return;
	g_array_unref(packer->moves);
	g_free(packer->buffer);
	g_free(packer);
}

static void pack_plainly(const BitPacker *packer, const uint8_t *in, size_t in_size, size_t count,
                         uint8_t *out)
{
	size_t out_size = packer->size;

	memset(out, 0, count * out_size);
	for (guint nth = 0; nth < packer->moves->len; nth++) {
		Move move = g_array_index(packer->moves, Move, nth);
		unsigned mask = (1U << move.width) - 1;

		for (size_t i = 0; i < count; i++)
			out[i * out_size + move.to] |=
				(uint8_t)((in[i * in_size + move.from] >> move.from_bit & mask)
			                  << move.to_bit);
	}
}

/* Samples of one or two bytes, as most analyzers have, go eight at a time. Returns how many did. */
static size_t pack_narrow(const BitPacker *packer, const uint8_t *in, size_t in_size, size_t count,
                          uint8_t *out)
{
	enum {
		LANES = sizeof(Pairs) / sizeof(uint16_t),
		STEP_VECTORS = 4,
		STEP = LANES * STEP_VECTORS
	};
	const Move *moves = (const Move *)packer->moves->data, *end = moves + packer->moves->len;
	size_t out_size = packer->size, done = 0;

	for (; done + STEP <= count; done += STEP) {
		Pairs given[STEP_VECTORS], packed[STEP_VECTORS] = { 0 };
		Bytes bytes[STEP_VECTORS];

		if (in_size == 1)
			memcpy(bytes, in + done, sizeof(bytes));
		else
			memcpy(given, in + 2 * done, sizeof(given));
		for (size_t i = 0; in_size == 1 && i < STEP_VECTORS; i++)
			given[i] = __builtin_convertvector(bytes[i], Pairs);
		for (const Move *move = moves; move < end; move++) {
			int from = (int)(8 * move->from) + move->from_bit,
			    to = (int)(8 * move->to) + move->to_bit;
			uint16_t mask = (uint16_t)((1U << move->width) - 1);

#pragma GCC unroll 4
			for (size_t i = 0; i < STEP_VECTORS; i++)
				packed[i] |= (given[i] >> from & mask) << to;
		}
		for (size_t i = 0; i < STEP_VECTORS; i++)
			bytes[i] = __builtin_convertvector(packed[i], Bytes);
		if (out_size == 1)
			memcpy(out + done, bytes, sizeof(bytes));
		else
			memcpy(out + 2 * done, packed, sizeof(packed));
	}
	return done;
}

static void pack_samples(const BitPacker *packer, const Samples *samples)
{
	/* Each move passes over the samples, so they must stay in the first-level cache. */
	enum { STEP_BYTES = 16 << 10 };
	const uint8_t *in = samples->data;
	size_t size = samples->size, step = MAX(1, STEP_BYTES / size);
	size_t done = size <= sizeof(uint16_t)
	                      ? pack_narrow(packer, in, size, samples->count, packer->buffer)
	                      : 0;

	for (; done < samples->count; done += step)
		pack_plainly(packer, in + done * size, size, MIN(step, samples->count - done),
		             packer->buffer + done * packer->size);
}

static void pack_runs(const BitPacker *packer, const Samples *samples)
{
	for (size_t run = 0; run < samples->run_count; run++) {
		uint8_t *out = packer->buffer + samples_run_start(samples, run) * packer->size;

		pack_plainly(packer, samples_of_run(samples, run), samples->size, 1, out);
		if (samples->run_count > 1)
			repeat_bytes(out, packer->size,
			             samples_run_length(samples, run) * packer->size);
	}
}

Samples bit_packer_pack(BitPacker *packer, const Samples *samples)
{
	size_t bytes = (samples->run_count == 1 ? 1 : samples->count) * packer->size;

	if (bytes > packer->buffer_bytes) {
		packer->buffer = g_realloc(packer->buffer, bytes);
		packer->buffer_bytes = bytes;
	}
	if (samples->run_count)
		pack_runs(packer, samples);
	else
		pack_samples(packer, samples);
	return (Samples){ packer->buffer, packer->size, samples->count, samples->run_ends,
		          samples->run_count };
}
