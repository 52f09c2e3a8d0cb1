/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/zip/quiet-member.h"

#include <isa-l/crc.h>
#include <zlib.h>

#include "base/words.h"
#include "input/zip/deflate-tokens.h"

enum {
	/* With more packed bytes than this for its size, ISA-L is the faster. */
	LEAST_RATIO = 400,
	MOST_PACKED_BYTES = 32 << 20,
	MOST_UNIT = 256,
	/* A shorter repeat is sooner written out and checksummed than calculated. */
	LEAST_COUNTED_BYTES = DEFLATE_WINDOW_BYTES + 4 * MOST_UNIT,
	ROOM_BYTES = 2 * LEAST_COUNTED_BYTES,
	BUFFER_BYTES = 6 * DEFLATE_WINDOW_BYTES,
};

typedef struct {
	FoldedBytes *content;
	size_t unit;
	uint32_t crc;
	uint64_t owed;   /* bytes that repeat the last sample, and have not been written yet */
	uint64_t steady; /* how many of the latest written bytes equal those a sample before them */
	size_t passed, size; /* of the buffer: up to where it is in `content`, and is written */
	uint8_t buffer[BUFFER_BYTES];
} Output;

static void pass_on(Output *output)
{
	size_t size = output->size - output->passed;
	const uint8_t *bytes = output->buffer + output->passed;

	if (!size)
		return;
	output->crc = crc32_gzip_refl(output->crc, bytes, size);
	memcpy(folded_bytes_room(output->content, size), bytes, size);
	folded_bytes_add(output->content, size);
	output->passed = output->size;
}

/* Makes room for one token, and for all that is written of a repeat before it. */
static void make_room(Output *output)
{
	if (output->size + ROOM_BYTES <= BUFFER_BYTES)
		return;
	pass_on(output);
	memcpy(output->buffer, output->buffer + output->size - DEFLATE_WINDOW_BYTES,
	       DEFLATE_WINDOW_BYTES);
	output->passed = output->size = DEFLATE_WINDOW_BYTES;
}

/* The match may overlap its own source, so it is copied in parts that double. */
static void write_match(Output *output, size_t distance, size_t length)
{
	const uint8_t *from = output->buffer + output->size - distance;

	for (size_t part; length; length -= part, distance += part) {
		part = MIN(length, distance);
		memcpy(output->buffer + output->size, from, part);
		output->size += part;
	}
}

/* The checksum `crc` after `count` more of one sample, by doubling. */
static uint32_t crc_after_repeat(uint32_t crc, const uint8_t *sample, size_t unit, uint64_t count)
{
	uLong doubled = crc32_gzip_refl(0, sample, unit);

	for (z_off_t size = (z_off_t)unit; count; count /= 2, size *= 2) {
		if (count % 2)
			crc = (uint32_t)crc32_combine(crc, doubled, size);
		doubled = crc32_combine(doubled, doubled, size);
	}
	return crc;
}

static void write_owed(Output *output)
{
	size_t unit = output->unit;
	uint64_t owed = output->owed;

	output->steady += owed;
	output->owed = 0;
	if (owed < LEAST_COUNTED_BYTES) {
		write_match(output, unit, owed);
		return;
	}

	uint64_t count = owed / unit - 2;

	write_match(output, unit, owed - count * unit);
	pass_on(output);
	folded_bytes_repeat(output->content, count);
	output->crc =
		crc_after_repeat(output->crc, output->buffer + output->size - unit, unit, count);
	/* Later matches may reach back this far. */
	write_match(output, unit, DEFLATE_WINDOW_BYTES / unit * unit);
	output->passed = output->size;
}

static void note_steadiness(Output *output, size_t written)
{
	const uint8_t *end = output->buffer + output->size;
	size_t unit = output->unit, most = MIN(written, output->size - MIN(output->size, unit)),
	       same = 0;

	while (same + sizeof(uint64_t) <= most &&
	       load_word(end - same - sizeof(uint64_t)) ==
	               load_word(end - same - sizeof(uint64_t) - unit))
		same += sizeof(uint64_t);
	while (same < most && *(end - same - 1) == *(end - same - 1 - unit))
		same++;
	output->steady = same == written ? output->steady + same : same;
}

static bool take_token(Output *output, DeflateTokens *tokens, DeflateToken token)
{
	size_t unit = output->unit;

	/* Such a match copies from within the repeat, so it can only lengthen that. */
	if (token.distance && token.distance <= output->steady + output->owed + unit &&
	    token.distance % unit == 0 && output->size >= unit) {
		output->owed += token.value * (1 + deflate_skip_copies(tokens));
		return true;
	}
	make_room(output);
	if (output->owed)
		write_owed(output);
	if (token.distance > output->size)
		return false;
	if (token.distance)
		write_match(output, token.distance, token.value);
	else
		output->buffer[output->size++] = (uint8_t)token.value;
	note_steadiness(output, token.distance ? token.value : 1);
	return true;
}

static bool unpack(DeflateTokens *tokens, const Member *member, size_t most_bytes,
                   FoldedBytes *content)
{
	g_autofree Output *output = g_new(Output, 1);

	memset(output, 0, offsetof(Output, buffer));
	output->content = content;
	output->unit = content->unit;
	for (DeflateToken token; deflate_next_token(tokens, &token);)
		if (!take_token(output, tokens, token) || content->size > most_bytes)
			return false;
	make_room(output);
	if (output->owed)
		write_owed(output);
	pass_on(output);
	return content->unfolded_size == member->size && output->crc == member->crc;
}

bool quiet_member_unpack(Archive *archive, const Member *member, size_t most_bytes,
                         FoldedBytes *content)
{
	if (member->method != METHOD_DEFLATED || member->is_cut || content->unit > MOST_UNIT ||
	    member->packed_size > MIN(MOST_PACKED_BYTES, member->size / LEAST_RATIO))
		return false;

	g_autofree uint8_t *packed = archive_read_packed(archive, member, DEFLATE_SLACK_BYTES);
	DeflateTokens tokens = { .bytes = packed, .bit_count = 8 * member->packed_size };
	bool is_unpacked = packed && unpack(&tokens, member, most_bytes, content);

	if (!is_unpacked)
		folded_bytes_empty(content);
	return is_unpacked;
}
