/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What an input format offers. Its reader gets the file from the source, and hands channels and
 * samples on to the stages that all formats share (stages/pipeline.h).
 */
#pragma once

#include "base/options.h"
#include "input/source/seekable-file.h"
#include "input/stages/pipeline.h"

typedef enum {
	READS_TEXT, /* in pieces, unpacked from gzip, with UTF-16 made UTF-8 */
	READS_FILE, /* at any offset; a pipe is spooled first */
} ReaderNeed;

/* For READS_TEXT. */
typedef struct {
	/* Takes the next piece, which may be cut at any byte. */
	bool (*read)(void *reader, const char *bytes, size_t size, GError **error);
	/*
	 * More may follow, but not soon: declares the channels from what has come, if that is
	 * enough to go on. May be NULL.
	 */
	bool (*declare_early)(void *reader, GError **error);
	/* The file has ended. Not called if the import ends sooner, as at stop= or on Ctrl-C. */
	bool (*end)(void *reader, GError **error);
	/* Hands on what it holds. Comes last if channels were declared, after an error too. */
	bool (*drain)(void *reader, GError **error);
	/* Whether declaring early would be a guess, and bring no sample sooner. May be NULL. */
	bool (*gains_by_waiting)(void *reader);
	/* The line that it has reached, for the source's errors. May be NULL. */
	uint64_t (*line)(const void *reader);
} StreamReader;

/* For READS_FILE. */
typedef struct {
	/* Declares the channels. The file outlives the reader. */
	bool (*read_head)(void *reader, const SeekableFile *file, GError **error);
	/*
	 * Hands on the samples, for as long as pipeline_wants_more(). At damage, it hands on all
	 * that came before, and then fails.
	 */
	bool (*read_body)(void *reader, GError **error);
} FileReader;

typedef struct {
	const char *id, *name, *description;
	const char *const *extensions; /* ends with NULL */
	const OptionSpec *options;     /* besides the shared ones; may be NULL */
	ReaderNeed need;

	/* Whether a file that starts like this is of this format. READS_TEXT gets text. */
	bool (*recognises)(const char *start, size_t size);
	bool has_no_signature; /* so that is only a guess, which gives way to every other claim */

	/* The options and the pipeline outlive the reader. */
	void *(*open)(const Options *options, Pipeline *pipeline, GError **error);
	void (*close)(void *reader);

	StreamReader stream;
	FileReader file;
} InputFormat;
