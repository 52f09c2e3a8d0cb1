/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/sal/sal-channel.h"

#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "base/si.h"
#include "input/numbers/units.h"
#include "input/zip/damage.h"

#define MAGIC "<SALEAE>"

enum { NEWEST_VERSION = 3, TYPE_DIGITAL = 100 };
enum {
	ALL_CHUNKS_BYTES = 512 << 20,
	MOST_CHUNK_BYTES = 64 << 20,
	STEP_BYTES = 256 << 10,
	MOST_RUN_BYTES = 9
};

typedef struct __attribute__((packed)) {
	char magic[8];
	uint32_t version, type;
} Signature;

typedef struct __attribute__((packed)) {
	uint8_t one;
	double rate;
	uint64_t start_ms;
	double start_fraction;
} Clock;

/* In version 1 the runs are followed by an index, whose first entry has the first level. */
typedef struct __attribute__((packed)) {
	uint64_t sample, offset;
	uint32_t level;
} IndexEntry;

typedef struct {
	uint64_t begin, end, size;
	uint32_t level;
} Chunk;

static bool fail_here(SalChannel *channel, const char *cause)
{
	fail(first_damage(&channel->damage), ERROR_DATA,
	     "%s is damaged near its byte %" PRIu64 ": %s", excerpt_of(channel->member->name).text,
	     channel->offset, cause);
	return false;
}

static size_t take_some(SalChannel *channel, void *bytes, size_t size)
{
	size_t got = member_read(channel->reader, bytes, size, first_damage(&channel->damage));

	channel->offset += got;
	if (got < size)
		fail_here(channel, "it ends too soon");
	return got;
}

static bool take(SalChannel *channel, void *bytes, size_t size)
{
	return take_some(channel, bytes, size) == size;
}

static bool take_optional(SalChannel *channel, uint64_t *value)
{
	uint8_t is_there;

	return take(channel, &is_there, 1) &&
	       (is_there <= 1 || fail_here(channel, "its header is not of the known layout")) &&
	       (!is_there || take(channel, value, sizeof(*value)));
}

static bool read_header(SalChannel *channel)
{
	Signature signature;
	Clock clock;

	if (!take(channel, &signature, sizeof(signature)))
		return false;
	if (memcmp(signature.magic, MAGIC, sizeof(signature.magic)) != 0)
		return fail_here(channel, "it does not start with " MAGIC);
	channel->version = signature.version;
	channel->is_of_unknown_version = !channel->version || channel->version > NEWEST_VERSION;
	if (channel->is_of_unknown_version)
		return fail(first_damage(&channel->damage), ERROR_DATA,
		            "%s has version %u, and only 1 to 3 are known. " SAL_WAY_OUT,
		            excerpt_of(channel->member->name).text, channel->version);
	if (signature.type != TYPE_DIGITAL)
		return fail_here(channel, "it holds no digital channel");
	if (!take(channel, &clock, sizeof(clock)))
		return false;
	channel->rate = clock.rate;
	channel->start_ms = (long double)clock.start_ms + clock.start_fraction;
	return ((channel->rate >= 1 && channel->rate <= MAX_RATE) ||
	        fail_here(channel, "its sample rate is not valid")) &&
	       take_optional(channel, &channel->first) && take_optional(channel, &channel->last) &&
	       take(channel, &channel->chunks_left, sizeof(channel->chunks_left));
}

static bool read_chunk_head(SalChannel *channel, Chunk *chunk)
{
	uint64_t unused[3]; /* the length, the rate and a 1 */
	uint16_t level = 0;

	if (!take(channel, &chunk->begin, sizeof(chunk->begin)) ||
	    !take(channel, &chunk->end, sizeof(chunk->end)) ||
	    !(channel->version == 1 ? take(channel, unused, sizeof(unused))
	                            : take(channel, &level, sizeof(level))) ||
	    !take(channel, &chunk->size, sizeof(chunk->size)))
		return false;
	chunk->level = level;
	if (chunk->end < chunk->begin || chunk->end > INT64_MAX)
		return fail_here(channel, "a chunk's span is not valid");
	if (channel->chunk_end && chunk->begin != channel->chunk_end)
		return fail_here(channel, "a chunk does not begin where the last one ended");
	return chunk->size <= channel->most_chunk_bytes ||
	       fail(first_damage(&channel->damage), ERROR_DATA,
	            "%s has a chunk that is larger than the limit of %s",
	            excerpt_of(channel->member->name).text,
	            si_bytes((double)channel->most_chunk_bytes).text);
}

/* The buffer grows with the bytes that are really there. */
static bool read_run_bytes(SalChannel *channel, uint64_t size)
{
	GByteArray *runs = g_byte_array_set_size(channel->runs, 0);

	while (runs->len < size) {
		guint done = runs->len, part = (guint)MIN(STEP_BYTES, size - done);
		size_t got = take_some(channel,
		                       g_byte_array_set_size(runs, done + part)->data + done, part);

		g_byte_array_set_size(runs, done + (guint)got);
		if (got < part)
			return false;
	}
	return true;
}

