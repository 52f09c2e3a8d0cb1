/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/import.h"

#include "base/error.h"
#include "input/source/charset.h"
#include "input/source/gunzip.h"

enum {
	/* While text may have to be held, slices are small: gzip can swell one a thousandfold. */
	HEAD_SLICE_BYTES = 4 << 10,
	BODY_SLICE_BYTES = 4 << 20,
	RECOGNITION_BYTES = 64 << 10,
};

typedef enum { READING_HEAD, HOLDING, READING_BODY, ENDED } Phase;

typedef struct {
	Gunzip *gunzip;
	Charset *charset;
} Decoder;

struct Import {
	const InputFormat *format;
	void *reader;
	ClientLimits limits;
	Phase phase;
	Decoder decoder;
	ChannelPlan *plan;
	SampleShape shape;
	Feed *feed;
	GString *held_text, *held_bytes;
	bool decoder_has_ended, reader_failed;
	GError *decoding_error; /* counts once the text before it has been read */
	GError *error;
};

static bool pass_to_charset(void *charset, const char *bytes, size_t size, GError **error)
{
	return charset_take(charset, bytes, size, error);
}

static Decoder decoder_new(ByteSink text_sink)
{
	Charset *charset = charset_new(text_sink);

	return (Decoder){ gunzip_new((ByteSink){ pass_to_charset, charset }), charset };
}

static void decoder_clear(Decoder *decoder)
{
	gunzip_free(decoder->gunzip);
	charset_free(decoder->charset);
}

static void look_for_plan(Import *import)
{
	import->plan = import->format->take_plan(import->reader);
	if (import->plan) {
		import->shape = import->plan->shape;
		import->phase = HOLDING;
	}
}

static bool read_text(Import *import, const char *text, size_t size, GError **error)
{
	size_t used = 0;

	if (import->phase == READING_BODY)
		return import->format->read_body(import->reader, text, size, error);
	if (import->phase == READING_HEAD) {
		if (!import->format->read_head(import->reader, text, size, &used, error))
			return false;
		look_for_plan(import);
	}
	g_string_append_len(import->held_text, text + used, (gssize)(size - used));
	return true;
}

static bool take_text(void *data, const char *text, size_t size, GError **error)
{
	Import *import = data;

	import->reader_failed = size && !read_text(import, text, size, error);
	return !import->reader_failed;
}

Import *import_new(const InputFormat *format, const Options *options, const ClientLimits *limits,
                   GError **error)
{
	void *reader = format->open(options, limits, error);

	if (!reader)
		return NULL;

	Import *import = g_new(Import, 1);

	*import = (Import){ .format = format,
		            .reader = reader,
		            .limits = *limits,
		            .decoder = decoder_new((ByteSink){ take_text, import }),
		            .held_text = g_string_new(NULL),
		            .held_bytes = g_string_new(NULL) };
	return import;
}

void import_free(Import *import)
{
	if (!import)
		return;
	import->format->close(import->reader);
	feed_free(import->feed);
	decoder_clear(&import->decoder);
	channel_plan_free(import->plan);
	g_string_free(import->held_text, TRUE);
	g_string_free(import->held_bytes, TRUE);
	g_clear_error(&import->decoding_error);
	g_clear_error(&import->error);
	g_free(import);
}

/* The one way to end the body, so that what came before an error is delivered too. */
static void end_body(Import *import)
{
	g_autoptr(GError) error = NULL;

	import->format->drain(import->reader, &error);
	feed_end(import->feed);
	import->phase = ENDED;
	if (!import->error)
		import->error = g_steal_pointer(&error);
}

static bool outcome(Import *import, GError **error)
{
	if (!import->error && import->decoding_error && import->phase != HOLDING)
		fail_at(&import->error, import->format->line(import->reader), "%s",
		        import->decoding_error->message);
	if (!import->error)
		return true;
	if (import->phase == READING_BODY)
		end_body(import);
	g_propagate_error(error, g_error_copy(import->error));
	return false;
}

