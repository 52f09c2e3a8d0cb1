/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/import.h"

#include <string.h>

#include "base/error.h"
#include "base/interrupt.h"
#include "input/foreign/foreign-file.h"
#include "input/source/shrinkage.h"
#include "input/source/text-decoder.h"
#include "input/stages/pipeline-control.h"

/* What follows the declaration in its slice must wait, and gzip can swell that a thousandfold. */
enum { HEAD_SLICE_BYTES = 4 << 10, BODY_SLICE_BYTES = 4 << 20 };

/* However an import ends, advance_to() takes it through each of these in turn. */
typedef enum {
	READING,
	READ,     /* the source has ended, failed or been left */
	DRAINED,  /* the reader has handed on all that it had */
	FINISHED, /* the end packet has been sent */
} ImportState;

struct Import {
	const InputFormat *format;
	Options *options;
	Pipeline *pipeline;
	void *reader;
	TextDecoder *decoder; /* for READS_TEXT */
	SeekableFile file;    /* for READS_FILE */
	GString *held_bytes;
	char start[HEAD_SLICE_BYTES]; /* to name a file that is not of this format */
	size_t start_size;
	ImportState state;
	bool is_repeatable;
	GError *error;
};

const OptionSpec *import_option_specs(const InputFormat *format)
{
	static GMutex lock;
	static GData *tables;
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
	GArray *specs = g_datalist_get_data(&tables, format->id);

	if (!specs) {
		specs = g_array_new(TRUE, TRUE, sizeof(OptionSpec));
		for (const OptionSpec *spec = format->options; spec && spec->id; spec++)
			g_array_append_vals(specs, spec, 1);
		for (const OptionSpec *spec = shared_option_specs; spec->id; spec++)
			g_array_append_vals(specs, spec, 1);
		g_datalist_set_data(&tables, format->id, specs);
	}
	return (const OptionSpec *)specs->data;
}

/* The reader's error goes straight to the import, which tells it from the source's own. */
static bool pass_to_reader(void *data, const char *bytes, size_t size, G_GNUC_UNUSED GError **error)
{
	Import *import = data;

	return !size || (pipeline_wants_more(import->pipeline) &&
	                 import->format->stream.read(import->reader, bytes, size, &import->error));
}

Import *import_new(const InputFormat *format, GHashTable *given_options, const ClientLimits *limits,
                   GError **error)
{
	g_autoptr(Import) import = g_new(Import, 1);

	*import =
		(Import){ .format = format,
		          .options = options_new(import_option_specs(format), given_options, error),
		          .file = NO_SEEKABLE_FILE,
		          .held_bytes = g_string_new(NULL) };
	if (format->need == READS_TEXT)
		import->decoder = text_decoder_new((ByteSink){ pass_to_reader, import });
	if (import->options)
		import->pipeline = pipeline_new(import->options, limits, error);
	if (import->pipeline)
		import->reader = format->open(import->options, import->pipeline, error);
	return import->reader ? g_steal_pointer(&import) : NULL;
}

void import_free(Import *import)
{
	if (!import)
		return;
	if (import->reader)
		import->format->close(import->reader);
	pipeline_free(import->pipeline);
	options_free(import->options);
	text_decoder_free(import->decoder);
	seekable_file_clear(&import->file);
	g_string_free(import->held_bytes, TRUE);
	g_clear_error(&import->error);
	g_free(import);
}

/* Only the first error counts; later ones are most often its consequences. */
static GError **first_error(Import *import)
{
	return import->error ? NULL : &import->error;
}

static bool is_declared(const Import *import)
{
	return pipeline_state(import->pipeline) != PIPELINE_UNDECLARED;
}

static bool waits_for_client(const Import *import)
{
	return pipeline_state(import->pipeline) == PIPELINE_AWAITING_CLIENT;
}

static void declare_early(Import *import, GError **error)
{
	if (!is_declared(import) && import->format->stream.declare_early)
		import->format->stream.declare_early(import->reader, error);
}

