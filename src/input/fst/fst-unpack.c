/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/fst/fst-unpack.h"

#include <lz4.h>
#include <zlib.h>

#include "base/error.h"
#include "base/late-library.h"
#include "base/si.h"

/* None of the methods packs tighter than deflate's 1032 to 1. */
enum { MOST_EXPANSION = 1032, ZLIB_OR_GZIP = 32 + MAX_WBITS };

enum { FASTLZ_FIRST_MATCH = 32, FASTLZ_LONG_MATCH = 7, FASTLZ_FAR = 8191 };

static bool inflate_exactly(FstCursor packed, uint8_t *plain, size_t size)
{
	z_stream stream = { .next_in = (Bytef *)packed.at,
		            .avail_in = (uInt)fst_left(&packed),
		            .next_out = plain,
		            .avail_out = (uInt)size };
	bool is_whole = inflateInit2(&stream, ZLIB_OR_GZIP) == Z_OK &&
	                inflate(&stream, Z_FINISH) == Z_STREAM_END && !stream.avail_out;

	inflateEnd(&stream);
	return is_whole;
}

typedef struct {
	size_t length, distance;
} Match;

static Match take_fastlz_match(FstCursor *packed, uint8_t command, bool is_level_2)
{
	Match match = { (size_t)(command >> 5) + 2, (size_t)(command & 31) << 8 };

	for (bool goes_on = command >> 5 == FASTLZ_LONG_MATCH; goes_on;) {
		uint8_t more = fst_take_byte(packed);

		match.length += more;
		goes_on = is_level_2 && more == UINT8_MAX;
	}
	match.distance += fst_take_byte(packed);
	if (is_level_2 && match.distance == FASTLZ_FAR) {
		match.distance += (size_t)fst_take_byte(packed) << 8;
		match.distance += fst_take_byte(packed);
	}
	match.distance++;
	return match;
}

/* Debian has no FastLZ library. */
static bool unpack_fastlz(FstCursor packed, uint8_t *plain, size_t size)
{
	uint8_t first = fst_take_byte(&packed);
	size_t done = 0;

	for (uint8_t command = first & 31; first >> 5 < 2; command = fst_take_byte(&packed)) {
		if (command < FASTLZ_FIRST_MATCH) {
			const uint8_t *bytes = fst_take_bytes(&packed, command + 1U);

			if (!bytes || command >= size - done)
				return false;
			memcpy(plain + done, bytes, command + 1U);
			done += command + 1U;
		} else {
			Match match = take_fastlz_match(&packed, command, first >> 5);

			if (match.distance > done || match.length > size - done)
				return false;
			for (; match.length; match.length--, done++)
				plain[done] = plain[done - match.distance];
		}
		if (!fst_left(&packed))
			return done == size && !packed.has_overrun;
	}
	return false;
}

static bool unpack_lz4(FstCursor packed, uint8_t *plain, size_t size, GError **error)
{
	static __typeof__(LZ4_decompress_safe) *_Atomic decompress;

	if (!decompress)
		decompress = LATE("liblz4.so.1", LZ4_decompress_safe, error);
	return decompress && decompress((const char *)packed.at, (char *)plain,
	                                (int)fst_left(&packed), (int)size) == (int)size;
}

static bool unpack_into(FstPacking packing, FstCursor packed, uint8_t *plain, size_t size,
                        GError **error)
{
	switch (packing) {
	case FST_DEFLATED:
		return inflate_exactly(packed, plain, size);
	case FST_LZ4:
		return unpack_lz4(packed, plain, size, error);
	case FST_FASTLZ:
		return unpack_fastlz(packed, plain, size);
	default:
		memcpy(plain, packed.at, MIN(size, fst_left(&packed)));
		return size == fst_left(&packed);
	}
}

static bool check_size(uint64_t packed_size, uint64_t plain_size, const char *what, GError **error)
{
	if (plain_size / MOST_EXPANSION > packed_size)
		return fail(error, ERROR_DATA,
		            "%s is damaged: it states a size that it cannot have", what);
	return MAX(packed_size, plain_size) <= FST_MAX_PART_BYTES ||
	       fail(error, ERROR_DATA, "%s is larger than the limit of %s", what,
	            si_bytes((double)FST_MAX_PART_BYTES).text);
}

uint8_t *fst_unpack(FstPacking packing, FstCursor packed, uint64_t plain_size, const char *what,
                    GError **error)
{
	g_autoptr(GError) cause = NULL;

	if (!check_size(fst_left(&packed), plain_size, what, error))
		return NULL;

	g_autofree uint8_t *plain = g_try_malloc(plain_size + FST_SPARE_BYTES);

	if (plain && unpack_into(packing, packed, plain, plain_size, &cause)) {
		memset(plain + plain_size, 0, FST_SPARE_BYTES);
		return g_steal_pointer(&plain);
	}
	if (cause)
		g_propagate_error(error, g_steal_pointer(&cause));
	else if (!plain)
		fail(error, ERROR_IO, "there is no memory for the %s of %s",
		     si_bytes((double)plain_size).text, what);
	else
		fail(error, ERROR_DATA, "%s is damaged: it cannot be unpacked", what);
	return NULL;
}
