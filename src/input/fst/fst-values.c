/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/fst/fst-values.h"

#include <stdatomic.h>

#include "base/error.h"
#include "base/si.h"

enum {
	WORD_BYTES = 8,
	MOST_NUMBER_BYTES = 10,
	MOST_HEAD_BYTES = 3 * WORD_BYTES + 3 * MOST_NUMBER_BYTES,
	TIMES_TAIL_BYTES = 3 * WORD_BYTES,
	BYTES_WORTH_A_THREAD = 32 << 10,
};

/* Writers start a new block at 128 MiB of changes, or at about 2 GiB for the largest designs. */
#define MAX_UNPACKED_BYTES (UINT64_C(4) << 30)

/* What is left of the block, whose parts are found from both of its ends. */
typedef struct {
	uint64_t start, end;
} Rest;

static bool fail_part(const char *part, GError **error)
{
	return fail(error, ERROR_DATA, "its %s is damaged", part);
}

static bool read_front(FstValues *values, const Rest *rest, uint64_t most, FstCursor *cursor,
                       GError **error)
{
	return fst_file_read(values->fst, rest->start, MIN(most, rest->end - rest->start),
	                     values->scratch, cursor, error);
}

static uint64_t bytes_taken(const FstValues *values, const FstCursor *cursor)
{
	return (uint64_t)(cursor->at - values->scratch->data);
}

static bool take_back(FstValues *values, Rest *rest, uint64_t size, const char *part,
                      FstCursor *cursor, GError **error)
{
	if (size > rest->end - rest->start)
		return fail_part(part, error);
	rest->end -= size;
	return fst_file_read(values->fst, rest->end, size, values->scratch, cursor, error);
}

/* Leaves `rest` at the byte that names the packing, from which the index counts. */
static bool read_head(FstValues *values, Rest *rest, uint32_t most_handles, GError **error)
{
	FstCursor head = { 0 };

	if (!read_front(values, rest, MOST_HEAD_BYTES, &head, error))
		return false;
	values->first_time = fst_take_word(&head);
	fst_take_bytes(&head, 2 * (uint64_t)WORD_BYTES); /* the last time, and a size */
	values->frame_size = fst_take_number(&head);
	values->frame_packed_size = fst_take_number(&head);
	values->frame_handles = fst_take_number(&head);
	values->frame_start = rest->start + bytes_taken(values, &head);
	if (head.has_overrun || values->frame_packed_size > rest->end - values->frame_start ||
	    values->frame_handles > most_handles)
		return fail_part("frame", error);
	rest->start = values->frame_start + values->frame_packed_size;
	if (!read_front(values, rest, MOST_NUMBER_BYTES + 1, &head, error))
		return false;

	uint64_t handles = fst_take_number(&head);

	rest->start += bytes_taken(values, &head);

	uint8_t packing = fst_take_byte(&head);

	if (head.has_overrun || handles > most_handles)
		return fail_part("count of signals", error);
	values->handles = (uint32_t)handles;
	values->packing = packing == '4' ? FST_LZ4 : packing == 'F' ? FST_FASTLZ : FST_DEFLATED;
	return true;
}

static bool read_times(FstValues *values, Rest *rest, GError **error)
{
	static const char part[] = "table of times";
	FstCursor bytes = { 0 };

	if (!take_back(values, rest, TIMES_TAIL_BYTES, part, &bytes, error))
		return false;

	uint64_t size = fst_take_word(&bytes), packed_size = fst_take_word(&bytes);

	values->time_count = fst_take_word(&bytes);
	values->time_steps_size = size;
	if (values->time_count > size)
		return fail_part(part, error);
	if (take_back(values, rest, packed_size, part, &bytes, error))
		values->time_steps = fst_unpack(fst_packing_by_size(packed_size, size), bytes, size,
		                                "its table of times", error);
	return values->time_steps;
}

/* One entry of the index. Exactly one of these is not 0, unless it is damaged. */
typedef struct {
	uint64_t step;  /* from the chain before to the next handle's own */
	uint64_t alias; /* the next handle has the chain of this one */
	uint64_t idle;  /* so many handles have no chain */
} IndexEntry;

static IndexEntry take_entry(FstCursor *index, FstBlockType type, uint64_t *latest_alias)
{
	if (type == FST_BLOCK_VALUES_WITH_SIGNED_INDEX && *index->at & 1) {
		int64_t step = fst_take_signed(index) >> 1;

		if (step < 0)
			*latest_alias = (uint64_t)-step;
		return step > 0 ? (IndexEntry){ .step = (uint64_t)step }
		                : (IndexEntry){ .alias = *latest_alias };
	}

	uint64_t number = fst_take_number(index);

	if (!number && type != FST_BLOCK_VALUES_WITH_SIGNED_INDEX)
		return (IndexEntry){ .alias = fst_take_number(index) };
	return number & 1 ? (IndexEntry){ .step = number >> 1 }
	                  : (IndexEntry){ .idle = number >> 1 };
}

