/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Draws the signals of buses as runs, and notes where a receiver must know each part. */
#pragma once

#include "protocols/transaction.h"
#include "wave.h"

enum { MOST_SENT_BYTES = 12 };

/* The channels that the drawing uses. */
enum { WIRE_RX = 0, WIRE_TX = 1 };
enum { WIRE_CLK = 0, WIRE_MISO = 1, WIRE_MOSI = 2, WIRE_CS = 3 };
enum { WIRE_SCL = 0, WIRE_SDA = 1 };
enum { WIRE_CAN = 0 };

/* Sets a wire, and then lets some samples pass, which may be none. */
void hold_wire(Wave *wave, unsigned wire, bool level, uint64_t samples);

typedef void RunTaker(void *data, const NarrowRun *runs, size_t count);

/* Gives the runs in random pieces, some of them cut in two, with noise on the channels from 4 on.
 */
void wave_play(const Wave *wave, GRand *random, RunTaker *take, void *data);

/* One transaction. The drawing takes the first part, and fills in the samples. */
typedef struct {
	const char *type;
	uint32_t number; /* an address or id */
	uint8_t bytes[MOST_SENT_BYTES];
	size_t size;
	unsigned faults; /* one at most; on a UART or I2C it hits the last byte */

	uint64_t start, end;
	uint64_t type_at, number_at, byte_at[MOST_SENT_BYTES], fault_at;
} Sent;

/* 8 bits with even parity. The gap is between two frames. */
void draw_uart(Wave *wave, Sent *sent, uint64_t bit, uint64_t gap);

/* In mode 0, with the bytes on MOSI and their inverse on MISO. */
void draw_spi(Wave *wave, Sent *sent, uint64_t half_period);

/* From a free bus or a low clock. Without a stop it ends at the next start, which sets no `end`. */
void draw_i2c(Wave *wave, Sent *sent, uint64_t quarter_period, bool has_stop);

/* A classic frame, to be read in the middle of each bit. Ids from 0x800 on are extended. */
void draw_can(Wave *wave, Sent *sent, uint64_t bit);