/* The text before the damage may be enough to go on. If it is not, the damage is the cause. */
static void note_source_error(Import *import, const GError *error)
{
	if (!error)
		return;
	declare_early(import, NULL);
	if (import->format->stream.line)
		fail_at(&import->error, import->format->stream.line(import->reader), "%s",
		        error->message);
	else
		import->error = g_error_copy(error);
}

bool import_wants_more(const Import *import)
{
	return import->state == READING && !import->error && pipeline_wants_more(import->pipeline);
}

static void pass_to_source(Import *import, const char *bytes, size_t size)
{
	g_autoptr(GError) error = NULL;
	size_t kept = MIN(size, sizeof(import->start) - import->start_size);

	memcpy(import->start + import->start_size, bytes, kept);
	import->start_size += kept;
	if (import->format->need == READS_TEXT)
		text_decoder_take(import->decoder, bytes, size, &error);
	else
		seekable_file_append(&import->file, bytes, size, &error);
	note_source_error(import, error);
}

static void read_bytes(Import *import, const char *bytes, size_t size)
{
	size_t at = 0;

	for (size_t slice; at < size && import_wants_more(import) && !waits_for_client(import);
	     at += slice) {
		bool is_in_head = import->format->need == READS_TEXT && !is_declared(import);

		slice = MIN(size - at, is_in_head ? HEAD_SLICE_BYTES : BODY_SLICE_BYTES);
		pass_to_source(import, bytes + at, slice);
	}
	if (import_wants_more(import))
		g_string_append_len(import->held_bytes, bytes + at, (gssize)(size - at));
}

static void end_text(Import *import)
{
	g_autoptr(GError) error = NULL;

	if (import_wants_more(import))
		text_decoder_end(import->decoder, &error);
	note_source_error(import, error);
	if (import_wants_more(import))
		import->format->stream.end(import->reader, &import->error);
	else if (!import->error)
		declare_early(import, &import->error);
}

/*
 * An interrupt that has already ended the reading must not also drop what was read, and neither may
 * one drop what a pipe cannot give again.
 */
static void let_interrupt_end_delivery(Import *import)
{
	if (import->is_repeatable && !interrupt_is_requested())
		pipeline_set_interrupt_effect(import->pipeline, INTERRUPT_ENDS_DELIVERY);
}

static void replace_error(Import *import, GError *error)
{
	g_clear_error(&import->error);
	import->error = error;
}

/* What seems to be damage, or the end, may only be where another program has cut the file. */
static void note_shrinkage(Import *import)
{
	GError *error = NULL;

	if (!check_not_shrunk(import->file.fd, import->file.size, &error))
		replace_error(import, error);
}

/* That a file is another tool's says more than what the reader has stumbled over. */
static void note_foreign_file(Import *import)
{
	GError *error = NULL;

	if (!foreign_check_content(import->start, import->start_size, &error))
		replace_error(import, error);
}

static void end_reading(Import *import)
{
	if (import->format->need == READS_TEXT)
		end_text(import);
	else if (!import->error)
		import->format->file.read_head(import->reader, &import->file, &import->error);
	import->state = is_declared(import) ? READ : FINISHED;
	if (import->state == READ)
		return;
	note_foreign_file(import);
	fail(first_error(import), ERROR_DATA,
	     "the import was ended before the file had shown its signals");
}

/* Damage after stop= or the client's limit does no harm, however far the reader has looked. */
static void forgive_later_damage(Import *import)
{
	if (pipeline_has_whole_window(import->pipeline))
		g_clear_error(&import->error);
}

static void drain_reader(Import *import)
{
	if (import->format->need == READS_TEXT) {
		import->format->stream.drain(import->reader, first_error(import));
	} else if (!import->error) {
		/* What a pipe gave before an interrupt is still read. */
		if (import->is_repeatable || !interrupt_is_requested())
			pipeline_set_interrupt_effect(import->pipeline, INTERRUPT_ENDS_READING);
		import->format->file.read_body(import->reader, &import->error);
		note_shrinkage(import);
	}
	forgive_later_damage(import);
	pipeline_choose_thresholds(import->pipeline, true, first_error(import));
	import->state = DRAINED;
}

