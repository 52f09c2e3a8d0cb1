/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/i2c/i2c.h"

typedef enum { BUS_FREE, IN_ADDRESS, IN_DATA, BEFORE_ACKNOWLEDGE } Phase;

struct I2c {
	I2cSettings settings;
	unsigned wanted;
	I2cSink *sink;
	void *data;
	bool has_levels;
	uint64_t levels, position;
	Phase phase;
	I2cEvent event;
	unsigned shifted_in;
	uint64_t clocks[I2C_BYTE_BITS];
};

I2c *i2c_new(const I2cSettings *settings, unsigned wanted, I2cSink *sink, void *data)
{
	I2c *i2c = g_new(I2c, 1);

	*i2c = (I2c){ .settings = *settings,
		      .wanted = wanted,
		      .sink = sink,
		      .data = data,
		      .event.clocks = i2c->clocks };
	return i2c;
}

void i2c_free(I2c *i2c)
{
	g_free(i2c);
}

void i2c_assume_levels(I2c *i2c, uint64_t levels)
{
	i2c->levels = levels;
	i2c->has_levels = true;
}

/* Whatever is reported ends the bits that were gathered. */
static void report(I2c *i2c, I2cEventKind kind, uint64_t at, Phase next)
{
	i2c->event.kind = kind;
	i2c->event.at = at;
	if (i2c->wanted & kind)
		i2c->sink(i2c->data, &i2c->event);
	i2c->event.clock_count = 0;
	i2c->phase = next;
}

static void report_byte(I2c *i2c, uint64_t at)
{
	i2c->event.byte = (uint8_t)i2c->shifted_in;
	if (i2c->phase == IN_ADDRESS)
		i2c->event.is_read = i2c->shifted_in & 1;
	report(i2c, i2c->phase == IN_ADDRESS ? I2C_ADDRESS : I2C_DATA, at, BEFORE_ACKNOWLEDGE);
}

static inline void read_bit(I2c *i2c, uint64_t at, bool level)
{
	if (i2c->phase == BEFORE_ACKNOWLEDGE) {
		report(i2c, level ? I2C_NACK : I2C_ACK, at, IN_DATA);
		return;
	}
	i2c->clocks[i2c->event.clock_count++] = at;
	i2c->shifted_in = 2 * i2c->shifted_in + level;
}

static void read_condition(I2c *i2c, uint64_t at, bool has_risen)
{
	if (!has_risen)
		report(i2c, i2c->phase == BUS_FREE ? I2C_START : I2C_REPEATED_START, at,
		       IN_ADDRESS);
	else if (i2c->phase != BUS_FREE)
		report(i2c, I2C_STOP, at, BUS_FREE);
}

/*
 * Slow sampling can put the edges of both lines into one sample. Within a message that is data
 * which was set up just in time; on a free bus it can only be a start.
 */
static inline void take_levels(I2c *i2c, uint64_t at, uint64_t levels, uint64_t changed)
{
	uint64_t scl = i2c->settings.scl, sda = i2c->settings.sda;

	if (!(levels & scl)) {
		if (i2c->event.clock_count == I2C_BYTE_BITS)
			report_byte(i2c, at);
	} else if (changed & scl && i2c->phase != BUS_FREE) {
		read_bit(i2c, at, levels & sda);
	} else if (changed & sda) {
		read_condition(i2c, at, levels & sda);
	}
}

/*
 * Takes the runs that only add bits to a byte, and returns the run after them. Each is noted as the
 * next bit, and stays there if the clock says so: that needs no branch.
 */
static const NarrowRun *gather_bits(I2c *i2c, const NarrowRun *run, const NarrowRun *end)
{
	uint64_t scl = i2c->settings.scl, sda = i2c->settings.sda;
	uint64_t before = i2c->levels, position = i2c->position;
	unsigned count = i2c->event.clock_count;
	uint64_t levels[I2C_BYTE_BITS];

	for (; run < end && count < I2C_BYTE_BITS && run->length; run++) {
		uint64_t changed = run->levels ^ before;

		if (G_UNLIKELY(((run->levels & before & scl) | (changed & sda)) == (scl | sda)))
			break;
		i2c->clocks[count] = position;
		levels[count] = run->levels;
		count += (changed & run->levels & scl) != 0;
		before = run->levels;
		position += run->length;
	}
	for (unsigned i = i2c->event.clock_count; i < count; i++)
		i2c->shifted_in = 2 * i2c->shifted_in + ((levels[i] & sda) != 0);
	i2c->event.clock_count = count;
	i2c->levels = before;
	i2c->position = position;
	return run;
}

void i2c_feed(I2c *i2c, const NarrowRun *runs, size_t count)
{
	for (const NarrowRun *run = runs, *end = runs + count; run < end;) {
		if (run->length) {
			if (i2c->has_levels)
				take_levels(i2c, i2c->position, run->levels,
				            run->levels ^ i2c->levels);
			i2c_assume_levels(i2c, run->levels);
			i2c->position += run->length;
		}
		run++;
		if (i2c->phase == IN_ADDRESS || i2c->phase == IN_DATA)
			run = gather_bits(i2c, run, end);
	}
}

void i2c_finish(I2c *i2c)
{
	if (i2c->event.clock_count == I2C_BYTE_BITS)
		report_byte(i2c, i2c->position - 1);
}

uint64_t i2c_position(const I2c *i2c)
{
	return i2c->position;
}

unsigned i2c_unfinished_bits(const I2c *i2c)
{
	return i2c->event.clock_count;
}
