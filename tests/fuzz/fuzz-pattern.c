/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A libFuzzer target for the text of a trigger pattern. It is refused with a message, or else it
 * watches some runs, and fires on the same samples wherever those are cut.
 */
#include "bus/triggers/trigger-pattern.h"

enum { CHANNELS = 4, RUNS = 600, SAMPLERATE = 1000000 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void make_noise(NarrowRun *runs, guint32 seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	uint64_t levels = 0;

	for (size_t i = 0; i < RUNS; i++) {
		levels ^= 1U << __builtin_ctz(g_rand_int(random) | 1U << (CHANNELS - 1));
		runs[i] = (NarrowRun){
			1 + (g_rand_int(random) % 64 << g_rand_int(random) % 16 / 14 * 12), levels
		};
	}
}

/* NULL if the pattern does not fit the source. */
static GArray *fire(const TriggerPattern *pattern, const TriggerSource *source,
                    const NarrowRun *runs, size_t step)
{
	g_autoptr(GError) error = NULL;
	void *watcher = pattern->kind->open(pattern->text, source, &(ChannelPick){ 0 }, &error);

	g_assert(!watcher != !error);
	if (!watcher)
		return NULL;

	GArray *fired = g_array_new(FALSE, FALSE, sizeof(uint64_t));

	for (size_t at = 0; at < RUNS; at += step)
		pattern->kind->watch(watcher, runs + at, MIN(step, RUNS - at), fired);
	pattern->kind->close(watcher);
	return fired;
}

static void try_pattern(const TriggerPattern *pattern, guint32 seed)
{
	static char names[CHANNELS][4] = { "a", "b", "c", "d e" };
	static const char *const decoders[] = { "uart:rx=a:data_bits=9",
		                                "spi:clk=a:mosi=b:wordsize=3", NULL };
	struct sr_channel channels[CHANNELS];
	g_autoptr(GSList) list = NULL;
	NarrowRun runs[RUNS];

	for (int i = 0; i < CHANNELS; i++) {
		channels[i] = (struct sr_channel){
			.index = i, .type = SR_CHANNEL_LOGIC, .enabled = TRUE, .name = names[i]
		};
		list = g_slist_append(list, &channels[i]);
	}
	make_noise(runs, seed);

	TriggerSource source = { .channels = list,
		                 .samplerate = SAMPLERATE,
		                 .stages = &(StageTrigger){ .stage_count = 0 },
		                 .decoders = decoders };
	g_autoptr(GArray) whole = fire(pattern, &source, runs, RUNS);
	g_autoptr(GArray) cut = fire(pattern, &source, runs, 1 + seed % 3);

	if (whole)
		g_assert_cmpmem(whole->data, whole->len * sizeof(uint64_t), cut->data,
		                cut->len * sizeof(uint64_t));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = g_strndup((const char *)data, size);
	g_auto(TriggerPattern) pattern = { 0 };
	g_autoptr(GError) error = NULL;

	if (!trigger_pattern_read(&pattern, text, SAMPLERATE, &error))
		g_assert(*error->message);
	else if (pattern.kind)
		try_pattern(&pattern, g_str_hash(text));
	return 0;
}
