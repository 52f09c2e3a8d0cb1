/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/output-tap.h"

/* sigrok-cli has one session and one file, on one thread. In other clients this stays NULL. */
static Output *unfed_output;

static struct sr_datafeed_header header;
static bool is_header_due;

static void feed(const struct sr_datafeed_packet *packet)
{
	g_autoptr(GString) text = NULL;

	/* The output writes its own file, and keeps a failure for the exit status. */
	output_send(unfed_output, packet, &text);
}

void output_tap_receive(G_GNUC_UNUSED const struct sr_dev_inst *device,
                        const struct sr_datafeed_packet *packet, G_GNUC_UNUSED void *unused)
{
	if (packet->type == SR_DF_HEADER) {
		header = *(const struct sr_datafeed_header *)packet->payload;
		is_header_due = true;
	} else if (unfed_output) {
		if (is_header_due)
			feed(&(struct sr_datafeed_packet){ SR_DF_HEADER, &header });
		is_header_due = false;
		feed(packet);
	}
}

void output_tap_offer(Output *output)
{
	unfed_output = output;
}

void output_tap_withdraw(const Output *output)
{
	if (unfed_output == output)
		unfed_output = NULL;
}
