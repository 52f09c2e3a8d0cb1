/* SPDX-License-Identifier: GPL-3.0-or-later */
/* From the bits of one CAN frame to its fields: stuffing, the layout and the CRC. */
#pragma once

#include "protocols/can/can-event.h"

typedef enum { CAN_CRC_15, CAN_CRC_17, CAN_CRC_21, CAN_CRC_KINDS } CanCrcKind;

/* Starts with the first three members set. It may be copied. */
typedef struct {
	unsigned wanted;
	CanSink *sink;
	void *data;

	uint64_t known_from; /* no event is known before this sample */

	CanFrame frame;
	bool is_fast;
	uint64_t field_start;
	uint32_t value;
	unsigned bits_read, bits_wanted; /* of the field */
	unsigned recent_bits;            /* as on the wire, the latest lowest */
	unsigned stuff_bits;
	unsigned fixed_stuff_phase; /* of the CRC field in CAN FD */
	bool is_count_wrong, has_spare_ack_bit;
	uint32_t crcs[CAN_CRC_KINDS];
} CanParser;

typedef enum {
	CAN_FRAME_GOES_ON,
	CAN_FRAME_IS_WHOLE,
	CAN_FRAME_IS_BROKEN,
	CAN_FRAME_WAS_SPIKE,
} CanProgress;

void can_parser_begin(CanParser *parser, uint64_t start);

/* Takes the bit that was read at a sample. */
CanProgress can_parser_take(CanParser *parser, uint64_t at, bool level);

/* Reports the frame, whose last bit was read at `at` and lasts until `end`. */
void can_parser_end(CanParser *parser, uint64_t at, uint64_t end);
