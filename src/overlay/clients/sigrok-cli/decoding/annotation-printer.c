/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/decoding/annotation-printer.h"

#include <string.h>

#include "output/number-text.h"
#include "overlay/clients/sigrok-cli/decoding/annotation-buffer.h"
#include "overlay/decoding/decode-library.h"

enum { LABEL_BYTES = 32, SHORT_TEXT_BYTES = 32, HUGE_TEXT_BYTES = 64 << 10 };

typedef enum { UNTRIED, PLAIN, NUMBERED, LEFT_TO_CLIENT } Form;

/* An output of one decoder instance. */
typedef struct {
	char label[LABEL_BYTES]; /* a longer one is cut, and so is left to the client */
	size_t label_size;
	Form forms[]; /* by class */
} Source;

static struct srd_pd_callback client;
static GHashTable *sources;
static const struct srd_pd_output *latest_output;
static Source *latest_source;

/* Where that many more bytes can be written. */
static inline char *text_room(GString *text, size_t size)
{
	size_t length = text->len;

	if (G_UNLIKELY(length + size >= text->allocated_len)) {
		g_string_set_size(text, length + size);
		text->len = length;
	}
	return text->str + length;
}

static Source *source_new(const struct srd_pd_output *output)
{
	const struct srd_decoder *decoder = output->di->decoder;
	size_t classes = g_slist_length(client.output_type == SRD_OUTPUT_ANN ? decoder->annotations
	                                                                     : decoder->binary);
	Source *source = g_malloc0(sizeof(Source) + classes * sizeof(Form));

	g_snprintf(source->label, LABEL_BYTES, "%s: ", output->proto_id);
	source->label_size = strlen(source->label);
	return source;
}

static inline Source *source_of(struct srd_pd_output *output)
{
	if (G_LIKELY(output == latest_output))
		return latest_source;
	latest_output = output;
	latest_source = g_hash_table_lookup(sources, output);
	if (!latest_source)
		g_hash_table_insert(sources, output, latest_source = source_new(output));
	return latest_source;
}

static bool is_huge(const char *text)
{
	return strnlen(text, HUGE_TEXT_BYTES) == HUGE_TEXT_BYTES;
}

/* Returns false, and adds nothing, if a copy of the text would take much memory. */
static inline bool add_annotation(GString *buffer, const Source *source, Form form,
                                  const struct srd_proto_data *event)
{
	const char *text = ((const struct srd_proto_data_annotation *)event->data)->ann_text[0];
	char *out = text_room(buffer, 2 * NUMBER_TEXT_BYTES + LABEL_BYTES + SHORT_TEXT_BYTES);
	size_t size = 0;

	if (form == NUMBERED) {
		out = put_unsigned(out, event->start_sample);
		*out++ = '-';
		out = put_unsigned(out, event->end_sample);
		*out++ = ' ';
	}
	out = (char *)memcpy(out, source->label, LABEL_BYTES) + source->label_size;
	/* Most texts are too short to be worth a call, and have just been written byte by byte. */
	for (; text[size] && size < SHORT_TEXT_BYTES; size++)
		out[size] = text[size];
	if (text[size] && is_huge(text))
		return false;
	buffer->len = (size_t)(out + size - buffer->str);
	if (text[size])
		g_string_append(buffer, text + size);
	g_string_append_c(buffer, '\n');
	return true;
}

static inline bool add_output(GString *buffer, const Source *source, Form form,
                              const struct srd_proto_data *event)
{
	const struct srd_proto_data_binary *binary = event->data;

	if (client.output_type == SRD_OUTPUT_ANN)
		return add_annotation(buffer, source, form, event);
	if (binary->size == 1)
		g_string_append_c(buffer, (char)*binary->data);
	else
		g_string_append_len(buffer, (const char *)binary->data, (gssize)binary->size);
	return true;
}

static Form try_client(const Source *source, struct srd_proto_data *event)
{
	g_autoptr(GString) ours = g_string_new(NULL);
	const GString *buffer = annotation_buffer_text();
	size_t before = buffer->len;

	client.cb(event, client.cb_data);
	for (Form form = PLAIN; form <= NUMBERED; form++) {
		g_string_truncate(ours, 0);
		if (!add_output(ours, source, form, event))
			return UNTRIED;
		if (buffer->len == before + ours->len &&
		    !memcmp(buffer->str + before, ours->str, ours->len))
			return form;
	}
	return LEFT_TO_CLIENT;
}

/* Negative for an annotation without a text. */
static inline int class_of(const struct srd_proto_data *event)
{
	const struct srd_proto_data_annotation *annotation = event->data;

	if (client.output_type == SRD_OUTPUT_BINARY)
		return ((const struct srd_proto_data_binary *)event->data)->bin_class;
	return annotation->ann_text[0] ? annotation->ann_class : -1;
}

static void print(struct srd_proto_data *event, void *data)
{
	GString *buffer = annotation_buffer_text();
	Source *source = source_of(event->pdo);
	int class = class_of(event);
	Form form = buffer && class >= 0 ? source->forms[class] : LEFT_TO_CLIENT;

	if (form == UNTRIED)
		source->forms[class] = try_client(source, event);
	else if (form == LEFT_TO_CLIENT || !add_output(buffer, source, form, event))
		client.cb(event, data);
}

struct srd_pd_callback annotation_printer_wrap(struct srd_pd_callback callback)
{
	if (client.cb || !callback.cb || !decode_library_has_our_layouts() ||
	    (callback.output_type != SRD_OUTPUT_ANN && callback.output_type != SRD_OUTPUT_BINARY))
		return callback;
	client = callback;
	sources = g_hash_table_new(NULL, NULL);
	callback.cb = print;
	return callback;
}