static bool can_decode(const Import *import)
{
	return !import->error && !import->decoding_error && !import->decoder_has_ended &&
	       import->phase != ENDED;
}

static void note_error(Import *import, GError *error)
{
	if (error)
		*(import->reader_failed ? &import->error : &import->decoding_error) = error;
}

static void decode(Import *import, const char *bytes, size_t size)
{
	size_t at = 0;

	while (at < size && can_decode(import) && import->phase != HOLDING) {
		size_t slice = MIN(size - at, import->phase == READING_HEAD ? HEAD_SLICE_BYTES
		                                                            : BODY_SLICE_BYTES);
		GError *error = NULL;

		gunzip_take(import->decoder.gunzip, bytes + at, slice, &error);
		note_error(import, error);
		at += slice;
	}
	if (can_decode(import))
		g_string_append_len(import->held_bytes, bytes + at, (gssize)(size - at));
}

static void end_decoding(Import *import)
{
	GError *error = NULL;

	if (can_decode(import) && gunzip_end(import->decoder.gunzip, &error))
		charset_end(import->decoder.charset, &error);
	note_error(import, error);
	import->decoder_has_ended = true;
}

static void end_head(Import *import, bool text_has_ended, GError **error)
{
	if (import->phase == READING_HEAD && !import->error &&
	    import->format->end_head(import->reader, text_has_ended, error))
		look_for_plan(import);
}

bool import_read(Import *import, const char *bytes, size_t size, GError **error)
{
	decode(import, bytes, size);
	/* The text before the damage may be enough to go on. If not, the damage is the cause. */
	if (import->decoding_error)
		end_head(import, false, NULL);
	if (import->phase == READING_BODY)
		feed_flush(import->feed);
	return outcome(import, error);
}

bool import_settle(Import *import, bool input_has_ended, GError **error)
{
	if (input_has_ended && import->phase == READING_HEAD)
		end_decoding(import);
	if (import->decoding_error)
		end_head(import, false, NULL);
	else
		end_head(import, input_has_ended, &import->error);
	return outcome(import, error);
}

ChannelPlan *import_take_plan(Import *import)
{
	return g_steal_pointer(&import->plan);
}

bool import_connect(Import *import, const BusOutlet *outlet, GError **error)
{
	if (import->phase == HOLDING && !import->error) {
		g_autoptr(GString) text = g_steal_pointer(&import->held_text);
		g_autoptr(GString) bytes = g_steal_pointer(&import->held_bytes);

		import->held_text = g_string_new(NULL);
		import->held_bytes = g_string_new(NULL);
		import->feed = feed_new(&import->shape, outlet, &import->limits);
		import->phase = READING_BODY;
		if (import->format->begin_body(import->reader, import->feed, &import->error) &&
		    take_text(import, text->str, text->len, &import->error))
			decode(import, bytes->str, bytes->len);
	}
	return outcome(import, error);
}

bool import_end(Import *import, GError **error)
{
	end_decoding(import);
	if (!outcome(import, error))
		return false;
	if (import->phase == READING_BODY) {
		import->format->end_body(import->reader, &import->error);
		end_body(import);
	}
	return outcome(import, error);
}

static bool collect_start(void *data, const char *text, size_t size, G_GNUC_UNUSED GError **error)
{
	GString *start = data;

	g_string_append_len(start, text, (gssize)MIN(size, RECOGNITION_BYTES - start->len));
	return start->len < RECOGNITION_BYTES;
}

const InputFormat *import_recognise(const InputFormat *const *formats, const char *bytes,
                                    size_t size)
{
	g_autoptr(GString) start = g_string_new(NULL);
	Decoder decoder = decoder_new((ByteSink){ collect_start, start });

	gunzip_take(decoder.gunzip, bytes, MIN(size, BODY_SLICE_BYTES), NULL);
	decoder_clear(&decoder);
	while (*formats && !(*formats)->recognises(start->str, start->len))
		formats++;
	return *formats;
}
