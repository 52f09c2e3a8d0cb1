/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A client of libsigrokdecode alone. It gives seeded random signals, in random chunks, to the
 * decoder in tests/data/decoders/wanderer, and prints the annotations.
 *
 * Usage: decoding turns|threads FIRST-SEED COUNT
 * "threads" gives the same text as "turns", but with a thread for each session, whose decoding is
 * cancelled from outside many times first, as PulseView does it.
 */
#include <libsigrokdecode/libsigrokdecode.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHANNELS = 11, SAMPLES = 20000, MAX_STACKS = 2, CANCELS = 20 };

typedef struct {
	guint32 seed;
	struct srd_session *session;
	struct srd_decoder_inst *stacks[MAX_STACKS];
	GString *texts[MAX_STACKS];
	size_t unitsize;
	uint8_t *samples;
	bool is_cancelled;
	atomic_int annotations;
} Trial;

#define CHECK(call) g_assert_cmpint(call, ==, SRD_OK)

static void collect(struct srd_proto_data *event, void *data)
{
	Trial *trial = data;
	const struct srd_proto_data_annotation *annotation = event->data;

	g_string_append_printf(trial->texts[event->pdo->di != trial->stacks[0]], "%s\n",
	                       annotation->ann_text[0]);
	trial->annotations++;
}

static size_t below(GRand *random, size_t end)
{
	return (size_t)g_rand_int_range(random, 0, (gint32)end);
}

static GHashTable *settings_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
	                             (GDestroyNotify)g_variant_unref);
}

static void set(GHashTable *settings, char *key, GVariant *value)
{
	g_hash_table_insert(settings, key, g_variant_ref_sink(value));
}

static struct srd_decoder_inst *add_stack(Trial *trial, GRand *random)
{
	g_autoptr(GHashTable) options = settings_new(), channels = settings_new();
	g_autoptr(GArray) initial = g_array_new(FALSE, FALSE, 1);

	set(options, g_strdup("seed"), g_variant_new_int64(g_rand_int(random)));
	set(options, g_strdup("reach"), g_variant_new_int64(2 << below(random, 7)));
	for (int i = 0; i < CHANNELS; i++) {
		g_array_append_vals(initial, &(uint8_t){ (uint8_t)below(random, 3) }, 1);
		if (!i || below(random, 3))
			set(channels, g_strdup_printf("c%d", i),
			    g_variant_new_int32((gint32)below(random, 8 * trial->unitsize)));
	}

	struct srd_decoder_inst *stack = srd_inst_new(trial->session, "wanderer", options);

	g_assert_nonnull(stack);
	CHECK(srd_inst_channel_set_all(stack, channels));
	if (g_rand_boolean(random))
		CHECK(srd_inst_initial_pins_set_all(stack, initial));
	return stack;
}

static void make_signal(Trial *trial, GRand *random)
{
	static const size_t unitsizes[] = { 1, 1, 2, 2, 3, 4, 5, 7, 8, 12, 17, 32, 33, 70 };
	size_t size = unitsizes[below(random, G_N_ELEMENTS(unitsizes))];
	size_t mean_run = (size_t)1 << below(random, 10);
	uint8_t *sample = trial->samples = g_malloc(SAMPLES * size);

	trial->unitsize = size;
	for (size_t i = 0; i < SAMPLES; i++, sample += size) {
		bool changes = !i || !below(random, mean_run);

		for (size_t byte = 0; byte < size; byte++)
			sample[byte] = !i ? (uint8_t)g_rand_int(random) : sample[byte - size];
		for (size_t flips = changes ? 1 + below(random, 2 * size) : 0; flips; flips--)
			sample[below(random, size)] ^= (uint8_t)(1 << below(random, 8));
	}
}

