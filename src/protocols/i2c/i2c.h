/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A listener on an I2C bus. Samples count from the first run. */
#pragma once

#include "runs/run.h"

typedef struct {
	uint64_t scl, sda; /* masks in the levels */
} I2cSettings;

typedef enum {
	I2C_START = 1 << 0,
	I2C_REPEATED_START = 1 << 1,
	I2C_STOP = 1 << 2,
	/* A byte is known when its last clock falls: until then that bit may become a start or
	 * stop.
	 */
	I2C_ADDRESS = 1 << 3,
	I2C_DATA = 1 << 4,
	I2C_ACK = 1 << 5,
	I2C_NACK = 1 << 6,
} I2cEventKind;

enum { I2C_BYTE_BITS = 8 };

typedef struct {
	I2cEventKind kind;
	uint64_t at;  /* where it became known */
	uint8_t byte; /* the latest, as on the wire: an address has its direction bit */
	bool is_read; /* from I2C_ADDRESS on */
	/*
	 * Where the clock rose for each bit of the byte. A stop or repeated start has the rises
	 * since the last acknowledge. One is its own; if there are more, it has broken a byte off.
	 */
	const uint64_t *clocks;
	unsigned clock_count;
} I2cEvent;

typedef void I2cSink(void *data, const I2cEvent *event);
typedef struct I2c I2c;

/* `wanted` is a mask of the kinds that the sink gets, in time order. */
I2c *i2c_new(const I2cSettings *settings, unsigned wanted, I2cSink *sink, void *data);
void i2c_free(I2c *i2c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(I2c, i2c_free)

/* Gives the levels before sample 0, which otherwise are those of sample 0. */
void i2c_assume_levels(I2c *i2c, uint64_t levels);

void i2c_feed(I2c *i2c, const NarrowRun *runs, size_t count);

/* For the end of a capture: reports a byte whose last clock has risen but not yet fallen. */
void i2c_finish(I2c *i2c);

/* The number of samples fed. Not for use in the sink. */
uint64_t i2c_position(const I2c *i2c);

/* How many bits of a byte have come that has not been reported. */
unsigned i2c_unfinished_bits(const I2c *i2c);
