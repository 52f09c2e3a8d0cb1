/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Every byte that equals the one a sample before it is part of a match at that distance. The
 * Huffman code is always the same, and gives one bit to the longest match and one to the distance,
 * which is the best ratio that deflate (RFC 1951) can reach.
 */
#include "output/srzip/run-deflate.h"

#include <isa-l/crc.h>
#include <zlib.h>

#include "output/srzip/deflate-format.h"

/* Beside the code of one bit there is room for 227 of 9 bits and 58 of 10. */
enum { FIRST_LONG_LITERAL = 160, LONG_LITERALS = 58 };

enum { CRC_BLOCK_BYTES = 8192 };

typedef struct {
	GByteArray *out;
	uint64_t bits;
	unsigned bit_count;
	uint32_t words[256];
	size_t word_count;
	Code symbols[LONGEST_LENGTH + 1];
	Code distance;
	size_t sample_size;
	uint64_t repeated; /* bytes that wait to be written as matches */
} Encoder;

static void write_words(Encoder *encoder)
{
	g_byte_array_append(encoder->out, (const guint8 *)encoder->words,
	                    (guint)(encoder->word_count * sizeof(*encoder->words)));
	encoder->word_count = 0;
}

/* At most 32 bits, the lowest first. */
static inline void put(Encoder *encoder, Code code)
{
	encoder->bits |= (uint64_t)code.bits << encoder->bit_count;
	encoder->bit_count += code.count;
	if (encoder->bit_count < 32)
		return;
	encoder->words[encoder->word_count++] = (uint32_t)encoder->bits;
	encoder->bits >>= 32;
	encoder->bit_count -= 32;
	if (encoder->word_count == G_N_ELEMENTS(encoder->words))
		write_words(encoder);
}

/* Huffman codes are written with their highest bit first. */
static Code huffman_code(uint32_t value, unsigned count)
{
	Code code = { 0, count };

	for (; count; count--, value >>= 1)
		code.bits = code.bits << 1 | (value & 1);
	return code;
}

static void *make_symbols(G_GNUC_UNUSED void *unused)
{
	static Code symbols[LONGEST_LENGTH + 1];
	uint32_t next_short = 256, next_long = 1024 - LONG_LITERALS;

	for (unsigned i = 0; i < LONGEST_LENGTH; i++)
		symbols[i] = i - FIRST_LONG_LITERAL < LONG_LITERALS ? huffman_code(next_long++, 10)
		                                                    : huffman_code(next_short++, 9);
	symbols[LONGEST_LENGTH] = huffman_code(0, 1);
	return symbols;
}

/* In the header, "repeat the last length" has the code 0, and the four lengths have 100 to 111. */
static void put_code_lengths(Encoder *encoder, unsigned length, unsigned count)
{
	enum { MIN_REPEATS = 3, MAX_REPEATS = 6 };

	while (count) {
		put(encoder, huffman_code(length < 2 ? 4 + length : length - 3, 3));
		for (count--; count >= MIN_REPEATS; count -= MIN(count, MAX_REPEATS))
			put(encoder, (Code){ (MIN(count, MAX_REPEATS) - MIN_REPEATS) << 1, 3 });
	}
}

static void put_header(Encoder *encoder, unsigned distance_symbol)
{
	/* The bits of the header's codes for 16, 17, 18, 0, 8, 7, 9, 6, 10, ... and 1. */
	static const uint8_t code_bits[] = { 1, 0, 0, 3, 0, 0, 3, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 3 };

	put(encoder, (Code){ 2 << 1, 3 }); /* not the last block; it has its own codes */
	put(encoder, (Code){ LONGEST_LENGTH + 1 - FIRST_LENGTH, 5 });
	put(encoder, (Code){ distance_symbol + 1, 5 });
	put(encoder, (Code){ sizeof(code_bits) - 4, 4 });
	for (size_t i = 0; i < sizeof(code_bits); i++)
		put(encoder, (Code){ code_bits[i], 3 });
	put_code_lengths(encoder, 9, FIRST_LONG_LITERAL);
	put_code_lengths(encoder, 10, LONG_LITERALS);
	put_code_lengths(encoder, 9, LONGEST_LENGTH - FIRST_LONG_LITERAL - LONG_LITERALS);
	put_code_lengths(encoder, 1, 1);
	put_code_lengths(encoder, 0, distance_symbol);
	put_code_lengths(encoder, 1, 2); /* a second distance makes the code complete */
}

