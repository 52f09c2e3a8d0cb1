/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Captures 10 ms from a ScanaPLUS and counts each channel's edges. It knows only libsigrok:
 *
 *     cc count-edges.c -o count-edges $(pkg-config --cflags --libs libsigrok)
 *     edgewise ./count-edges              # the simulated device
 *     edgewise ./count-edges 0403.6014    # a real one
 */
#include <libsigrok/libsigrok.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 9, SAMPLES = 1000000 };

typedef struct {
	uint64_t samples, edges[CHANNELS];
	unsigned levels;
} Tally;

static void on_packet(G_GNUC_UNUSED const struct sr_dev_inst *device,
                      const struct sr_datafeed_packet *packet, void *data)
{
	const struct sr_datafeed_logic *logic = packet->payload;
	Tally *tally = data;

	for (uint64_t at = 0; packet->type == SR_DF_LOGIC && at < logic->length;
	     at += logic->unitsize) {
		const uint8_t *sample = (const uint8_t *)logic->data + at;
		unsigned levels = sample[0] | (unsigned)sample[1] << 8;
		unsigned changed = tally->samples++ ? levels ^ tally->levels : 0;

		for (int channel = 0; channel < CHANNELS; channel++)
			tally->edges[channel] += changed >> channel & 1;
		tally->levels = levels;
	}
}

static struct sr_dev_inst *find_device(struct sr_context *context, const char *conn)
{
	struct sr_dev_driver **driver = sr_driver_list(context);

	while (*driver && strcmp((*driver)->name, "scanaplus") != 0)
		driver++;
	if (!*driver || sr_driver_init(context, *driver) != SR_OK) {
		fputs("There is no scanaplus driver: run this under edgewise.\n", stderr);
		return NULL;
	}

	g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_new_string(conn));
	struct sr_config option = { SR_CONF_CONN, value };
	g_autoptr(GSList) devices = sr_driver_scan(*driver, &(GSList){ .data = &option });

	if (!devices)
		fprintf(stderr, "There is no ScanaPLUS at %s.\n", conn);
	return devices ? devices->data : NULL;
}

static bool capture(struct sr_context *context, struct sr_dev_inst *device, Tally *tally)
{
	struct sr_session *session;

	if (sr_dev_open(device) != SR_OK)
		return false;
	sr_config_set(device, NULL, SR_CONF_LIMIT_SAMPLES, g_variant_new_uint64(SAMPLES));
	sr_session_new(context, &session);
	sr_session_dev_add(session, device);
	sr_session_datafeed_callback_add(session, on_packet, tally);

	bool is_complete = sr_session_start(session) == SR_OK && sr_session_run(session) == SR_OK;

	sr_session_destroy(session);
	sr_dev_close(device);
	return is_complete;
}

int main(int argc, char **argv)
{
	struct sr_context *context;
	Tally tally = { 0 };

	if (sr_init(&context) != SR_OK)
		return EXIT_FAILURE;

	struct sr_dev_inst *device = find_device(context, argc > 1 ? argv[1] : "sim");
	bool is_complete = device && capture(context, device, &tally);

	for (int channel = 0; is_complete && channel < CHANNELS; channel++)
		printf("channel %d: %" PRIu64 " edges\n", channel + 1, tally.edges[channel]);
	sr_exit(context);
	return is_complete ? EXIT_SUCCESS : EXIT_FAILURE;
}
