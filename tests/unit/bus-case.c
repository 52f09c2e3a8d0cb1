/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus-case.h"

#include <inttypes.h>

#include "bus/protocol-inputs.h"
#include "bus/triggers/trigger-pattern.h"
#include "protocols/listener.h"

enum { CHANNELS = 8 };

typedef struct {
	Listener *listener;
	GString *lanes[MAX_LANES];
	uint64_t promised[MAX_LANES];
} Hearing;

typedef struct {
	const TriggerKind *kind;
	void *watcher;
	GArray *fired;
	uint64_t position;
} Watching;

static const GSList *device_channels(void)
{
	static char names[CHANNELS][2];
	static struct sr_channel channels[CHANNELS];
	static GSList links[CHANNELS];

	for (int i = 0; i < CHANNELS; i++) {
		names[i][0] = (char)('0' + i);
		channels[i] = (struct sr_channel){
			.index = i, .type = SR_CHANNEL_LOGIC, .enabled = TRUE, .name = names[i]
		};
		links[i] = (GSList){ &channels[i], i + 1 < CHANNELS ? &links[i + 1] : NULL };
	}
	return links;
}

void describe_transaction(GString *text, const Transaction *transaction)
{
	g_string_append_printf(text, "%" PRIu64 "-%" PRIu64 " %s", transaction->start,
	                       transaction->end, transaction->type);
	for (NumberField field = 0; field < NUMBER_FIELDS; field++)
		if (transaction->known_numbers & BIT(field) &&
		    (field < FIRST_FLAG_FIELD || transaction->numbers[field]))
			g_string_append_printf(text, " %s=%u", number_field_names[field],
			                       transaction->numbers[field]);
	for (WordsField field = 0; field < WORDS_FIELDS; field++) {
		if (transaction->words[field] && transaction->size)
			g_string_append_printf(text, " %s=", words_field_names[field]);
		for (size_t i = 0; transaction->words[field] && i < transaction->size; i++)
			g_string_append_printf(text, "%02X", transaction->words[field][i]);
	}
	for (Fault fault = 0; fault < FAULT_KINDS; fault++)
		if (transaction->faults & BIT(fault))
			g_string_append_printf(text, " %s", fault_names[fault]);
	g_string_append_printf(text, "%s%s\n", transaction->text ? " text" : "",
	                       transaction->is_continuation ? " continued" : "");
}

static void take_transaction(void *data, const Transaction *transaction)
{
	Hearing *hearing = data;

	g_assert_cmpuint(transaction->start, >=, hearing->promised[transaction->lane]);
	describe_transaction(hearing->lanes[transaction->lane], transaction);
}

static void hear(void *data, const NarrowRun *runs, size_t count)
{
	Hearing *hearing = data;

	listener_feed(hearing->listener, runs, count);
	for (unsigned lane = 0; lane < MAX_LANES; lane++)
		hearing->promised[lane] =
			MAX(hearing->promised[lane], listener_next_start(hearing->listener, lane));
}

char *transactions_of(const Wave *wave, const char *bus, GRand *random)
{
	g_auto(GStrv) words = g_strsplit(bus, " ", 0);
	g_auto(ProtocolSettings) settings = { 0 };
	g_autoptr(GError) error = NULL;
	Hearing hearing = { .lanes = { g_string_new(NULL), g_string_new(NULL) } };

	protocol_settings_init(&settings, protocol_named(words[0]));
	if (protocol_settings_read_all(&settings, words + 1, &error) &&
	    protocol_inputs_connect(&settings, bus, device_channels(), &error))
		hearing.listener = listener_new(
			&settings, BUS_CASE_RATE,
			&(TransactionSink){ NULL, take_transaction, &hearing }, &error);
	g_assert_no_error(error);
	wave_play(wave, random, hear, &hearing);
	listener_finish(hearing.listener);
	listener_free(hearing.listener);
	g_string_append(hearing.lanes[0], hearing.lanes[1]->str);
	g_string_free(hearing.lanes[1], TRUE);
	return g_string_free(hearing.lanes[0], FALSE);
}

/* The gate can mark only a sample that it has not passed on yet. */
static void watch(void *data, const NarrowRun *runs, size_t count)
{
	Watching *watching = data;
	guint first = watching->fired->len;
	uint64_t start = watching->position;

	watching->kind->watch(watching->watcher, runs, count, watching->fired);
	for (size_t i = 0; i < count; i++)
		watching->position += runs[i].length;
	for (guint i = first; i < watching->fired->len; i++) {
		g_assert_cmpuint(g_array_index(watching->fired, uint64_t, i), >=, start);
		g_assert_cmpuint(g_array_index(watching->fired, uint64_t, i), <,
		                 watching->position);
	}
}

char *firings_of(const Wave *wave, const char *pattern, const char *const *decoders, GRand *random)
{
	g_auto(TriggerPattern) read = { 0 };
	g_autoptr(GError) error = NULL;
	g_autoptr(GArray) fired = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	TriggerSource source = { .channels = device_channels(),
		                 .samplerate = BUS_CASE_RATE,
		                 .stages = &(StageTrigger){ .stage_count = 0 },
		                 .decoders = decoders };
	void *watcher = trigger_pattern_read(&read, pattern, BUS_CASE_RATE, &error)
	                        ? read.kind->open(read.text, &source, &(ChannelPick){ 0 }, &error)
	                        : NULL;

	if (!watcher)
		return g_strdup(error->message);

	GString *text = g_string_new(NULL);

	wave_play(wave, random, watch, &(Watching){ read.kind, watcher, fired, 0 });
	read.kind->close(watcher);
	for (guint i = 0; i < fired->len; i++)
		g_string_append_printf(text, "%" PRIu64 " ", g_array_index(fired, uint64_t, i));
	return g_string_free(text, FALSE);
}
