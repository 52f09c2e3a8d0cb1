/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a CAN receiver reports. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { CAN_MAX_DATA_BYTES = 64 };

/* In the order of the wire. A frame has only some of them. */
typedef enum {
	CAN_SOF,
	CAN_BASE_ID,
	CAN_RTR_OR_SRR,
	CAN_IDE,
	CAN_ID_EXTENSION,
	CAN_EXTENDED_RTR,
	CAN_FDF,
	CAN_RESERVED,
	CAN_BRS,
	CAN_ESI,
	CAN_DLC,
	CAN_DATA_BYTE,
	CAN_STUFF_COUNT,
	CAN_CRC,
	CAN_CRC_DELIMITER,
	CAN_ACK,
	CAN_ACK_DELIMITER,
	CAN_EOF,
	CAN_NO_FIELD,
} CanField;

enum {
	CAN_CRC_ERROR = 1 << 0, /* in CAN FD, a wrong stuff count too */
	CAN_STUFF_ERROR = 1 << 1,
	CAN_FORM_ERROR = 1 << 2,
	CAN_NO_ACK = 1 << 3,
};

/* A frame as far as it has been read. */
typedef struct {
	uint64_t start; /* the edge that began it */
	uint64_t end;   /* of the latest bit; for CAN_FRAME only */
	CanField
		field; /* the one being read, or in which an error ended it; all before are known */
	uint32_t id;   /* whole once `field` is past CAN_ID_EXTENSION */
	bool is_extended, is_fd;
	bool is_remote; /* known once `field` is past CAN_FDF */
	bool switches_rate, is_error_passive;
	unsigned dlc;
	unsigned length;     /* in bytes, as the DLC says; a remote frame asks for as many */
	unsigned data_count; /* how many have come */
	uint8_t data[CAN_MAX_DATA_BYTES];
	unsigned crc_bits;
	unsigned errors;
} CanFrame;

typedef enum {
	CAN_BIT = 1 << 0,
	CAN_STUFF_BIT = 1 << 1,
	CAN_FIELD = 1 << 2, /* after its last bit; `frame` already holds it */
	/* After the field or bit that shows it. A spike is a form error in SOF, and no frame. */
	CAN_ERROR = 1 << 3,
	CAN_FRAME = 1 << 4, /* after CAN_EOF, or after the stuff or form error that broke it off */
} CanEventKind;

typedef struct {
	CanEventKind kind;
	CanField field;
	uint64_t first;    /* the sample point of its first bit */
	uint64_t at;       /* that of its last bit */
	uint64_t known_at; /* later than `at` where CAN FD needs the bits that follow to read one */
	bool is_fast; /* the data rate holds after the sample point of BRS, up to the delimiter's */
	uint32_t value; /* the bit, the field, or the one error */
	const CanFrame *frame;
} CanEvent;

typedef void CanSink(void *data, const CanEvent *event);
