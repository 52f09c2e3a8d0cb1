/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/fst/fst-input.h"

#include "base/error.h"
#include "input/fst/fst-merge.h"

enum { FINEST_TICK_EXPONENT = -18, COARSEST_TICK_EXPONENT = 9 };

typedef struct {
	Dump dump;
	FstFile fst;
	GArray *handles; /* FstHandle */
} FstReader;

static void close_reader(void *data)
{
	FstReader *reader = data;

	dump_clear(&reader->dump);
	fst_file_clear(&reader->fst);
	g_array_unref(reader->handles);
	g_free(reader);
}

static void *open_reader(const Options *options, Pipeline *pipeline, GError **error)
{
	FstReader *reader = g_new0(FstReader, 1);

	reader->handles = g_array_new(FALSE, FALSE, sizeof(FstHandle));
	if (dump_init(&reader->dump, options, pipeline, error))
		return reader;
	close_reader(reader);
	return NULL;
}

static bool read_head(void *data, const SeekableFile *file, GError **error)
{
	FstReader *reader = data;

	if (!fst_file_open(&reader->fst, file, error) ||
	    !fst_read_names(&reader->fst, file->path, &reader->dump.hierarchy, reader->handles,
	                    error))
		return false;

	int exponent =
		CLAMP(reader->fst.tick_exponent, FINEST_TICK_EXPONENT, COARSEST_TICK_EXPONENT);

	if (exponent != reader->fst.tick_exponent && !reader->dump.options.ticks_per_second)
		return fail(
			error, ERROR_DATA,
			"the timescale of 1e%d s cannot be used; give the ticks per second with "
			"samplerate_overwrite=",
			reader->fst.tick_exponent);
	return dump_begin(&reader->dump,
	                  (Ratio){ power_of_ten((unsigned)MAX(0, -exponent)),
	                           power_of_ten((unsigned)MAX(0, exponent)) },
	                  error);
}

static bool check_is_whole(FstFile *fst, GError **error)
{
	if (fst->damage) {
		g_propagate_error(error, g_steal_pointer(&fst->damage));
		return false;
	}
	return true;
}

static bool read_body(void *data, GError **error)
{
	FstReader *reader = data;
	bool is_fine = fst_merge_blocks(&reader->fst, reader->handles, &reader->dump, error) &&
	               check_is_whole(&reader->fst, error);

	return dump_finish(&reader->dump, is_fine ? error : NULL) && is_fine;
}

const InputFormat fst_input = {
	.id = "fst",
	.name = "FST",
	.description = "Fast Signal Trace data",
	.extensions = (const char *const[]){ "fst", NULL },
	.options = dump_option_specs,
	.need = READS_FILE,
	.recognises = fst_is_start_of_file,
	.open = open_reader,
	.close = close_reader,
	.file = { read_head, read_body },
};
