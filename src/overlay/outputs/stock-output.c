/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/outputs/stock-output.h"

#include "base/log.h"
#include "base/si.h"
#include "overlay/library/failure.h"
#include "overlay/library/real.h"
#include "overlay/outputs/stock-formats.h"
#include "overlay/sessions/device.h"
#include "runs/bit-packer.h"

/* An LA8 file starts with a byte n, for a rate of 100 MHz / (n + 1). */
enum { LA8_CLOCK_HZ = 100000000, LA8_NO_RATE = 0xff };

/* Which packets a client may show through the analog output, if this output has no text. */
typedef enum { SHOWS_ALL, SHOWS_ALL_BUT_RATE, SHOWS_NOTHING } AnalogFallback;

struct StockOutput {
	const struct sr_output *real, *analog;
	const struct sr_dev_inst *device;
	AnalogFallback fallback;
	bool is_la8_of_our_device, owes_la8_rate;
	BitPacker *packer; /* or NULL */
};

static AnalogFallback fallback_for(const char *id, const Device *device)
{
	if (!device)
		return SHOWS_ALL;
	if (!stock_format_is_display(id) && !g_str_equal(id, "analog"))
		return SHOWS_NOTHING;
	/* The users of a display also expect an input's rate. */
	return device->driver ? SHOWS_ALL_BUT_RATE : SHOWS_ALL;
}

/* wavedrom takes a channel's place in the list for its bit, but a .sr file may lack some bits. */
static BitPacker *packer_for(const char *id, const struct sr_dev_inst *device)
{
	g_autoptr(GArray) bits = g_array_new(FALSE, FALSE, sizeof(size_t));
	bool has_holes = false;

	if (!g_str_equal(id, "wavedrom") || !device_find(device))
		return NULL;
	for (GSList *each = sr_dev_inst_channels_get(device); each; each = each->next) {
		const struct sr_channel *channel = each->data;
		size_t bit = (size_t)channel->index;

		if (channel->type != SR_CHANNEL_LOGIC)
			continue;
		has_holes |= bit != bits->len;
		g_array_append_val(bits, bit);
	}
	return has_holes ? bit_packer_new(&g_array_index(bits, size_t, 0), bits->len) : NULL;
}

StockOutput *stock_output_new(const struct sr_output *real, const char *id,
                              const struct sr_dev_inst *device, bool adds_analog)
{
	StockOutput *output = g_new0(StockOutput, 1);

	output->real = real;
	output->device = device;
	output->fallback = fallback_for(id, device_find(device));
	output->packer = packer_for(id, device);
	output->is_la8_of_our_device = device_find(device) && g_str_equal(id, "chronovu-la8");
	/* libsigrok 0.5.2 frees an option twice if there are two analog outputs. */
	if (adds_analog && !g_str_equal(id, "analog"))
		output->analog =
			REAL(sr_output_new)(REAL(sr_output_find)("analog"), NULL, device, NULL);
	return output;
}

static char la8_rate_byte(const Device *device)
{
	uint64_t rate = device ? device->samplerate : 0;

	for (unsigned divisor = 1; divisor <= LA8_NO_RATE; divisor++)
		if (rate == LA8_CLOCK_HZ / divisor)
			return (char)(divisor - 1);
	log_notice(
		"a ChronoVu LA8 file cannot state a rate of %s, only 100 MHz divided by 1 to 255",
		si((double)rate, "Hz").text);
	return (char)LA8_NO_RATE;
}

/*
 * At the header, chronovu-la8 asks the device's driver for the rate. An input has none by then,
 * and in a libsigrok linked with -Bsymbolic-functions the question does not reach us at all. So
 * that output is not sent the header, and its first byte is written here, once the rate has come.
 */
static int send_to_real(StockOutput *output, const struct sr_datafeed_packet *packet,
                        GString **text)
{
	*text = NULL;
	if (output->is_la8_of_our_device && packet->type == SR_DF_HEADER) {
		output->owes_la8_rate = true;
		return SR_OK;
	}

	int status = stock_status(REAL(sr_output_send)(output->real, packet, text));

	if (status == SR_OK && output->owes_la8_rate && (*text || packet->type == SR_DF_END)) {
		*text = g_string_prepend_c(*text ? *text : g_string_new(NULL),
		                           la8_rate_byte(device_find(output->device)));
		output->owes_la8_rate = false;
	}
	return status;
}

static int send_packed(StockOutput *output, const struct sr_datafeed_logic *logic, GString **text)
{
	Samples packed = bit_packer_pack(output->packer,
	                                 &(Samples){ logic->data, logic->unitsize,
	                                             logic->length / logic->unitsize, NULL, 0 });
	struct sr_datafeed_logic own = { packed.count * packed.size, (uint16_t)packed.size,
		                         (void *)packed.data };

	return send_to_real(output, &(struct sr_datafeed_packet){ SR_DF_LOGIC, &own }, text);
}

int stock_output_send(StockOutput *output, const struct sr_datafeed_packet *packet, GString **text)
{
	int status = output->packer && packet->type == SR_DF_LOGIC
	                     ? send_packed(output, packet->payload, text)
	                     : send_to_real(output, packet, text);

	if (status != SR_OK || *text)
		return status;
	/* An empty text keeps the client from turning to the analog output. */
	if (output->fallback == SHOWS_NOTHING ||
	    (output->fallback == SHOWS_ALL_BUT_RATE && packet->type == SR_DF_META))
		*text = g_string_new(NULL);
	else if (output->analog)
		REAL(sr_output_send)(output->analog, packet, text);
	return SR_OK;
}

int stock_output_free(StockOutput *output)
{
	int status = stock_status(REAL(sr_output_free)(output->real));

	if (output->analog)
		REAL(sr_output_free)(output->analog);
	bit_packer_free(output->packer);
	g_free(output);
	return status;
}
