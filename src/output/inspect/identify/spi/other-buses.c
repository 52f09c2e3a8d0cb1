/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/spi/other-buses.h"

/* The end of a line reset, and the code that turns a debug port from JTAG to SWD. */
#define SWD_SWITCH UINT64_C(0xffffffffffff79e7)

enum { SWD_OK = 4, LEAST_SWD_PACKETS = 3, PS2_HELD_BITS = 12 };

/* `first` counts from the highest bit, which was the first on the wire. */
static uint64_t field(uint64_t bits, unsigned first, unsigned count)
{
	return bits << first >> (64 - count);
}

/* A frame of MDIO has 64 bits: 32 ones, and then 01 or 00. */
static bool is_mdio_preamble(uint64_t bits)
{
	return field(bits, 24, 33) == UINT64_C(0x1fffffffe);
}

/*
 * A request has a start bit, four bits with their parity, a stop bit and a park bit. The target
 * answers just after the edge on which the host's bits are read, so its own may seem one early.
 */
static bool is_swd_packet(uint64_t bits)
{
	bool is_read = field(bits, 2, 1);

	if (!field(bits, 0, 1) || __builtin_parityll(field(bits, 1, 5)) || field(bits, 6, 2) != 1)
		return false;
	for (unsigned answer = 8; answer <= 9; answer++)
		if (field(bits, answer, 3) == SWD_OK &&
		    !__builtin_parityll(field(bits, is_read ? answer + 3 : 13, 33)))
			return true;
	return false;
}

/* Start bit, byte, odd parity and stop bit. A host that then holds the clock adds a twelfth. */
static bool is_held_ps2_frame(uint32_t word)
{
	return (word & 0x803) == 0x003 && __builtin_parity(word & 0x7fc);
}

void other_buses_watch(OtherBuses *seen, uint32_t word, unsigned word_bits)
{
	seen->words++;
	seen->recent_bytes = seen->recent_bytes << 8 | (uint8_t)word;
	seen->mdio_frames += is_mdio_preamble(seen->recent_bytes);
	seen->swd_packets += word_bits == 8 && is_swd_packet(seen->recent_bytes);
	seen->has_swd_switch |= seen->recent_bytes == SWD_SWITCH;
	seen->ps2_frames += word_bits == PS2_HELD_BITS && is_held_ps2_frame(word);
}

bool other_buses_explain(const OtherBuses *seen)
{
	return 12 * seen->mdio_frames > seen->words || 4 * seen->ps2_frames > 3 * seen->words ||
	       seen->has_swd_switch ||
	       (seen->swd_packets >= LEAST_SWD_PACKETS && 16 * seen->swd_packets > seen->words);
}
