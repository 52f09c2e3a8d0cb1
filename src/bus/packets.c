/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/packets.h"

static void send_packet(const BusOutlet *outlet, const PacketNote *note, uint16_t type,
                        const void *payload)
{
	outlet->deliver(outlet->data, &(struct sr_datafeed_packet){ type, payload }, note);
}

void packet_send_event(const BusOutlet *outlet, const PacketNote *note, uint16_t type)
{
	send_packet(outlet, note, type, NULL);
}

void packet_send_header(const BusOutlet *outlet, const PacketNote *note)
{
	struct sr_datafeed_header header = { .feed_version = 1 };

	gettimeofday(&header.starttime, NULL);
	send_packet(outlet, note, SR_DF_HEADER, &header);
}

void packet_send_samplerate(const BusOutlet *outlet, const PacketNote *note, uint64_t samplerate)
{
	g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_new_uint64(samplerate));
	GSList settings = { .data = &(struct sr_config){ SR_CONF_SAMPLERATE, value } };

	send_packet(outlet, note, SR_DF_META, &(struct sr_datafeed_meta){ &settings });
}

void packet_send_logic(const BusOutlet *outlet, const PacketNote *note, void *samples,
                       size_t unitsize, size_t count)
{
	send_packet(outlet, note, SR_DF_LOGIC,
	            &(struct sr_datafeed_logic){ count * unitsize, (uint16_t)unitsize, samples });
}

void packet_send_analog(const BusOutlet *outlet, const PacketNote *note, size_t channel,
                        float *values, size_t count)
{
	const AnalogOutlet *own = &outlet->analog[channel];
	int8_t digits = (int8_t)own->meaning.digits;
	GSList channels = { .data = own->channel };
	struct sr_analog_encoding encoding = {
		.unitsize = sizeof(float),
		.is_signed = TRUE,
		.is_float = TRUE,
		.digits = digits,
		.is_digits_decimal = TRUE,
		.scale = { 1, 1 },
		.offset = { 0, 1 },
	};
	struct sr_analog_meaning meaning = { own->meaning.quantity, own->meaning.unit,
		                             own->meaning.flags, &channels };
	struct sr_datafeed_analog analog = { values, (uint32_t)count, &encoding, &meaning,
		                             &(struct sr_analog_spec){ digits } };

	if (own->channel->enabled)
		send_packet(outlet, note, SR_DF_ANALOG, &analog);
}