static bool place_chains(FstValues *values, FstCursor index, FstBlockType type, Rest rest)
{
	FstChain *chains = values->chains, *latest = chains;
	uint64_t done = 0, latest_alias = 0;

	while (fst_left(&index)) {
		IndexEntry entry = take_entry(&index, type, &latest_alias);

		if (MAX(1, entry.idle) > values->handles - done || entry.alias > done ||
		    entry.step >= rest.end - rest.start || !(entry.step | entry.alias | entry.idle))
			return false;
		done += MAX(1, entry.idle);
		if (entry.alias)
			chains[done].owner = chains[entry.alias].owner;
		if (!entry.step)
			continue;
		rest.start += entry.step;
		latest->size = entry.step;
		latest = &chains[done];
		*latest = (FstChain){ .start = rest.start,
			              .size = rest.end - rest.start,
			              .owner = (uint32_t)done };
	}
	return !index.has_overrun && done == values->handles;
}

static bool read_index(FstValues *values, Rest *rest, FstBlockType type, GError **error)
{
	FstCursor bytes = { 0 };

	values->chains = g_new0(FstChain, values->handles + 1);
	return take_back(values, rest, WORD_BYTES, "index", &bytes, error) &&
	       take_back(values, rest, fst_take_word(&bytes), "index", &bytes, error) &&
	       (place_chains(values, bytes, type, *rest) || fail_part("index", error));
}

bool fst_values_first_time(const FstFile *fst, const FstBlock *block, uint64_t *time,
                           GError **error)
{
	uint8_t word[WORD_BYTES] = { 0 };
	bool is_read = seekable_file_read(fst->source, block->start, word, sizeof(word), error);

	*time = fst_word_at(word);
	return is_read;
}

bool fst_values_open(FstValues *values, const FstFile *fst, const FstBlock *block,
                     uint32_t most_handles, GError **error)
{
	Rest rest = { block->start, block->start + block->size };

	*values = (FstValues){ .fst = fst, .scratch = g_byte_array_new() };
	return read_head(values, &rest, most_handles, error) && read_times(values, &rest, error) &&
	       read_index(values, &rest, block->type, error);
}

void fst_values_clear(FstValues *values)
{
	for (uint32_t handle = 1; values->chains && handle <= values->handles; handle++)
		g_free(values->chains[handle].plain);
	g_free(values->chains);
	g_free(values->time_steps);
	g_clear_pointer(&values->scratch, g_byte_array_unref);
}

uint8_t *fst_values_unpack_frame(FstValues *values, GError **error)
{
	FstCursor packed = { 0 };

	if (!fst_file_read(values->fst, values->frame_start, values->frame_packed_size,
	                   values->scratch, &packed, error))
		return NULL;
	return fst_unpack(fst_packing_by_size(values->frame_packed_size, values->frame_size),
	                  packed, values->frame_size, "its frame", error);
}

static bool unpack_chain(FstValues *values, FstChain *chain, GByteArray *scratch, GError **error)
{
	FstCursor packed = { 0 };

	if (!fst_file_read(values->fst, chain->start, chain->size, scratch, &packed, error))
		return false;

	uint64_t stated_size = fst_take_number(&packed);

	chain->plain_size = stated_size ? stated_size : fst_left(&packed);
	if (values->unpacked_bytes > MAX_UNPACKED_BYTES)
		return fail(error, ERROR_DATA,
		            "its changes go past the limit of %s; choose fewer with signals=",
		            si_bytes((double)MAX_UNPACKED_BYTES).text);
	chain->plain = fst_unpack(stated_size ? values->packing : FST_STORED, packed,
	                          chain->plain_size, "a signal's list of changes", error);
	values->unpacked_bytes += chain->plain ? chain->plain_size : 0;
	return chain->plain;
}

static uint32_t owner_of(const FstValues *values, uint32_t handle)
{
	return handle <= values->handles ? values->chains[handle].owner : 0;
}

typedef struct {
	FstValues *values;
	_Atomic uint32_t next_handle;
} Unpacking;

static void *unpack_wanted(void *data)
{
	Unpacking *unpacking = data;
	FstValues *values = unpacking->values;
	g_autoptr(GByteArray) scratch = g_byte_array_new();

	for (uint32_t handle;
	     (handle = atomic_fetch_add(&unpacking->next_handle, 1)) <= values->handles;)
		if (values->chains[handle].is_wanted)
			unpack_chain(values, &values->chains[handle], scratch, NULL);
	return NULL;
}

void fst_values_unpack_ahead(FstValues *values, const uint32_t *handles, size_t count)
{
	Unpacking unpacking = { values, 1 };
	uint64_t packed_bytes = 0;

	for (size_t i = 0; i < count; i++) {
		uint32_t owner = owner_of(values, handles[i]);

		values->chains[owner].is_wanted = true;
		packed_bytes += owner ? values->chains[owner].size : 0;
	}
	if (packed_bytes < BYTES_WORTH_A_THREAD)
		return;

	GThread *helper = g_thread_new("fst", unpack_wanted, &unpacking);

	unpack_wanted(&unpacking);
	g_thread_join(helper);
}

bool fst_values_unpack_chain(FstValues *values, uint32_t handle, FstCursor *changes, GError **error)
{
	uint32_t owner = owner_of(values, handle);
	FstChain *chain = &values->chains[owner];

	if (owner && !chain->plain && !unpack_chain(values, chain, values->scratch, error))
		return false;
	*changes = owner ? fst_cursor(chain->plain, chain->plain_size) : fst_cursor("", 0);
	return true;
}