static bool read_index(SalChannel *channel, Chunk *chunk)
{
	uint64_t count;
	IndexEntry entry;

	if (!take(channel, &count, sizeof(count)))
		return false;
	if (!count && chunk->size)
		return fail_here(channel, "a chunk has no first level");
	for (uint64_t i = 0; i < count; i++) {
		if (!take(channel, &entry, sizeof(entry)))
			return false;
		chunk->level = i ? chunk->level : entry.level;
	}
	return true;
}

/* The end of the last run that is whole, well-formed and within `*samples`, which it counts down.
 */
static const uint8_t *end_of_sound_runs(const uint8_t *at, const uint8_t *end, uint64_t *samples)
{
	while (at < end && *at < 0x80) {
		const uint8_t *last = at, *next = at;

		for (bool has_more = *last & 0x40; has_more; has_more = *last & 0x80)
			if (++last == end || last - at == MOST_RUN_BYTES)
				return at;

		uint64_t length = sal_take_run(&next);

		if (length > *samples)
			break;
		*samples -= length;
		at = next;
	}
	return at;
}

/* Of a chunk in which the member ends, the runs so far are kept if their first level is known. */
static bool check_runs(SalChannel *channel, const Chunk *chunk)
{
	const uint8_t *start = channel->runs->data;

	if (!start || !channel->runs->len)
		return fail_here(channel, "a chunk has no runs");

	const uint8_t *end = start + channel->runs->len;
	uint64_t samples = chunk->end - chunk->begin;
	const uint8_t *sound_end = end_of_sound_runs(start, end, &samples);

	if (chunk->level > 1)
		return fail_here(channel, "a chunk's first level is neither 0 nor 1");
	if (channel->runs->len == chunk->size && (samples || sound_end != end))
		return fail_here(channel, "a chunk's runs do not add up to its length");
	channel->next = start;
	channel->end = sound_end;
	return sound_end != start;
}

/* The checksum comes with the member's last byte. */
static void check_end(SalChannel *channel)
{
	uint8_t byte;

	if (member_read(channel->reader, &byte, 1, first_damage(&channel->damage)))
		fail_here(channel, "more follows its last chunk");
}

/* Version 1 needs the whole chunk. The others can go on with the runs that are there. */
static bool read_chunk(SalChannel *channel, Chunk *chunk)
{
	if (!read_chunk_head(channel, chunk))
		return false;
	channel->next = channel->end = NULL;

	bool is_whole = read_run_bytes(channel, chunk->size);

	if (channel->version == 1 && !(is_whole && read_index(channel, chunk)))
		return false;
	if (!channel->chunk_end)
		channel->first = MAX(channel->first, chunk->begin);
	channel->chunk_end = chunk->end;
	channel->chunks_left--;
	return true;
}

/* Goes to the first run of the next chunk that reaches beyond the sample `after`. */
static bool enter_chunk(SalChannel *channel, uint64_t after)
{
	for (Chunk chunk;
	     !channel->damage && channel->chunks_left && read_chunk(channel, &chunk);) {
		if (chunk.end <= MAX(after, chunk.begin)) {
			channel->run_end = channel->damage ? channel->run_end : chunk.end;
		} else if (check_runs(channel, &chunk)) {
			channel->level = chunk.level;
			channel->run_end = chunk.begin + sal_take_run(&channel->next);
			return true;
		}
	}
	if (!channel->damage)
		check_end(channel);
	return false;
}

bool sal_channel_next_chunk(SalChannel *channel)
{
	return enter_chunk(channel, 0);
}

bool sal_channel_seek(SalChannel *channel, uint64_t sample)
{
	if (channel->chunk_end <= sample && !enter_chunk(channel, sample))
		return false;
	while (channel->run_end <= sample)
		if (!sal_channel_next_run(channel))
			return false;
	return true;
}

SalChannel *sal_channel_new(Archive *archive, const Member *member, size_t channel_count)
{
	SalChannel *channel = g_new0(SalChannel, 1);

	channel->last = UINT64_MAX;
	channel->member = member;
	channel->most_chunk_bytes = MIN(MOST_CHUNK_BYTES, ALL_CHUNKS_BYTES / channel_count);
	channel->reader = member_reader_new(archive, member);
	channel->runs = g_byte_array_new();
	if (!(member_is_held_back(member) && !member_check(archive, member, &channel->damage)) &&
	    read_header(channel) && !enter_chunk(channel, 0))
		fail(first_damage(&channel->damage), ERROR_DATA, "%s holds no samples",
		     excerpt_of(member->name).text);
	return channel;
}

void sal_channel_free(void *data)
{
	SalChannel *channel = data;

	if (!channel)
		return;
	member_reader_free(channel->reader);
	g_byte_array_unref(channel->runs);
	g_clear_error(&channel->damage);
	g_free(channel);
}
