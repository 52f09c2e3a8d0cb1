/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "capture.h"

#include <inttypes.h>

#include "input/import.h"

enum { MOST_SPELLED_SAMPLES = 40 };

Capture *capture_new(void)
{
	Capture *capture = g_new0(Capture, 1);

	capture->logic = g_byte_array_new();
	capture->analog = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	capture->triggers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	capture->said = g_string_new(NULL);
	return capture;
}

void capture_free(Capture *capture)
{
	if (!capture)
		return;
	g_byte_array_unref(capture->logic);
	g_ptr_array_unref(capture->analog);
	g_array_unref(capture->triggers);
	channel_plan_free(capture->plan);
	g_string_free(capture->said, TRUE);
	g_clear_error(&capture->error);
	g_free(capture);
}

size_t capture_samples(const Capture *capture)
{
	if (capture->unitsize)
		return capture->logic->len / capture->unitsize;
	return capture->analog->len ? ((GArray *)capture->analog->pdata[0])->len : 0;
}

static void collect(void *data, const struct sr_datafeed_packet *packet,
                    G_GNUC_UNUSED const PacketNote *note)
{
	Capture *capture = data;
	const struct sr_datafeed_logic *logic = packet->payload;
	const struct sr_datafeed_analog *analog = packet->payload;
	const struct sr_datafeed_meta *meta = packet->payload;
	uint64_t samples = capture_samples(capture);

	g_assert_cmpuint(capture->ends, ==, 0);
	capture->headers += packet->type == SR_DF_HEADER;
	g_assert_cmpuint(capture->headers, ==, 1);
	capture->ends += packet->type == SR_DF_END;
	if (packet->type == SR_DF_META)
		capture->rate =
			g_variant_get_uint64(((struct sr_config *)meta->config->data)->data);
	if (packet->type == SR_DF_TRIGGER)
		g_array_append_val(capture->triggers, samples);
	if (packet->type == SR_DF_LOGIC) {
		capture->unitsize = logic->unitsize;
		g_byte_array_append(capture->logic, logic->data, (guint)logic->length);
	}
	if (packet->type == SR_DF_ANALOG) {
		guint index = (guint)((struct sr_channel *)analog->meaning->channels->data)->index;

		while (capture->analog->len <= index)
			g_ptr_array_add(capture->analog, g_array_new(FALSE, FALSE, sizeof(float)));
		g_array_append_vals(capture->analog->pdata[index], analog->data,
		                    analog->num_samples);
	}
}

BusOutlet capture_outlet(Capture *capture)
{
	return (BusOutlet){ .deliver = collect, .data = capture };
}

bool capture_level(const Capture *capture, size_t sample, size_t channel)
{
	return capture->logic->data[sample * capture->unitsize + channel / 8] >> channel % 8 & 1;
}

float capture_value(const Capture *capture, size_t sample, size_t channel)
{
	return g_array_index((GArray *)capture->analog->pdata[channel], float, sample);
}

static bool same_bytes(const void *a, size_t a_size, const void *b, size_t b_size)
{
	return a_size == b_size && (!a_size || !memcmp(a, b, a_size));
}

static bool same_arrays(GArray *a, GArray *b)
{
	size_t size = g_array_get_element_size(a);

	return same_bytes(a->data, a->len * size, b->data, b->len * size);
}

bool capture_equal(const Capture *capture, const Capture *other)
{
	bool is_equal = capture->rate == other->rate &&
	                capture->analog->len == other->analog->len &&
	                same_bytes(capture->logic->data, capture->logic->len, other->logic->data,
	                           other->logic->len) &&
	                same_arrays(capture->triggers, other->triggers) &&
	                !g_strcmp0(capture->error ? capture->error->message : NULL,
	                           other->error ? other->error->message : NULL);

	for (guint i = 0; is_equal && i < capture->analog->len; i++)
		is_equal = same_arrays(capture->analog->pdata[i], other->analog->pdata[i]);
	return is_equal &&
	       (!capture->plan || channel_plan_has_same_channels(capture->plan, other->plan));
}

static void describe_levels(const Capture *capture, size_t channel, GString *text)
{
	size_t samples = capture_samples(capture);

	for (size_t start = 0, end = 0; start < samples; start = end) {
		bool level = capture_level(capture, start, channel);

		for (end++; samples > MOST_SPELLED_SAMPLES && end < samples &&
		            capture_level(capture, end, channel) == level;)
			end++;
		if (samples > MOST_SPELLED_SAMPLES)
			g_string_append_printf(text, "%s%d*%zu", start ? " " : "", level,
			                       end - start);
		else
			g_string_append_c(text, level ? '1' : '0');
	}
}

