/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/fst/fst-file.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/si.h"
#include "input/fst/fst-unpack.h"
#include "input/source/gunzip.h"

/* A block starts with its type and its length, and the length counts itself. */
enum { LENGTH_BYTES = 8, BLOCK_HEAD_BYTES = 1 + LENGTH_BYTES };

/* Offsets in the file. */
enum {
	CONSTANT_E_AT = 25,
	VALUE_BLOCKS_AT = 65,
	TICK_EXPONENT_AT = 73,
	HEADER_END = 330,
	WRAPPED_SIZE_AT = 9,
	WRAPPED_AT = 17,
};

enum { UNWRAP_STEP_BYTES = 1 << 20, MAX_BLOCKS = 1 << 24 };

#define BITS_OF_E UINT64_C(0x4005bf0a8b145769)

static bool is_header(const uint8_t *start, size_t size)
{
	return size >= BLOCK_HEAD_BYTES && *start == FST_BLOCK_HEADER &&
	       fst_word_at(start + 1) == HEADER_END - 1;
}

static bool is_wrapper(const uint8_t *start, size_t size)
{
	return size >= WRAPPED_AT + 2 && *start == FST_BLOCK_WRAPPER &&
	       !memcmp(start + WRAPPED_AT, "\x1f\x8b", 2);
}

bool fst_is_start_of_file(const char *start, size_t size)
{
	return is_header((const uint8_t *)start, size) || is_wrapper((const uint8_t *)start, size);
}

bool fst_file_read(const FstFile *fst, uint64_t offset, uint64_t size, GByteArray *bytes,
                   FstCursor *cursor, GError **error)
{
	if (size > FST_MAX_PART_BYTES)
		return fail(error, ERROR_DATA, "a part is larger than the limit of %s",
		            si_bytes((double)FST_MAX_PART_BYTES).text);
	g_byte_array_set_size(bytes, (guint)size + 1);
	*cursor = fst_cursor(bytes->data, size);
	return seekable_file_read(fst->source, offset, bytes->data, size, error);
}

bool fst_blame_block(const FstFile *fst, const FstBlock *block, GError **error)
{
	g_prefix_error(error, "block at byte %" PRIu64 "%s: ", block->start - BLOCK_HEAD_BYTES,
	               fst->source == &fst->unwrapped ? " of the unpacked file" : "");
	return false;
}

static bool append_unwrapped(void *copy, const char *bytes, size_t size, GError **error)
{
	return seekable_file_append(copy, bytes, size, error);
}

/* What comes before any damage is kept. */
static void unwrap(FstFile *fst, uint64_t stated_size)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	Gunzip *gunzip = gunzip_new((ByteSink){ append_unwrapped, &fst->unwrapped });
	FstCursor packed = { 0 };

	for (uint64_t at = WRAPPED_AT; at < fst->source->size && !fst->damage;
	     at += UNWRAP_STEP_BYTES) {
		if (fst_file_read(fst, at, MIN(UNWRAP_STEP_BYTES, fst->source->size - at), bytes,
		                  &packed, &fst->damage) &&
		    gunzip_take(gunzip, (const char *)packed.at, fst_left(&packed), &fst->damage) &&
		    fst->unwrapped.size > stated_size)
			fail(&fst->damage, ERROR_DATA, "the file unpacks to more than it states");
		if (fst->damage)
			g_prefix_error(&fst->damage, "after byte %" PRIu64 ": ", at);
	}
	if (!fst->damage && !gunzip_end(gunzip, &fst->damage))
		g_prefix_error(&fst->damage, "byte %" PRIu64 ": ", fst->source->size);
	gunzip_free(gunzip);
	fst->source = &fst->unwrapped;
}

static bool read_header(FstFile *fst, FstCursor start, GError **error)
{
	if (fst_left(&start) < HEADER_END && fst->damage) {
		g_propagate_error(error, g_steal_pointer(&fst->damage));
		return false;
	}
	if (fst_left(&start) >= BLOCK_HEAD_BYTES && !is_header(start.at, fst_left(&start)) &&
	    (*start.at != FST_BLOCK_WRAPPER || fst_left(&start) >= HEADER_END))
		return fail(error, ERROR_DATA, "this is not an FST file: it has no header");
	if (fst_left(&start) < HEADER_END)
		return fail(error, ERROR_DATA, "the file is cut short at byte %zu, in its header",
		            fst_left(&start));

	uint64_t constant = fst_word_at(start.at + CONSTANT_E_AT);

	fst->reals_are_big_endian = constant == BITS_OF_E;
	fst->stated_value_blocks = fst_word_at(start.at + VALUE_BLOCKS_AT);
	fst->tick_exponent = start.at[TICK_EXPONENT_AT] - (start.at[TICK_EXPONENT_AT] & 0x80) * 2;
	return constant == BITS_OF_E || GUINT64_SWAP_LE_BE(constant) == BITS_OF_E ||
	       fail(error, ERROR_DATA, "the header is damaged at byte %d", CONSTANT_E_AT);
}

