/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/import.h"

#include "base/error.h"
#include "base/interrupt.h"
#include "input/source/text-decoder.h"
#include "input/stages/pipeline-control.h"

/* What follows the declaration in its slice must wait, and gzip can swell that a thousandfold. */
enum { HEAD_SLICE_BYTES = 4 << 10, BODY_SLICE_BYTES = 4 << 20 };

typedef enum {
	READING,
	READ,     /* the source has ended, failed or been left */
	DRAINED,  /* the reader has handed on all that it had */
	FINISHED, /* the end packet has been sent */
} Phase;

struct Import {
	const InputFormat *format;
	Options *options;
	Pipeline *pipeline;
	void *reader;
	TextDecoder *decoder; /* for READS_TEXT */
	SeekableFile file;    /* for READS_FILE */
	GString *held_bytes;
	Phase phase;
	bool is_connected, is_repeatable, is_broken_off;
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

static void declare_early(Import *import, GError **error)
{
	if (!pipeline_is_declared(import->pipeline) && import->format->stream.declare_early)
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
	return import->phase == READING && !import->error && !import->is_broken_off &&
	       pipeline_wants_more(import->pipeline);
}

void import_break_off(Import *import)
{
	import->is_broken_off = true;
}

static void pass_to_source(Import *import, const char *bytes, size_t size)
{
	g_autoptr(GError) error = NULL;

	if (import->format->need == READS_TEXT)
		text_decoder_take(import->decoder, bytes, size, &error);
	else
		seekable_file_append(&import->file, bytes, size, &error);
	note_source_error(import, error);
}

static bool waits_for_client(const Import *import)
{
	return pipeline_has_channels(import->pipeline) && !import->is_connected;
}

static void read_bytes(Import *import, const char *bytes, size_t size)
{
	size_t at = 0;

	for (size_t slice; at < size && import_wants_more(import) && !waits_for_client(import);
	     at += slice) {
		bool is_in_head = import->format->need != READS_FILE &&
		                  !pipeline_is_declared(import->pipeline);

		slice = MIN(size - at, is_in_head ? HEAD_SLICE_BYTES : BODY_SLICE_BYTES);
		pass_to_source(import, bytes + at, slice);
	}
	if (import_wants_more(import))
		g_string_append_len(import->held_bytes, bytes + at, (gssize)(size - at));
}

static void end_stream(Import *import)
{
	g_autoptr(GError) error = NULL;

	if (import->decoder && import_wants_more(import))
		text_decoder_end(import->decoder, &error);
	note_source_error(import, error);
	if (import_wants_more(import))
		import->format->stream.end(import->reader, &import->error);
	else if (!import->error)
		declare_early(import, &import->error);
}

static void end_reading(Import *import)
{
	if (import->phase != READING)
		return;
	if (import->format->need != READS_FILE)
		end_stream(import);
	else if (!import->error)
		import->format->file.read_head(import->reader, &import->file, &import->error);
	import->phase = READ;
	if (!pipeline_is_declared(import->pipeline))
		fail(first_error(import), ERROR_DATA,
		     "the import was ended before the file had shown its signals");
}

static void read_file_body(Import *import)
{
	/* If an interrupt has broken off the copying of a pipe, what has arrived is still read. */
	if (!import->is_broken_off)
		pipeline_end_reading_on_interrupt(import->pipeline);
	import->format->file.read_body(import->reader, &import->error);
}

static void drain_reader(Import *import)
{
	end_reading(import);
	if (import->phase != READ || !pipeline_is_declared(import->pipeline))
		return;
	import->phase = DRAINED;
	if (import->format->need != READS_FILE)
		import->format->stream.drain(import->reader, first_error(import));
	else if (!import->error)
		read_file_body(import);
	/* Damage after stop= is outside the import, however far the reader has looked ahead. */
	if (pipeline_has_whole_window(import->pipeline))
		g_clear_error(&import->error);
}

/* Reading has ended, so the channels are chosen now or never. */
static void settle_at_end(Import *import)
{
	end_reading(import);
	if (pipeline_has_channels(import->pipeline))
		return;
	drain_reader(import);
	pipeline_choose_thresholds(import->pipeline, true, first_error(import));
}

/* An interrupt that has ended the reading must not also drop what was read. */
static void let_interrupt_cancel(Import *import)
{
	if (import->is_repeatable && !interrupt_is_requested())
		pipeline_cancel_on_interrupt(import->pipeline);
}

static void finish(Import *import)
{
	if (import->format->need != READS_FILE)
		let_interrupt_cancel(import);
	drain_reader(import);
	let_interrupt_cancel(import);
	if (import->phase == DRAINED)
		pipeline_finish(import->pipeline, first_error(import));
	import->phase = FINISHED;
}

static bool outcome(Import *import, GError **error)
{
	if (import->phase == READING && !import_wants_more(import))
		settle_at_end(import);
	if (import->error && import->is_connected)
		finish(import);
	if (!import->error || waits_for_client(import))
		return true;
	g_propagate_error(error, g_error_copy(import->error));
	return false;
}

bool import_read(Import *import, const char *bytes, size_t size, GError **error)
{
	read_bytes(import, bytes, size);
	pipeline_flush(import->pipeline);
	return outcome(import, error);
}

bool import_read_file(Import *import, int fd, const char *path, GError **error)
{
	seekable_file_open(&import->file, fd, path, &import->error);
	return import_settle(import, true, error);
}

bool import_gains_by_waiting(Import *import)
{
	return !pipeline_is_declared(import->pipeline) && import->format->stream.gains_by_waiting &&
	       import->format->stream.gains_by_waiting(import->reader);
}

bool import_settle(Import *import, bool input_has_ended, GError **error)
{
	if (pipeline_has_channels(import->pipeline) || import->error)
		return outcome(import, error);
	if (input_has_ended) {
		settle_at_end(import);
	} else {
		declare_early(import, &import->error);
		pipeline_choose_thresholds(import->pipeline, false, first_error(import));
	}
	return outcome(import, error);
}

bool import_has_channels(const Import *import)
{
	return pipeline_has_channels(import->pipeline);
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
	if (import->is_connected)
		return outcome(import, error);

	g_autoptr(GString) held = g_steal_pointer(&import->held_bytes);

	import->held_bytes = g_string_new(NULL);
	import->is_connected = true;
	pipeline_connect(import->pipeline, outlet, first_error(import));
	return import_read(import, held->str, held->len, error);
}

bool import_end(Import *import, GError **error)
{
	finish(import);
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
