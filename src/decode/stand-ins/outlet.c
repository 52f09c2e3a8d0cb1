/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/stand-ins/outlet.h"

#include "decode/put.h"
#include "decode/stand-ins/objects.h"
#include "decode/stand-ins/stacked-decoders.h"

enum { MOST_TEXTS = 4, TEXTS_BYTES = 256 };

void outlet_init(Outlet *outlet, const Instance *instance, const char *const *names)
{
	const InstanceContext *context = instance->context;
	const struct srd_decoder_inst *stock = instance->stock;

	*outlet = (Outlet){ .instance = instance };
	for (GSList *each = stock->pd_output; each; each = each->next) {
		struct srd_pd_output *output = each->data;
		int type = output->output_type;

		outlet->outputs[type] = output;
		if (context->callbacks[type].cb)
			outlet->shown[type] = context->host->shown_classes(stock->decoder, type);
	}
	if (!outlet->outputs[SRD_OUTPUT_PYTHON])
		return;
	outlet->wants_details =
		outlet->shown[SRD_OUTPUT_PYTHON] || stacked_decoders_read_details(stock);
	outlet->wants_packets = outlet->wants_details || stock->next_di;
	outlet->name_count = outlet->wants_packets ? g_strv_length((char **)names) : 0;
	outlet->names = g_new(PyObject *, outlet->name_count);
	for (size_t i = 0; i < outlet->name_count; i++)
		outlet->names[i] = made(PyUnicode_InternFromString(names[i]));
}

void outlet_clear(Outlet *outlet)
{
	for (size_t i = 0; i < outlet->name_count; i++)
		Py_DECREF(outlet->names[i]);
	g_free(outlet->names);
}

void outlet_put_texts(Outlet *outlet, Span span, int class, const char *pattern, const char *value)
{
	if (!outlet_shows(outlet, class))
		return;

	char room[TEXTS_BYTES], *out = room, *texts[MOST_TEXTS + 1] = { room };

	for (size_t count = 1; *pattern; pattern++) {
		if (*pattern == '@') {
			for (const char *digit = value; *digit;)
				*out++ = *digit++;
		} else if (*pattern == '|') {
			*out++ = '\0';
			texts[count++] = out;
		} else {
			*out++ = *pattern;
		}
	}
	*out = '\0';
	outlet_call_client(outlet, span, SRD_OUTPUT_ANN,
	                   &(struct srd_proto_data_annotation){ class, texts });
}

void outlet_put_bitrate(Outlet *outlet, Span span, uint64_t bits, uint64_t samples,
                        uint64_t samplerate)
{
	if (!outlet->shown[SRD_OUTPUT_META] || !samplerate)
		return;

	/* The order of these steps decides how the result is rounded. */
	double seconds = 1 / (double)samplerate * (double)samples;
	g_autoptr(GVariant) bitrate = g_variant_ref_sink(
		g_variant_new_int64((int64_t)MIN(1 / seconds * (double)bits, 0x1p62)));

	outlet_call_client(outlet, span, SRD_OUTPUT_META, bitrate);
}

void outlet_put_packet(Outlet *outlet, Span span, int name, PyObject *first, PyObject *second)
{
	PyObject *packet = list_of(second ? 3 : 2,
	                           (PyObject *[]){ Py_NewRef(outlet->names[name]), first, second });
	PyObject *start = number(span.start), *end = number(span.end);

	instance_put_packet(outlet->instance,
	                    &(struct srd_proto_data){ span.start, span.end,
	                                              outlet->outputs[SRD_OUTPUT_PYTHON], packet },
	                    start, end);
	Py_DECREF(start);
	Py_DECREF(end);
	Py_DECREF(packet);
}