static void put_longest_matches(Encoder *encoder, uint64_t count)
{
	Code one = { encoder->distance.bits << 1, encoder->distance.count + 1 }, many = one;
	uint64_t at_once = 1;

	for (; many.count <= 16 && 2 * at_once <= count; at_once *= 2)
		many = (Code){ many.bits | many.bits << many.count, 2 * many.count };
	for (; count >= at_once; count -= at_once)
		put(encoder, many);
	for (; count; count--)
		put(encoder, one);
}

/* The repeated bytes end before byte `place` of `sample`, which follows the sample `before`. */
static void put_repeated(Encoder *encoder, const uint8_t *before, const uint8_t *sample,
                         size_t place)
{
	size_t rest = encoder->repeated % MAX_MATCH, size = encoder->sample_size;
	Code extra;

	put_longest_matches(encoder, encoder->repeated / MAX_MATCH);
	encoder->repeated = 0;
	if (rest >= MIN_MATCH) {
		put(encoder, encoder->symbols[length_symbol((uint32_t)rest, &extra)]);
		put(encoder, extra);
		put(encoder, encoder->distance);
		return;
	}
	for (; rest; rest--)
		put(encoder,
		    encoder->symbols[place >= rest ? sample[place - rest]
		                                   : before[(2 * size + place - rest) % size]]);
}

static void put_runs(Encoder *encoder, PackedRuns runs)
{
	size_t size = runs.state_bytes;
	const uint8_t *before = NULL;
	uint64_t length;

	for (const uint8_t *sample; (sample = packed_runs_take(&runs, &length));) {
		for (size_t i = 0; i < size; i++) {
			if (before && sample[i] == before[i]) {
				encoder->repeated++;
				continue;
			}
			if (before && encoder->repeated)
				put_repeated(encoder, before, sample, i);
			put(encoder, encoder->symbols[sample[i]]);
		}
		encoder->repeated += (length - 1) * size;
		before = sample;
	}
	if (before)
		put_repeated(encoder, before, before, 0);
}

void run_deflate(PackedRuns runs, bool is_last, GByteArray *out)
{
	static GOnce symbols = G_ONCE_INIT;
	Encoder encoder = { .out = out, .sample_size = runs.state_bytes };
	Code extra;
	unsigned distance_symbol = split_number((uint32_t)runs.state_bytes - 1, 1, &extra);

	memcpy(encoder.symbols, g_once(&symbols, make_symbols, NULL), sizeof(encoder.symbols));
	encoder.distance = (Code){ extra.bits << 1, extra.count + 1 };
	put_header(&encoder, distance_symbol);
	put_runs(&encoder, runs);
	put(&encoder, encoder.symbols[END_OF_BLOCK]);
	/* An empty stored block ends on a byte. */
	put(&encoder, (Code){ is_last, 3 });
	put(&encoder, (Code){ 0, -encoder.bit_count % 8 });
	put(&encoder, EMPTY_STORED_LENGTHS);
	write_words(&encoder);
	g_byte_array_append(out, (const guint8 *)&encoder.bits, encoder.bit_count / 8);
}

static uint32_t crc_of_run(uint32_t crc, const uint8_t *sample, size_t size, uint64_t length)
{
	uint8_t copies[CRC_BLOCK_BYTES];
	const uint8_t *block = sample;
	size_t block_samples = 1;

	if (size < sizeof(copies)) {
		/* A power of two makes the combining below quick. */
		block_samples = (size_t)1 << (g_bit_storage(sizeof(copies) / size) - 1);
		block = memcpy(copies, sample, size);
		repeat_bytes(copies, size, MIN(length, block_samples) * size);
	}
	crc = crc32_gzip_refl(crc, block, length % block_samples * size);

	uint64_t blocks = length / block_samples;
	z_off_t bytes = (z_off_t)(block_samples * size);
	uLong power = blocks ? crc32_gzip_refl(0, block, (uint64_t)bytes) : 0;

	for (; blocks; blocks >>= 1, bytes *= 2) {
		if (blocks & 1)
			crc = (uint32_t)crc32_combine(crc, power, bytes);
		if (blocks > 1)
			power = crc32_combine(power, power, bytes);
	}
	return crc;
}

uint32_t run_crc(PackedRuns runs, uint32_t crc)
{
	uint64_t length;

	for (const uint8_t *sample; (sample = packed_runs_take(&runs, &length));)
		crc = crc_of_run(crc, sample, runs.state_bytes, length);
	return crc;
}
