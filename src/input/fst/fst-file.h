/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An FST as a whole: its header, and where its blocks lie. A wrapped file is unpacked first. */
#pragma once

#include "input/fst/fst-cursor.h"
#include "input/source/seekable-file.h"

typedef enum {
	FST_BLOCK_HEADER = 0,
	FST_BLOCK_VALUES = 1,
	FST_BLOCK_PAUSES = 2,
	FST_BLOCK_GEOMETRY = 3,
	FST_BLOCK_NAMES_GZIP = 4,
	FST_BLOCK_VALUES_WITH_ALIASES = 5,
	FST_BLOCK_NAMES_LZ4 = 6,
	FST_BLOCK_NAMES_LZ4_TWICE = 7,
	FST_BLOCK_VALUES_WITH_SIGNED_INDEX = 8,
	FST_BLOCK_WRAPPER = 254,
	FST_BLOCK_UNFINISHED = 255,
} FstBlockType;

/* `start` and `size` are those of its body. A block that the file lacks starts at 0. */
typedef struct {
	FstBlockType type;
	uint64_t start, size;
} FstBlock;

typedef struct {
	const SeekableFile *source; /* the user's file, or `unwrapped` */
	SeekableFile unwrapped;
	int tick_exponent; /* a tick lasts ten to this power seconds */
	bool reals_are_big_endian;
	uint64_t stated_value_blocks; /* 0 until its writer closes it */
	GArray *value_blocks;         /* FstBlock */
	guint blocks_before_other;    /* of those, before the first block that is not read */
	FstBlock names, pauses;
	GError *damage; /* why the search for blocks ended before the file did */
} FstFile;

bool fst_is_start_of_file(const char *start, size_t size);

/* It must be cleared even if this fails. */
bool fst_file_open(FstFile *fst, const SeekableFile *file, GError **error);
void fst_file_clear(FstFile *fst);

/* Reads into `bytes`, for as long as which the cursor holds. */
bool fst_file_read(const FstFile *fst, uint64_t offset, uint64_t size, GByteArray *bytes,
                   FstCursor *cursor, GError **error);

/* Puts the block's place in front of an error. Returns false. */
bool fst_blame_block(const FstFile *fst, const FstBlock *block, GError **error);
