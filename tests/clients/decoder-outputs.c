/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A client of libsigrokdecode alone, which prints every output of a stack in full: all the texts
 * of an annotation, binary data and meta values.
 *
 * Usage: decoder-outputs turns|threads JOB...
 * A job is "FILE RATE INITIAL-LEVELS DECODER[:KEY=VALUE]... [DECODER]...". The file has a byte for
 * each sample, and the initial levels are a digit for each channel, as in enum srd_initial_pin.
 * Each job is decoded twice in random chunks, with a reset between as for PulseView's next segment.
 * "threads" gives the same text as "turns", but with a thread for each job, which is cancelled from
 * outside many times between the two.
 */
#include <inttypes.h>
#include <libsigrokdecode/libsigrokdecode.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { WORD_FILE, WORD_RATE, WORD_LEVELS, WORD_DECODER };
enum { CANCELS = 10 };

typedef struct {
	GStrv words;
	struct srd_session *session;
	GString *text;
	char *samples;
	gsize size;
	bool is_cancelled;
} Job;

#define CHECK(call) g_assert_cmpint(call, ==, SRD_OK)

static void collect(struct srd_proto_data *event, void *data)
{
	const struct srd_proto_data_annotation *annotation = event->data;
	const struct srd_proto_data_binary *binary = event->data;
	GString *text = ((Job *)data)->text;

	g_string_append_printf(text, "%" PRIu64 "-%" PRIu64 " %s ", event->start_sample,
	                       event->end_sample, event->pdo->di->decoder->id);
	if (event->pdo->output_type == SRD_OUTPUT_ANN) {
		g_string_append_printf(text, "annotation %d", annotation->ann_class);
		for (char **each = annotation->ann_text; *each; each++)
			g_string_append_printf(text, " <%s>", *each);
	} else if (event->pdo->output_type == SRD_OUTPUT_BINARY) {
		g_string_append_printf(text, "binary %d", binary->bin_class);
		for (size_t i = 0; i < binary->size; i++)
			g_string_append_printf(text, " %02x", binary->data[i]);
	} else {
		g_variant_print_string(event->data, g_string_append(text, "meta "), TRUE);
	}
	g_string_append_c(text, '\n');
}

/* NULL if the key is no option, and so a channel. */
static GVariant *option_value(const struct srd_decoder *decoder, const char *key, const char *text)
{
	for (GSList *each = decoder->options; each; each = each->next) {
		const struct srd_decoder_option *option = each->data;

		if (!g_str_equal(option->id, key))
			continue;
		if (g_variant_is_of_type(option->def, G_VARIANT_TYPE_STRING))
			return g_variant_ref_sink(g_variant_new_string(text));
		return g_variant_parse(g_variant_get_type(option->def), text, NULL, NULL, NULL);
	}
	return NULL;
}

static GHashTable *settings_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
	                             (GDestroyNotify)g_variant_unref);
}

static struct srd_decoder_inst *add_decoder(const Job *job, const char *argument)
{
	g_auto(GStrv) words = g_strsplit_set(argument, ":=", 0);
	g_autoptr(GHashTable) options = settings_new(), channels = settings_new();

	CHECK(srd_decoder_load(words[0]));
	for (char **pair = words + 1; *pair; pair += 2) {
		GVariant *value = option_value(srd_decoder_get_by_id(words[0]), pair[0], pair[1]);

		g_hash_table_insert(
			value ? options : channels, pair[0],
			value ? value
			      : g_variant_parse(G_VARIANT_TYPE_INT32, pair[1], NULL, NULL, NULL));
	}

	struct srd_decoder_inst *instance = srd_inst_new(job->session, words[0], options);

	g_assert_nonnull(instance);
	CHECK(srd_inst_channel_set_all(instance, channels));
	return instance;
}

static void set_rate(const Job *job)
{
	CHECK(srd_session_metadata_set(
		job->session, SRD_CONF_SAMPLERATE,
		g_variant_new_uint64(g_ascii_strtoull(job->words[WORD_RATE], NULL, 10))));
}

