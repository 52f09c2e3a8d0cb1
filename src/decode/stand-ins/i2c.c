/* SPDX-License-Identifier: GPL-3.0-or-later */
/* I2C events as the outputs of the installed i2c. */
#include "decode/stand-ins/kind.h"

#include "decode/stand-ins/digits.h"
#include "decode/stand-ins/objects.h"
#include "protocols/i2c/i2c.h"

enum { CHANNEL_SCL, CHANNEL_SDA };

/* The annotation classes. Each has the packet of the same number. */
enum {
	START,
	REPEATED_START,
	STOP,
	ACK,
	NACK,
	BITS,
	ADDRESS_READ, /* the binary classes are these four */
	ADDRESS_WRITE,
	DATA_READ,
	DATA_WRITE,
};

static const char *const packet_names[] = {
	"START",        "START REPEAT",  "STOP",      "ACK",        "NACK", "BITS",
	"ADDRESS READ", "ADDRESS WRITE", "DATA READ", "DATA WRITE", NULL,
};

static const char *const texts[] = {
	[START] = "Start|S",
	[REPEATED_START] = "Start repeat|Sr",
	[STOP] = "Stop|P",
	[ACK] = "ACK|A",
	[NACK] = "NACK|N",
	[ADDRESS_READ] = "Address read: @|AR: @|@",
	[ADDRESS_WRITE] = "Address write: @|AW: @|@",
	[DATA_READ] = "Data read: @|DR: @|@",
	[DATA_WRITE] = "Data write: @|DW: @|@",
};

typedef struct {
	Outlet *outlet;
	I2c *i2c;
	uint64_t samplerate;
	bool shifts_addresses;
	uint64_t message_start, message_bits;
	uint64_t byte_start; /* of the latest */
	uint64_t bit_length; /* as between its last two clocks */
} State;

static void put_mark(const State *state, Span span, int class)
{
	if (outlet_begin_packets(state->outlet))
		outlet_put_packet(state->outlet, span, class, none(), NULL);
	outlet_put_texts(state->outlet, span, class, texts[class], NULL);
}

/* Bits are numbered, and listed, from the lowest, which comes last. */
static Span bit_span(const State *state, const I2cEvent *event, int bit)
{
	const uint64_t *clock = &event->clocks[I2C_BYTE_BITS - 1 - bit];

	return (Span){ clock[0], bit ? clock[1] : clock[0] + state->bit_length };
}

static PyObject *bit_list(const State *state, const I2cEvent *event)
{
	PyObject *bits[I2C_BYTE_BITS];

	for (int bit = 0; bit < I2C_BYTE_BITS; bit++) {
		Span span = bit_span(state, event, bit);

		bits[bit] = bit_entry(number(event->byte >> bit & 1), span.start, span.end);
	}
	return list_of(I2C_BYTE_BITS, bits);
}

static void put_byte(State *state, const I2cEvent *event)
{
	Outlet *outlet = state->outlet;
	bool is_address = event->kind == I2C_ADDRESS;
	int class = (is_address ? ADDRESS_READ : DATA_READ) + !event->is_read;
	uint8_t value = event->byte >> (is_address && state->shifts_addresses);
	char digits[DIGITS_TEXT_BYTES];

	state->message_bits += I2C_BYTE_BITS;
	state->byte_start = event->clocks[0];
	state->bit_length = event->clocks[I2C_BYTE_BITS - 1] - event->clocks[I2C_BYTE_BITS - 2];

	Span last_bit = bit_span(state, event, 0), span = { state->byte_start, last_bit.end };

	if (outlet_begin_packets(outlet)) {
		if (outlet->wants_details)
			outlet_put_packet(outlet, span, BITS, bit_list(state, event), NULL);
		outlet_put_packet(outlet, span, class, number(value), NULL);
	}
	outlet_put_bytes(outlet, span, class - ADDRESS_READ, &value, 1);
	for (int bit = 0; outlet_shows(outlet, BITS) && bit < I2C_BYTE_BITS; bit++)
		outlet_put_bit(outlet, bit_span(state, event, bit), BITS, event->byte >> bit & 1);
	if (is_address) {
		outlet_put_texts(outlet, last_bit, class,
		                 event->is_read ? "Read|Rd|R" : "Write|Wr|W", NULL);
		span.end = last_bit.start;
	}
	put_digits(digits, value, UPPER_HEX, 2);
	outlet_put_texts(outlet, span, class, texts[class], digits);
}

static void put_stop(const State *state, const I2cEvent *event)
{
	Span last_bits = { event->clock_count ? event->clocks[0] : state->byte_start, event->at };

	outlet_put_bitrate(state->outlet, last_bits, state->message_bits + event->clock_count,
	                   event->at - state->message_start + 1, state->samplerate);
	put_mark(state, (Span){ event->at, event->at }, STOP);
}

static void take_event(void *data, const I2cEvent *event)
{
	State *state = data;

	switch (event->kind) {
	case I2C_START:
	case I2C_REPEATED_START:
		state->message_start = state->byte_start = event->at;
		state->message_bits = 0;
		put_mark(state, (Span){ event->at, event->at },
		         event->kind == I2C_START ? START : REPEATED_START);
		break;
	case I2C_STOP:
		put_stop(state, event);
		break;
	case I2C_ADDRESS:
	case I2C_DATA:
		put_byte(state, event);
		break;
	case I2C_ACK:
	case I2C_NACK:
		put_mark(state, (Span){ event->at, event->at + state->bit_length },
		         event->kind == I2C_ACK ? ACK : NACK);
		break;
	}
}

static void *start(Setup *setup, Outlet *outlet)
{
	I2cSettings settings = { setup_line(setup, CHANNEL_SCL), setup_line(setup, CHANNEL_SDA) };
	bool shifts_addresses = SETUP_CHOICE(setup, "address_format", "unshifted", "shifted");

	if (setup->is_unusable || !settings.scl || !settings.sda)
		return NULL;

	State *state = g_new(State, 1);

	*state = (State){ .outlet = outlet,
		          .i2c = i2c_new(&settings, UINT_MAX, take_event, state),
		          .samplerate = setup->samplerate,
		          .shifts_addresses = shifts_addresses };
	return state;
}

static void free_state(void *state)
{
	i2c_free(((State *)state)->i2c);
	g_free(state);
}

static void feed(void *state, const NarrowRun *runs, size_t count)
{
	i2c_feed(((State *)state)->i2c, runs, count);
}

static void assume_levels(void *state, uint64_t levels)
{
	i2c_assume_levels(((State *)state)->i2c, levels);
}

static void finish(void *state)
{
	i2c_finish(((State *)state)->i2c);
}

const StandInKind i2c_stand_in = {
	.id = "i2c",
	.digest = "bd28a545d42d61b2c82688d8a3c056d0",
	.packet_names = packet_names,
	.start = start,
	.free = free_state,
	.feed = feed,
	.assume_levels = assume_levels,
	.finish = finish,
	.finish_chunk = finish,
};
