/* SPDX-License-Identifier: GPL-3.0-or-later */
/* CAN events as the annotations of the installed can. */
#include "decode/stand-ins/kind.h"

#include "decode/stand-ins/digits.h"
#include "protocols/can/can.h"

/* The annotation classes. */
enum {
	DATA,
	SOF,
	END_OF_FRAME,
	ID,
	EXTENDED_ID,
	FULL_ID,
	IDE,
	RESERVED_BIT,
	RTR,
	SRR,
	DLC,
	CRC,
	CRC_DELIMITER,
	ACK_SLOT,
	ACK_DELIMITER,
	STUFF_BIT,
	WARNING,
	BIT,
};

enum { VALUE_BYTES = 32, CLASSIC_MAX_DLC = 8, FIRST_FORBIDDEN_ID = 0x7f0 };

#define RTR_TEXTS "Remote transmission request: @ frame|RTR: @ frame|RTR"
#define RB0_TEXTS "Reserved bit 0: @|RB0: @|RB0"
#define RB1_TEXTS "Reserved bit 1: @|RB1: @|RB1"

/* The fields that are shown the same way in every frame, with their value in decimal. */
static const struct {
	int class;
	const char *texts;
} plain_fields[CAN_NO_FIELD] = {
	[CAN_SOF] = { SOF, "Start of frame|SOF|S" },
	[CAN_BRS] = { RESERVED_BIT, "Bit rate switch: @|BRS: @|BRS" },
	[CAN_ESI] = { RESERVED_BIT, "Error state indicator: @|ESI: @|ESI" },
	[CAN_DLC] = { DLC, "Data length code: @|DLC: @|DLC" },
	[CAN_CRC_DELIMITER] = { CRC_DELIMITER, "CRC delimiter: @|CRC d: @|CRC d" },
	[CAN_ACK_DELIMITER] = { ACK_DELIMITER, "ACK delimiter: @|ACK d: @|ACK d" },
	[CAN_EOF] = { END_OF_FRAME, "End of frame|EOF|E" },
};

static const char *const form_warnings[CAN_NO_FIELD] = {
	[CAN_SOF] = "Start of frame (SOF) must be a dominant bit",
	[CAN_CRC_DELIMITER] = "CRC delimiter must be a recessive bit",
	[CAN_ACK_DELIMITER] = "ACK delimiter must be a recessive bit",
	[CAN_EOF] = "End of frame (EOF) must be 7 recessive bits",
};

typedef struct {
	Outlet *outlet;
	Can *can;
	uint64_t before_point[2], after_point[2]; /* a bit's samples, at each of the two rates */
	/* The bit in the place of RTR, whose meaning only later bits tell. */
	Span request_span;
	bool request;
	/* Data bytes are shown together, once the last has come. */
	Span byte_spans[CAN_MAX_DATA_BYTES];
	uint64_t crc_field_start;
} State;

static void put_decimal(const State *state, Span span, int class, const char *texts, uint32_t value)
{
	char digits[VALUE_BYTES];

	put_digits(digits, value, DECIMAL, 1);
	outlet_put_texts(state->outlet, span, class, texts, digits);
}

static void put_identifier(const State *state, Span span, int class, const char *texts, uint32_t id)
{
	char value[VALUE_BYTES], *out = put_digits(value, id, DECIMAL, 1);

	stpcpy(put_digits(stpcpy(out, " (0x"), id, LOWER_HEX, 1), ")");
	outlet_put_texts(state->outlet, span, class, texts, value);
}

static void put_request(const State *state)
{
	outlet_put_texts(state->outlet, state->request_span, RTR, RTR_TEXTS,
	                 state->request ? "remote" : "data");
}

static void put_format_bit(const State *state, Span span, const CanFrame *frame)
{
	put_decimal(state, span, RESERVED_BIT,
	            frame->is_fd         ? "Flexible data format: @|FDF: @|FDF"
	            : frame->is_extended ? RB1_TEXTS
	                                 : RB0_TEXTS,
	            frame->is_fd);
	if (frame->is_fd && frame->is_extended)
		put_decimal(state, state->request_span, RESERVED_BIT, RB1_TEXTS, state->request);
	else if (frame->is_fd)
		outlet_put_texts(state->outlet, state->request_span, RTR,
		                 "Substitute remote request|SRR", NULL);
	else if (!frame->is_extended)
		put_request(state);
}

static void put_data(const State *state, const CanFrame *frame)
{
	for (unsigned i = 0; outlet_shows(state->outlet, DATA) && i < frame->data_count; i++) {
		char value[VALUE_BYTES], *out = put_digits(value, i, DECIMAL, 1);

		put_digits(stpcpy(out, ": 0x"), frame->data[i], LOWER_HEX, 2);
		outlet_put_texts(state->outlet, state->byte_spans[i], DATA, "Data byte @|DB @|DB",
		                 value);
	}
}

static void put_crc(const State *state, Span span, const CanEvent *event)
{
	unsigned bits = event->frame->crc_bits;
	char value[VALUE_BYTES];

	put_digits(value, event->value, LOWER_HEX, 4);
	outlet_put_texts(state->outlet, span, CRC,
	                 bits == 15   ? "CRC-15 sequence: 0x@|CRC-15: 0x@|CRC-15"
	                 : bits == 17 ? "CRC-17 sequence: 0x@|CRC-17: 0x@|CRC-17"
	                              : "CRC-21 sequence: 0x@|CRC-21: 0x@|CRC-21",
	                 value);
}