static void advance_to(Import *import, ImportState goal)
{
	if (import->state == READING)
		end_reading(import);
	if (import->state == READ && goal >= DRAINED)
		drain_reader(import);
	if (import->state == DRAINED && goal == FINISHED) {
		let_interrupt_end_delivery(import);
		/* Samples that waited for a rate reach the limit only now. */
		if (pipeline_finish(import->pipeline, first_error(import)))
			forgive_later_damage(import);
		import->state = FINISHED;
	}
}

/* Every call ends here: an import that wants no more goes as far as it can without the client. */
static bool outcome(Import *import, GError **error)
{
	if (!import_wants_more(import))
		advance_to(import, READ);
	if (import->state == READ && !import_has_channels(import))
		advance_to(import, DRAINED);
	if (import->error && pipeline_state(import->pipeline) > PIPELINE_AWAITING_CLIENT)
		advance_to(import, FINISHED);
	if (!import->error || waits_for_client(import))
		return true;
	g_propagate_error(error, g_error_copy(import->error));
	return false;
}

void import_break_off(Import *import)
{
	if (import->format->need == READS_TEXT)
		pipeline_end_reading(import->pipeline);
	advance_to(import, READ);
}

bool import_read(Import *import, const char *bytes, size_t size, GError **error)
{
	read_bytes(import, bytes, size);
	pipeline_flush(import->pipeline);
	return outcome(import, error);
}

bool import_read_file(Import *import, int fd, const char *path, GError **error)
{
	if (seekable_file_open(&import->file, fd, path, &import->error)) {
		import->start_size = (size_t)MIN(import->file.size, sizeof(import->start));
		seekable_file_read(&import->file, 0, import->start, import->start_size,
		                   &import->error);
	}
	return import_settle(import, true, error);
}

bool import_gains_by_waiting(Import *import)
{
	return !is_declared(import) && import->format->stream.gains_by_waiting &&
	       import->format->stream.gains_by_waiting(import->reader);
}

bool import_settle(Import *import, bool input_has_ended, GError **error)
{
	bool is_open = !import_has_channels(import) && !import->error;

	if (is_open && input_has_ended) {
		advance_to(import, READ);
	} else if (is_open) {
		declare_early(import, &import->error);
		pipeline_choose_thresholds(import->pipeline, false, first_error(import));
	}
	return outcome(import, error);
}

bool import_has_channels(const Import *import)
{
	return pipeline_state(import->pipeline) >= PIPELINE_AWAITING_CLIENT;
}

double import_file_rate(const Import *import)
{
	return pipeline_file_rate(import->pipeline);
}

bool import_is_too_large(const Import *import)
{
	return pipeline_is_too_large(import->pipeline);
}

ChannelPlan *import_take_plan(Import *import)
{
	return pipeline_take_plan(import->pipeline);
}

bool import_connect(Import *import, const BusOutlet *outlet, GError **error)
{
	if (!waits_for_client(import))
		return outcome(import, error);

	g_autoptr(GString) held = g_steal_pointer(&import->held_bytes);

	import->held_bytes = g_string_new(NULL);
	pipeline_connect(import->pipeline, outlet, first_error(import));
	return import_read(import, held->str, held->len, error);
}

bool import_end(Import *import, GError **error)
{
	if (import->format->need == READS_TEXT)
		let_interrupt_end_delivery(import);
	advance_to(import, FINISHED);
	return outcome(import, error);
}

void import_cancel(Import *import)
{
	pipeline_cancel(import->pipeline);
}

void import_cancel_on_interrupt(Import *import)
{
	import->is_repeatable = true;
}

const InputFormat *import_recognise(const InputFormat *const *formats, const char *bytes,
                                    size_t size)
{
	g_autoptr(GString) text = text_decode_start(bytes, size);

	for (; *formats; formats++) {
		const InputFormat *format = *formats;

		if (format->need == READS_TEXT ? format->recognises(text->str, text->len)
		                               : format->recognises(bytes, size))
			break;
	}
	return *formats;
}
