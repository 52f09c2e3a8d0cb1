/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/can/can-parser.h"

#include <glib.h>

enum { STUFF_RUN = 5, STUFF_RUN_MASK = (1 << STUFF_RUN) - 1, FIXED_STUFF_PERIOD = 5 };
enum { CLASSIC_MAX_BYTES = 8, CRC_17_MAX_BYTES = 16, EOF_BITS = 7, ID_EXTENSION_BITS = 18 };

/* The registers are kept in the top bits of a word, so that one step serves all three. */
static const unsigned crc_widths[CAN_CRC_KINDS] = { 15, 17, 21 };
static const uint32_t crc_polynomials[CAN_CRC_KINDS] = { 0x4599U << 17, 0x1685bU << 15,
	                                                 0x102899U << 11 };
#define FD_CRC_START (UINT32_C(1) << 31)

static inline void add_to_crc(CanParser *parser, CanCrcKind kind, bool level)
{
	uint32_t crc = parser->crcs[kind];

	parser->crcs[kind] = crc << 1 ^ (-(crc >> 31 ^ level) & crc_polynomials[kind]);
}

static CanCrcKind crc_kind(const CanFrame *frame)
{
	if (!frame->is_fd)
		return CAN_CRC_15;
	return frame->length <= CRC_17_MAX_BYTES ? CAN_CRC_17 : CAN_CRC_21;
}

static inline void report(const CanParser *parser, CanEventKind kind, uint64_t first, uint64_t at,
                          uint32_t value)
{
	if (parser->wanted & kind)
		parser->sink(parser->data, &(CanEvent){ kind, parser->frame.field, first, at,
		                                        MAX(at, parser->known_from),
		                                        parser->is_fast, value, &parser->frame });
}

static void report_error(CanParser *parser, uint64_t first, uint64_t at, unsigned error)
{
	parser->frame.errors |= error;
	report(parser, CAN_ERROR, first, at, error);
}

static unsigned field_bits(const CanFrame *frame)
{
	switch (frame->field) {
	case CAN_BASE_ID:
		return 11;
	case CAN_ID_EXTENSION:
		return ID_EXTENSION_BITS;
	case CAN_DLC:
	case CAN_STUFF_COUNT:
		return 4;
	case CAN_DATA_BYTE:
		return 8;
	case CAN_CRC:
		return frame->crc_bits;
	case CAN_EOF:
		return EOF_BITS;
	default:
		return 1;
	}
}

static CanField next_field(const CanFrame *frame)
{
	switch (frame->field) {
	case CAN_IDE:
		return frame->is_extended ? CAN_ID_EXTENSION : CAN_FDF;
	case CAN_FDF:
		return frame->is_fd || frame->is_extended ? CAN_RESERVED : CAN_DLC;
	case CAN_RESERVED:
		return frame->is_fd ? CAN_BRS : CAN_DLC;
	case CAN_DLC:
	case CAN_DATA_BYTE:
		if (!frame->is_remote && frame->data_count < frame->length)
			return CAN_DATA_BYTE;
		return frame->is_fd ? CAN_STUFF_COUNT : CAN_CRC;
	default:
		return frame->field + 1;
	}
}

static void enter_field(CanParser *parser, CanField field)
{
	parser->frame.field = field;
	parser->value = parser->bits_read = 0;
	parser->bits_wanted = field_bits(&parser->frame);
}

void can_parser_begin(CanParser *parser, uint64_t start)
{
	*parser = (CanParser){ .wanted = parser->wanted,
		               .sink = parser->sink,
		               .data = parser->data,
		               .known_from = parser->known_from,
		               .frame.start = start,
		               .recent_bits = 1,
		               .crcs = { 0, FD_CRC_START, FD_CRC_START } };
	enter_field(parser, CAN_SOF);
}

static void store_dlc(CanFrame *frame, unsigned dlc)
{
	static const uint8_t fd_lengths[] = { 12, 16, 20, 24, 32, 48, 64 };

	frame->dlc = dlc;
	frame->length = frame->is_fd && dlc > CLASSIC_MAX_BYTES
	                        ? fd_lengths[dlc - CLASSIC_MAX_BYTES - 1]
	                        : MIN(dlc, CLASSIC_MAX_BYTES);
	frame->crc_bits = crc_widths[crc_kind(frame)];
}

static void store_field(CanFrame *frame, uint32_t value)
{
	switch (frame->field) {
	case CAN_BASE_ID:
	case CAN_ID_EXTENSION:
		frame->id = frame->id << ID_EXTENSION_BITS | value;
		break;
	case CAN_RTR_OR_SRR:
	case CAN_EXTENDED_RTR:
		frame->is_remote = value;
		break;
	case CAN_IDE:
		frame->is_extended = value;
		frame->is_remote &= !value;
		break;
	case CAN_FDF:
		frame->is_fd = value;
		frame->is_remote &= !value;
		break;
	case CAN_BRS:
		frame->switches_rate = value;
		break;
	case CAN_ESI:
		frame->is_error_passive = value;
		break;
	case CAN_DLC:
		store_dlc(frame, value);
		break;
	case CAN_DATA_BYTE:
		frame->data[frame->data_count++] = (uint8_t)value;
		break;
	default:
		break;
	}
}

/* The number of stuff bits modulo 8 in Gray code, and a bit for even parity. */
static uint32_t stuff_count_code(unsigned stuff_bits)
{
	unsigned count = stuff_bits % 8;

	return (count ^ count >> 1) << 1 | (count & 1);
}

