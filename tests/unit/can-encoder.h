/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The bits of a CAN frame on the wire, after ISO 11898-1, up to the end of the CRC field. */
#pragma once

#include <stddef.h>

#include "protocols/can/can-event.h"

enum { CAN_MOST_BITS = 800 };

typedef struct {
	bool levels[CAN_MOST_BITS];
	size_t count;
	size_t brs; /* the index of that bit, in CAN FD */
	size_t stuff_bits[CAN_MOST_BITS], stuff_bit_count;
} CanBits;

typedef struct {
	uint32_t crc;         /* flipped in the sequence */
	unsigned stuff_count; /* added to the count, under a CRC that fits it */
} CanDamage;

/* Takes the frame's id, flags, DLC and `data_count` bytes. */
void can_encode(CanBits *bits, const CanFrame *frame, CanDamage damage);