static void set_up(Job *job, const char *argument)
{
	static const int types[] = { SRD_OUTPUT_ANN, SRD_OUTPUT_BINARY, SRD_OUTPUT_META };
	g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, 1);

	*job = (Job){ .words = g_strsplit(argument, " ", 0), .text = g_string_new(NULL) };
	CHECK(srd_session_new(&job->session));

	struct srd_decoder_inst *lowest = add_decoder(job, job->words[WORD_DECODER]);

	for (char **upper = job->words + WORD_DECODER + 1; *upper; upper++)
		CHECK(srd_inst_stack(job->session, lowest, add_decoder(job, *upper)));
	for (const char *digit = job->words[WORD_LEVELS]; *digit; digit++)
		g_array_append_vals(levels, &(uint8_t){ (uint8_t)(*digit - '0') }, 1);
	CHECK(srd_inst_initial_pins_set_all(lowest, levels));
	for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
		CHECK(srd_pd_output_callback_add(job->session, types[i], collect, job));
	set_rate(job);
	CHECK(srd_session_start(job->session));
}

static int send_samples(const Job *job, size_t size)
{
	g_autoptr(GRand) random = g_rand_new_with_seed((guint32)size);
	int status = SRD_OK;

	for (size_t start = 0, count; start < size && status == SRD_OK; start += count) {
		count = (size_t)g_rand_int_range(random, 1, 2 << g_rand_int_range(random, 0, 14));
		count = MIN(count, size - start);

		g_autofree uint8_t *chunk = g_memdup2(job->samples + start, count);

		status = srd_session_send(job->session, start, start + count, chunk, count, 1);
	}
	return status;
}

static void *send_until_cancelled(void *job)
{
	send_samples(job, ((const Job *)job)->size);
	return NULL;
}

static void cancel_midway(Job *job, gulong microseconds)
{
	size_t kept = job->text->len;

	CHECK(srd_session_terminate_reset(job->session));
	set_rate(job);

	GThread *sender = g_thread_new("sender", send_until_cancelled, job);

	g_usleep(microseconds);
	CHECK(srd_session_terminate_reset(job->session));
	g_thread_join(sender);
	g_string_truncate(job->text, kept);
}

static void *decode_twice(void *data)
{
	Job *job = data;

	g_assert_true(g_file_get_contents(job->words[WORD_FILE], &job->samples, &job->size, NULL));
	CHECK(send_samples(job, job->size / 2));
	for (gulong i = 0; job->is_cancelled && i < CANCELS; i++)
		cancel_midway(job, 100 * i);
	CHECK(srd_session_terminate_reset(job->session));
	set_rate(job);
	CHECK(send_samples(job, job->size));
	g_free(job->samples);
	return NULL;
}

int main(int argc, char **argv)
{
	g_assert_cmpint(argc, >, 2);

	bool uses_threads = g_str_equal(argv[1], "threads");
	size_t count = (size_t)argc - 2;
	g_autofree Job *jobs = g_new(Job, count);
	g_autoptr(GPtrArray) threads = g_ptr_array_new();

	CHECK(srd_init(NULL));
	/* Loading it keeps stock from aborting; its source says why. */
	CHECK(srd_decoder_load("echo"));
	for (size_t i = 0; i < count; i++)
		set_up(&jobs[i], argv[2 + i]);
	for (size_t i = 0; i < count; i++) {
		jobs[i].is_cancelled = uses_threads;
		if (uses_threads)
			g_ptr_array_add(threads, g_thread_new("job", decode_twice, &jobs[i]));
		else
			decode_twice(&jobs[i]);
	}
	for (guint i = 0; i < threads->len; i++)
		g_thread_join(threads->pdata[i]);
	for (size_t i = 0; i < count; i++) {
		CHECK(srd_session_destroy(jobs[i].session));
		printf("job %s\n%s", argv[2 + i], jobs[i].text->str);
		g_string_free(jobs[i].text, TRUE);
		g_strfreev(jobs[i].words);
	}
	return srd_exit();
}