static void put_header_field(State *state, Span span, const CanEvent *event)
{
	const CanFrame *frame = event->frame;

	switch (event->field) {
	case CAN_BASE_ID:
		put_identifier(state, span, ID, "Identifier: @|ID: @|ID", event->value);
		if (event->value >= FIRST_FORBIDDEN_ID)
			outlet_put_text(state->outlet, span, WARNING,
			                "Identifier bits 10..4 must not be all recessive");
		break;
	case CAN_RTR_OR_SRR:
	case CAN_EXTENDED_RTR:
		state->request_span = span;
		state->request = event->value;
		if (frame->is_extended)
			put_request(state);
		break;
	case CAN_IDE:
		outlet_put_texts(state->outlet, span, IDE,
		                 "Identifier extension bit: @ frame|IDE: @ frame|IDE",
		                 frame->is_extended ? "extended" : "standard");
		break;
	case CAN_ID_EXTENSION:
		put_identifier(state, span, EXTENDED_ID,
		               "Extended Identifier: @|Extended ID: @|Extended ID|EID",
		               event->value);
		put_identifier(state, span, FULL_ID, "Full Identifier: @|Full ID: @|Full ID|FID",
		               frame->id);
		put_decimal(state, state->request_span, SRR,
		            "Substitute remote request: @|SRR: @|SRR", state->request);
		break;
	case CAN_FDF:
		put_format_bit(state, span, frame);
		break;
	case CAN_RESERVED:
		put_decimal(state, span, RESERVED_BIT,
		            frame->is_extended ? RB0_TEXTS : "Reserved: @|R0: @|R0", event->value);
		break;
	default:
		break;
	}
}

static void put_field(State *state, Span span, const CanEvent *event)
{
	const CanFrame *frame = event->frame;

	if (plain_fields[event->field].texts)
		put_decimal(state, span, plain_fields[event->field].class,
		            plain_fields[event->field].texts, event->value);
	switch (event->field) {
	case CAN_DLC:
		if (frame->dlc > CLASSIC_MAX_DLC && !frame->is_fd && !frame->is_extended)
			outlet_put_text(state->outlet, span, WARNING,
			                "Data length code (DLC) > 8 is not allowed");
		break;
	case CAN_DATA_BYTE:
		state->byte_spans[frame->data_count - 1] = span;
		if (frame->data_count == frame->length)
			put_data(state, frame);
		break;
	case CAN_STUFF_COUNT:
		state->crc_field_start = span.start;
		break;
	case CAN_CRC:
		put_crc(state, span, event);
		break;
	case CAN_ACK:
		outlet_put_texts(state->outlet, span, ACK_SLOT, "ACK slot: @|ACK s: @|ACK s",
		                 event->value ? "NACK" : "ACK");
		break;
	default:
		put_header_field(state, span, event);
	}
}

static void put_error(const State *state, Span span, const CanEvent *event)
{
	if (event->field == CAN_DATA_BYTE)
		put_data(state, event->frame);
	if (event->value == CAN_CRC_ERROR)
		outlet_put_text(state->outlet, span, WARNING, "CRC is invalid");
	else if (event->value == CAN_STUFF_ERROR)
		outlet_put_texts(
			state->outlet, span, WARNING,
			"Stuff error: this bit must differ from the one before|Stuff error", NULL);
	else if (event->value == CAN_FORM_ERROR)
		outlet_put_text(state->outlet, span, WARNING, form_warnings[event->field]);
}

static void take_event(void *data, const CanEvent *event)
{
	State *state = data;
	Span span = { event->first - state->before_point[event->is_fast],
		      event->at + state->after_point[event->is_fast] };

	/* The stuff count of CAN FD has no class of its own, and is shown as part of the CRC. */
	if (event->field == CAN_CRC && event->frame->is_fd && event->first != event->at)
		span.start = state->crc_field_start;
	if (event->kind == CAN_FIELD)
		put_field(state, span, event);
	else if (event->kind == CAN_ERROR)
		put_error(state, span, event);
	else
		outlet_put_bit(state->outlet, span, event->kind == CAN_BIT ? BIT : STUFF_BIT,
		               event->value);
}

static void *start(Setup *setup, Outlet *outlet)
{
	CanSettings settings = { setup_line(setup, 0),
		                 setup_samples_per_bit(setup, "nominal_bitrate"),
		                 setup_samples_per_bit(setup, "fast_bitrate"),
		                 setup_real(setup, "sample_point") };
	unsigned wanted = CAN_FIELD | CAN_ERROR | (outlet_shows(outlet, BIT) ? CAN_BIT : 0) |
	                  (outlet_shows(outlet, STUFF_BIT) ? CAN_STUFF_BIT : 0);

	if (setup->is_unusable || !can_settings_are_valid(&settings))
		return NULL;

	State *state = g_new(State, 1);

	*state = (State){ .outlet = outlet, .can = can_new(&settings, wanted, take_event, state) };
	for (int is_fast = false; is_fast <= true; is_fast++) {
		double length = can_bit_samples(&settings, is_fast);
		double delay = can_sample_delay(&settings, is_fast);

		state->before_point[is_fast] = (uint64_t)delay;
		state->after_point[is_fast] = (uint64_t)(length - delay);
	}
	return state;
}

static void free_state(void *state)
{
	can_free(((State *)state)->can);
	g_free(state);
}

static void feed(void *state, const NarrowRun *runs, size_t count)
{
	can_feed(((State *)state)->can, runs, count);
}

static void finish(void *state)
{
	can_finish(((State *)state)->can);
}

const StandInKind can_stand_in = {
	.id = "can",
	.digest = "4cd5b39d4e9c4bbafa0c77d79025a5ce",
	.start = start,
	.free = free_state,
	.feed = feed,
	.finish = finish,
};
