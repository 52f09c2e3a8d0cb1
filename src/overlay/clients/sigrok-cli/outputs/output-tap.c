/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/outputs/output-tap.h"

/* sigrok-cli has one session, on one thread. */
static GSList *outputs;

static struct sr_datafeed_header header;
static bool is_header_due, has_ended;

static void feed(void *output, void *packet)
{
	g_autoptr(GString) text = NULL;

	/* The output writes its own file, and keeps a failure for the exit status. */
	output_send(output, packet, &text);
}

void output_tap_receive(G_GNUC_UNUSED const struct sr_dev_inst *device,
                        const struct sr_datafeed_packet *packet, G_GNUC_UNUSED void *unused)
{
	if (packet->type == SR_DF_HEADER) {
		header = *(const struct sr_datafeed_header *)packet->payload;
		is_header_due = true;
		return;
	}
	if (is_header_due)
		g_slist_foreach(outputs, feed,
		                &(struct sr_datafeed_packet){ SR_DF_HEADER, &header });
	is_header_due = false;
	has_ended = packet->type == SR_DF_END;
	if (!has_ended)
		g_slist_foreach(outputs, feed, (void *)packet);
}

void output_tap_add(Output *output)
{
	outputs = g_slist_append(outputs, output);
}

void output_tap_remove(Output *output)
{
	if (has_ended && g_slist_find(outputs, output))
		feed(output, &(struct sr_datafeed_packet){ .type = SR_DF_END });
	outputs = g_slist_remove(outputs, output);
}