char *capture_describe(const Capture *capture)
{
	GString *text = g_string_new(NULL);

	if (!capture->headers)
		return g_string_free(g_string_append(text, "nothing"), FALSE);
	g_string_printf(text, "%" PRIu64 " Hz", capture->rate);
	for (guint i = 0; i < capture->plan->logic_names->len; i++) {
		g_string_append_printf(text, "; %s=", (char *)capture->plan->logic_names->pdata[i]);
		describe_levels(capture, i, text);
	}
	for (guint i = 0; i < capture->analog->len; i++) {
		g_string_append_printf(text,
		                       "; %s=", (char *)capture->plan->analog_names->pdata[i]);
		for (size_t sample = 0; sample < capture_samples(capture); sample++)
			g_string_append_printf(text, "%s%g", sample ? "," : "",
			                       (double)capture_value(capture, sample, i));
	}
	for (guint i = 0; i < capture->triggers->len; i++)
		g_string_append_printf(text, "; trigger %" PRIu64,
		                       g_array_index(capture->triggers, uint64_t, i));
	return g_string_free(text, FALSE);
}

G_GNUC_PRINTF(3, 0)
static int append_log(void *said, G_GNUC_UNUSED int level, const char *format, va_list args)
{
	if (said) {
		g_string_append_vprintf(said, format, args);
		g_string_append_c(said, '\n');
	}
	return SR_OK;
}

void collect_log(GString *said)
{
	sr_log_callback_set(append_log, said);
}

GHashTable *parse_options(const char *text)
{
	GHashTable *options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
	                                            (GDestroyNotify)g_variant_unref);
	g_auto(GStrv) items = g_strsplit(text ? text : "", ":", 0);

	for (char **item = items; *item; item++) {
		g_auto(GStrv) parts = g_strsplit(*item, "=", 2);

		g_hash_table_insert(options, g_strdup(parts[0]),
		                    g_variant_ref_sink(g_variant_new_string(parts[1])));
	}
	return options;
}

typedef struct {
	Capture *capture;
	Import *import;
	struct sr_channel *channels;
	AnalogOutlet *analog;
} Importer;

static bool connect_when_ready(Importer *importer)
{
	Capture *capture = importer->capture;
	BusOutlet outlet = capture_outlet(capture);

	if (capture->plan || !(capture->plan = import_take_plan(importer->import)))
		return true;

	guint count = capture->plan->analog_names->len;

	importer->channels = g_new0(struct sr_channel, count);
	outlet.analog = importer->analog = g_new0(AnalogOutlet, count);
	for (guint i = 0; i < count; i++) {
		importer->channels[i] = (struct sr_channel){ .index = (int)i, .enabled = TRUE };
		importer->analog[i].channel = &importer->channels[i];
	}
	return import_connect(importer->import, &outlet, &capture->error);
}

static bool read_chunks(Importer *importer, const ImportSetup *setup, const char *bytes,
                        size_t size)
{
	for (size_t at = 0, count; at < size; at += count) {
		count = !at && setup->first_chunk ? setup->first_chunk
		        : setup->chunk            ? setup->chunk
		                                  : size;
		count = MIN(count, size - at);

		/*
		 * A copy of its own, so that a sanitizer sees any read past the chunk, or after the
		 * call.
		 */
		g_autofree char *chunk = g_memdup2(bytes + at, count);

		if (!import_read(importer->import, chunk, count, &importer->capture->error) ||
		    !connect_when_ready(importer))
			return false;
	}
	return true;
}

Capture *capture_import(const ImportSetup *setup, const char *bytes, size_t size)
{
	Capture *capture = capture_new();
	ClientLimits limits = setup->limits ? *setup->limits : STREAMING_LIMITS;
	g_autoptr(GHashTable) given = parse_options(setup->options);
	Importer importer = { .capture = capture };

	collect_log(capture->said);
	importer.import = import_new(setup->format, given, &limits, &capture->error);
	if (importer.import && read_chunks(&importer, setup, bytes, size) &&
	    import_settle(importer.import, true, &capture->error) && connect_when_ready(&importer))
		import_end(importer.import, &capture->error);
	g_assert_cmpuint(capture->ends, ==, capture->headers);
	import_free(importer.import);
	g_free(importer.channels);
	g_free(importer.analog);
	collect_log(NULL);
	return capture;
}