static void note_block(FstFile *fst, const FstBlock *block)
{
	switch (block->type) {
	case FST_BLOCK_VALUES:
	case FST_BLOCK_VALUES_WITH_ALIASES:
	case FST_BLOCK_VALUES_WITH_SIGNED_INDEX:
		g_array_append_vals(fst->value_blocks, block, 1);
		break;
	case FST_BLOCK_NAMES_GZIP:
	case FST_BLOCK_NAMES_LZ4:
	case FST_BLOCK_NAMES_LZ4_TWICE:
		fst->names = *block;
		break;
	case FST_BLOCK_PAUSES:
		fst->pauses = *block;
		break;
	default:
		fst->blocks_before_other = MIN(fst->blocks_before_other, fst->value_blocks->len);
	}
}

/* The search ends at damage, and at a block that was being written when its writer was killed. */
static bool find_blocks(FstFile *fst, GError **error)
{
	uint64_t size = fst->source->size;
	uint8_t head[BLOCK_HEAD_BYTES];

	for (uint64_t at = HEADER_END, count = 0; at < size; count++) {
		if (!seekable_file_read(fst->source, at, head, sizeof(head), error))
			return false;

		uint64_t length = fst_word_at(head + 1);
		FstBlock block = { *head, at + sizeof(head), length - LENGTH_BYTES };

		if (block.type == FST_BLOCK_UNFINISHED && (!length || length >= size - at))
			break;
		if (count == MAX_BLOCKS)
			return fail(error, ERROR_DATA, "there are more blocks than the limit of %d",
			            MAX_BLOCKS);
		if (length < LENGTH_BYTES || length >= size - at) {
			fail(error, ERROR_DATA, "%s",
			     length < LENGTH_BYTES ? "its length is damaged"
			                           : "the file is cut short inside it");
			return fst_blame_block(fst, &block, error);
		}
		note_block(fst, &block);
		at += 1 + length;
	}
	return true;
}

/* A block whose type is damaged passes for one of another kind, and leaves a hole in the time. */
static void check_for_hole(FstFile *fst)
{
	guint found = fst->value_blocks->len;

	if (!fst->names.start || !found || found >= fst->stated_value_blocks)
		return;
	fail(&fst->damage, ERROR_DATA,
	     "the file is damaged: its header states %" PRIu64
	     " blocks of values, and %u were found",
	     fst->stated_value_blocks, found);
	g_array_set_size(fst->value_blocks, MIN(found, fst->blocks_before_other));
}

bool fst_file_open(FstFile *fst, const SeekableFile *file, GError **error)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	FstCursor start = { 0 };

	*fst = (FstFile){ .source = file,
		          .unwrapped = NO_SEEKABLE_FILE,
		          .blocks_before_other = G_MAXUINT,
		          .value_blocks = g_array_new(FALSE, FALSE, sizeof(FstBlock)) };
	if (!file->size)
		return fail(error, ERROR_DATA, "the file is empty");
	if (!fst_file_read(fst, 0, MIN(HEADER_END, file->size), bytes, &start, error))
		return false;
	if (is_wrapper(start.at, fst_left(&start))) {
		unwrap(fst, fst_word_at(start.at + WRAPPED_SIZE_AT));
		if (!fst_file_read(fst, 0, MIN(HEADER_END, fst->source->size), bytes, &start,
		                   error))
			return false;
	}
	if (!read_header(fst, start, error))
		return false;
	if (find_blocks(fst, fst->damage ? NULL : &fst->damage) && !fst->damage)
		check_for_hole(fst);
	return true;
}

void fst_file_clear(FstFile *fst)
{
	if (!fst->value_blocks)
		return;
	g_array_unref(fst->value_blocks);
	seekable_file_clear(&fst->unwrapped);
	g_clear_error(&fst->damage);
}