static Trial *trial_new(guint32 seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	Trial *trial = g_new0(Trial, 1);

	trial->seed = seed;
	make_signal(trial, random);
	CHECK(srd_session_new(&trial->session));
	for (size_t i = 0; i < MAX_STACKS; i++) {
		trial->texts[i] = g_string_new(NULL);
		trial->stacks[i] = i <= seed % MAX_STACKS ? add_stack(trial, random) : NULL;
	}
	CHECK(srd_pd_output_callback_add(trial->session, SRD_OUTPUT_ANN, collect, trial));
	CHECK(srd_session_start(trial->session));
	return trial;
}

/* Each chunk has its own memory, so that a sanitizer sees any read outside it or after it. */
static int send_signal(Trial *trial)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(trial->seed);
	int status = SRD_OK;

	for (size_t start = 0, count; start < SAMPLES && status == SRD_OK; start += count) {
		count = 1 + below(random, (size_t)1 << below(random, 13));
		count = MIN(count, SAMPLES - start);

		size_t size = count * trial->unitsize;
		g_autofree uint8_t *chunk =
			g_memdup2(trial->samples + start * trial->unitsize, size);

		status = srd_session_send(trial->session, start, start + count, chunk, size,
		                          trial->unitsize);
	}
	return status;
}

static void restart(Trial *trial)
{
	CHECK(srd_session_terminate_reset(trial->session));
	CHECK(srd_session_start(trial->session));
}

static void *send_until_cancelled(void *trial)
{
	send_signal(trial);
	return NULL;
}

static void cancel_midway(Trial *trial, int annotations)
{
	GThread *sender = g_thread_new("sender", send_until_cancelled, trial);

	for (int patience = 1000; patience && trial->annotations < annotations; patience--)
		g_usleep(50);
	CHECK(srd_session_terminate_reset(trial->session));
	g_thread_join(sender);
	restart(trial);
	trial->annotations = 0;
}

/* The second pass starts without the initial levels, which a reset drops. */
static void *decode_twice(void *data)
{
	Trial *trial = data;

	CHECK(send_signal(trial));
	restart(trial);

	size_t kept[MAX_STACKS] = { trial->texts[0]->len, trial->texts[1]->len };

	for (int i = 0; trial->is_cancelled && i < CANCELS; i++)
		cancel_midway(trial, i * i);
	for (size_t i = 0; i < MAX_STACKS; i++)
		g_string_truncate(trial->texts[i], kept[i]);
	CHECK(send_signal(trial));
	return trial;
}

static void print_and_free(Trial *trial)
{
	/* Every other session is left for srd_exit(). */
	if (trial->seed % 4 < 2)
		CHECK(srd_session_destroy(trial->session));
	for (size_t i = 0; i < MAX_STACKS; i++) {
		printf("seed %u, stack %zu\n%s", trial->seed, i, trial->texts[i]->str);
		g_string_free(trial->texts[i], TRUE);
	}
	g_free(trial->samples);
	g_free(trial);
}

int main(int argc, char **argv)
{
	g_assert_cmpint(argc, ==, 4);

	bool uses_threads = g_str_equal(argv[1], "threads");
	guint32 first = (guint32)strtoul(argv[2], NULL, 10);
	guint32 end = first + (guint32)strtoul(argv[3], NULL, 10);
	g_autoptr(GPtrArray) trials = g_ptr_array_new(), threads = g_ptr_array_new();

	CHECK(srd_init(NULL));
	CHECK(srd_decoder_load("wanderer"));
	for (guint32 seed = first; seed < end; seed++) {
		Trial *trial = trial_new(seed);

		trial->is_cancelled = uses_threads;
		if (uses_threads)
			g_ptr_array_add(threads, g_thread_new("session", decode_twice, trial));
		else
			decode_twice(trial);
		g_ptr_array_add(trials, trial);
	}
	for (guint i = 0; i < threads->len; i++)
		g_thread_join(threads->pdata[i]);
	for (guint i = 0; i < trials->len; i++)
		print_and_free(trials->pdata[i]);
	return srd_exit();
}
