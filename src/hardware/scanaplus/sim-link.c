/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/sim-link.h"

#include "hardware/scanaplus/sim-signals.h"

typedef struct {
	Link link;
	GByteArray *period;
} SimLink;

static bool start(G_GNUC_UNUSED Link *link, G_GNUC_UNUSED const InputSetup *setup,
                  G_GNUC_UNUSED GError **error)
{
	return true;
}

static void send_warm_up(const LinkReceiver *receiver)
{
	g_autofree uint8_t *records = g_malloc(WARM_UP_BYTES);

	for (size_t at = 0; at < WARM_UP_BYTES; at += RECORD_BYTES)
		record_encode(records + at, 0, RECORD_MAX_SAMPLES);
	receiver->receive(receiver->data, records, WARM_UP_BYTES);
}

static bool stream(Link *link, const LinkReceiver *receiver, G_GNUC_UNUSED GError **error)
{
	const GByteArray *period = ((SimLink *)link)->period;
	uint64_t samples = stream_count_samples(WARM_UP_BYTES, period->data, period->len);
	int64_t duration = (int64_t)(samples * G_USEC_PER_SEC / SCANAPLUS_SAMPLERATE);

	send_warm_up(receiver);
	for (int64_t due = g_get_monotonic_time(); receiver->wants_more(receiver->data);
	     due += duration) {
		int64_t early = due - g_get_monotonic_time();

		if (early > 0)
			g_usleep((gulong)early);
		receiver->receive(receiver->data, period->data, period->len);
	}
	return true;
}

static void close_link(Link *link)
{
	g_byte_array_unref(((SimLink *)link)->period);
	g_free(link);
}

Link *sim_link_open(void)
{
	SimLink *sim = g_new(SimLink, 1);

	*sim = (SimLink){ { .start = start, .stream = stream, .close = close_link },
		          sim_signals_encode() };
	return &sim->link;
}
