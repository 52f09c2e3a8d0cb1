/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lays a transaction out as a packet of one of the link types that Wireshark knows. */
#pragma once

#include "protocols/protocol.h"

/* The most that a packet has beyond its transaction's data and the dissector's name. */
enum { LINK_HEADER_BYTES = 32 };

typedef struct {
	const char *protocol_id;
	uint16_t number;
	bool takes_dissector, has_directions;
	/* Returns the end of the packet. */
	uint8_t *(*put_packet)(uint8_t *out, const Transaction *row, const char *dissector);
} LinkType;

/* NULL if there is none, or no protocol. */
const LinkType *link_type_of(const Protocol *protocol);