static unsigned error_in_field(const CanParser *parser)
{
	const CanFrame *frame = &parser->frame;
	uint32_t value = parser->value;

	switch (frame->field) {
	case CAN_SOF:
		return value ? CAN_FORM_ERROR : 0;
	case CAN_CRC:
		return parser->is_count_wrong || value != parser->crcs[crc_kind(frame)] >>
		                                                  (32 - frame->crc_bits)
		               ? CAN_CRC_ERROR
		               : 0;
	case CAN_ACK:
		return value ? CAN_NO_ACK : 0;
	case CAN_CRC_DELIMITER:
	case CAN_ACK_DELIMITER:
	case CAN_EOF:
		return value == (1U << parser->bits_wanted) - 1 ? 0 : CAN_FORM_ERROR;
	default:
		return 0;
	}
}

static CanProgress end_field(CanParser *parser, uint64_t at)
{
	CanFrame *frame = &parser->frame;
	unsigned error = error_in_field(parser);

	store_field(frame, parser->value);
	report(parser, CAN_FIELD, parser->field_start, at, parser->value);
	if (error)
		report_error(parser, parser->field_start, at, error);
	if (error == CAN_FORM_ERROR)
		return frame->field == CAN_SOF ? CAN_FRAME_WAS_SPIKE : CAN_FRAME_IS_BROKEN;
	if (frame->field == CAN_STUFF_COUNT)
		parser->is_count_wrong = parser->value != stuff_count_code(parser->stuff_bits);
	if (frame->field == CAN_CRC_DELIMITER) {
		parser->is_fast = false;
		parser->has_spare_ack_bit = frame->is_fd;
	}
	enter_field(parser, next_field(frame));
	return frame->field == CAN_NO_FIELD ? CAN_FRAME_IS_WHOLE : CAN_FRAME_GOES_ON;
}

static inline CanProgress add_to_field(CanParser *parser, uint64_t at, bool level)
{
	if (!parser->bits_read)
		parser->field_start = at;
	parser->value = 2 * parser->value + level;
	return ++parser->bits_read == parser->bits_wanted ? end_field(parser, at)
	                                                  : CAN_FRAME_GOES_ON;
}

/* In CAN FD the acknowledge may come a bit late or last two bits, as the nodes' phases differ. */
static CanProgress add_to_fd_acknowledge(CanParser *parser, uint64_t at, bool level)
{
	if (parser->frame.field == CAN_ACK_DELIMITER) {
		parser->has_spare_ack_bit = false;
		return level ? add_to_field(parser, at, level) : CAN_FRAME_GOES_ON;
	}
	if (level && !parser->value) {
		parser->value = 1;
		parser->field_start = at;
		return CAN_FRAME_GOES_ON;
	}
	if (level) {
		parser->known_from = MAX(parser->known_from, at);
		end_field(parser, parser->field_start);
		parser->has_spare_ack_bit = false;
	}
	parser->value = 0;
	return add_to_field(parser, at, level);
}

/* The CRC field of CAN FD has a stuff bit before every fourth bit, whatever their levels. */
static inline bool has_fixed_stuffing(const CanFrame *frame)
{
	return frame->field >= CAN_STUFF_COUNT && frame->is_fd;
}

static inline bool is_stuff_bit_due(CanParser *parser)
{
	CanField field = parser->frame.field;

	if (has_fixed_stuffing(&parser->frame))
		return field <= CAN_CRC && parser->fixed_stuff_phase++ % FIXED_STUFF_PERIOD == 0;
	/* Adding 1 turns five ones into 0, and five zeros into 1. */
	return ((parser->recent_bits + 1) & STUFF_RUN_MASK) <= 1 && field > CAN_SOF &&
	       field <= CAN_CRC_DELIMITER;
}

static CanProgress take_stuff_bit(CanParser *parser, uint64_t at, bool level)
{
	if (level == (parser->recent_bits >> 1 & 1)) {
		report(parser, CAN_BIT, at, at, level);
		report_error(parser, at, at, CAN_STUFF_ERROR);
		return CAN_FRAME_IS_BROKEN;
	}
	report(parser, CAN_STUFF_BIT, at, at, level);
	if (!has_fixed_stuffing(&parser->frame)) {
		parser->stuff_bits++;
		add_to_crc(parser, CAN_CRC_17, level);
		add_to_crc(parser, CAN_CRC_21, level);
	}
	return CAN_FRAME_GOES_ON;
}

CanProgress can_parser_take(CanParser *parser, uint64_t at, bool level)
{
	bool is_stuff_bit = is_stuff_bit_due(parser);

	parser->recent_bits = 2 * parser->recent_bits + level;
	if (is_stuff_bit)
		return take_stuff_bit(parser, at, level);
	if (parser->frame.field == CAN_BRS)
		parser->is_fast = level;
	report(parser, CAN_BIT, at, at, level);
	if (parser->frame.field < CAN_CRC) {
		add_to_crc(parser, CAN_CRC_15, level);
		add_to_crc(parser, CAN_CRC_17, level);
		add_to_crc(parser, CAN_CRC_21, level);
	}
	return parser->has_spare_ack_bit ? add_to_fd_acknowledge(parser, at, level)
	                                 : add_to_field(parser, at, level);
}

void can_parser_end(CanParser *parser, uint64_t at, uint64_t end)
{
	parser->frame.end = end;
	report(parser, CAN_FRAME, parser->frame.start, at, 0);
}
