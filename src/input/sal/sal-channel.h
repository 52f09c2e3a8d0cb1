/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One digital member of a .sal file: a header, and chunks of runs whose levels alternate. */
#pragma once

#include "input/zip/member-reader.h"

#define SAL_WAY_OUT "In Logic 2, export it as CSV (File > Export Raw Data), and open that"

/* Samples are counted from the start of the capture. The fields are for reading only. */
typedef struct {
	double rate;
	long double start_ms; /* of sample 0, since 1970 in UTC */
	uint64_t first, last; /* the samples that trimming has kept; `last` may be UINT64_MAX */

	bool level;       /* of the present run */
	uint64_t run_end; /* the first sample after it */
	GError *damage; /* why there is no further run, unless the member has ended in good order */
	bool is_of_unknown_version;

	MemberReader *reader;
	const Member *member;
	uint32_t version;
	uint64_t offset, chunks_left, chunk_end, most_chunk_bytes;
	GByteArray *runs; /* of the present chunk */
	const uint8_t *next, *end;
} SalChannel;

/*
 * Reads the header and the first run; if that fails, `run_end` is 0 and `damage` is set. Each holds
 * a chunk, so the limit on a chunk's size goes by how many channels are read together.
 */
SalChannel *sal_channel_new(Archive *archive, const Member *member, size_t channel_count);
void sal_channel_free(void *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SalChannel, sal_channel_free)

/* Goes to the run that holds the sample. Returns false if the runs end before it. */
bool sal_channel_seek(SalChannel *channel, uint64_t sample);

/* Goes to the first run of the next chunk, whose level may be the same. */
bool sal_channel_next_chunk(SalChannel *channel);

/*
 * A run is stored as its length less 1, highest bits first. The first byte has 6 of them, and each
 * further one 7; the bit above them says that more follow.
 */
static inline uint64_t sal_take_run(const uint8_t **next)
{
	const uint8_t *at = *next;
	uint64_t value = *at & 0x3f;

	for (bool has_more = *at++ & 0x40; has_more; has_more = *at++ & 0x80)
		value = value << 7 | (*at & 0x7f);
	*next = at;
	return value + 1;
}

/* Returns false, and leaves the present run, if there is none after it. */
static inline bool sal_channel_next_run(SalChannel *channel)
{
	if (channel->next == channel->end)
		return sal_channel_next_chunk(channel);
	channel->run_end += sal_take_run(&channel->next);
	channel->level = !channel->level;
	return true;
}
