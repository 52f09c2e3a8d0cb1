/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/sim-signals.h"

#include "hardware/scanaplus/protocol.h"

enum { UART_TX, SPI_CLK, SPI_MOSI, SPI_MISO, SPI_CS, I2C_SCL, I2C_SDA, CLOCK, BURST };

/* Times are in samples. */
enum {
	PERIOD = 500000, /* 5 ms */
	LEAD_IN = 10000,
	UART_BIT = 868,          /* 115200 baud */
	SPI_HALF_BIT = 50,       /* 1 MHz */
	I2C_QUARTER_BIT = 250,   /* 100 kHz */
	CLOCK_HALF_PERIOD = 500, /* 100 kHz */
};

enum { I2C_ADDRESS = 0x50 };

/* Draws the waveforms of one period from left to right. */
typedef struct {
	uint16_t *samples;
	size_t time;
	unsigned levels;
} Pen;

static void set(Pen *pen, int channel, unsigned level)
{
	pen->levels = (pen->levels & ~(1U << channel)) | (level & 1) << channel;
}

/* Each drawing starts low on the channels of the others, so they can be laid over each other. */
static void hold(Pen *pen, size_t duration)
{
	for (; duration && pen->time < PERIOD; duration--)
		pen->samples[pen->time++] |= (uint16_t)pen->levels;
}

static void step(Pen *pen, int channel, unsigned level, size_t duration)
{
	set(pen, channel, level);
	hold(pen, duration);
}

static void draw_uart(Pen *pen)
{
	step(pen, UART_TX, 1, LEAD_IN);
	for (const char *letter = "Hello from edgewise!\r\n"; *letter; letter++) {
		step(pen, UART_TX, 0, UART_BIT);
		for (int bit = 0; bit < 8; bit++)
			step(pen, UART_TX, (unsigned)*letter >> bit, UART_BIT);
		step(pen, UART_TX, 1, UART_BIT + UART_BIT);
	}
}

static void draw_spi(Pen *pen)
{
	static const char mosi[] = "SPI ping", miso[] = "SPI pong";

	step(pen, SPI_CS, 1, LEAD_IN);
	step(pen, SPI_CS, 0, SPI_HALF_BIT);
	for (size_t i = 0; mosi[i]; i++) {
		for (int bit = 7; bit >= 0; bit--) {
			set(pen, SPI_MOSI, (unsigned)mosi[i] >> bit);
			set(pen, SPI_MISO, (unsigned)miso[i] >> bit);
			step(pen, SPI_CLK, 0, SPI_HALF_BIT);
			step(pen, SPI_CLK, 1, SPI_HALF_BIT);
		}
	}
	step(pen, SPI_CLK, 0, SPI_HALF_BIT);
	pen->levels = 1U << SPI_CS;
}

static void draw_i2c_byte(Pen *pen, unsigned byte)
{
	unsigned with_acknowledge = byte << 1;

	for (int bit = 8; bit >= 0; bit--) {
		step(pen, I2C_SCL, 0, I2C_QUARTER_BIT);
		step(pen, I2C_SDA, with_acknowledge >> bit, I2C_QUARTER_BIT);
		step(pen, I2C_SCL, 1, I2C_QUARTER_BIT + I2C_QUARTER_BIT);
	}
}

static void draw_i2c(Pen *pen)
{
	set(pen, I2C_SCL, 1);
	step(pen, I2C_SDA, 1, LEAD_IN);
	step(pen, I2C_SDA, 0, I2C_QUARTER_BIT);
	draw_i2c_byte(pen, I2C_ADDRESS << 1);
	for (const char *letter = "I2C data"; *letter; letter++)
		draw_i2c_byte(pen, (unsigned)*letter);
	step(pen, I2C_SCL, 0, I2C_QUARTER_BIT);
	step(pen, I2C_SDA, 0, I2C_QUARTER_BIT);
	step(pen, I2C_SCL, 1, I2C_QUARTER_BIT);
	set(pen, I2C_SDA, 1);
}

static void draw_clock(Pen *pen)
{
	for (unsigned level = 0; pen->time < PERIOD; level++)
		step(pen, CLOCK, level, CLOCK_HALF_PERIOD);
}

/* One pulse a period, just before the traffic: something to trigger on. */
static void draw_burst_marker(Pen *pen)
{
	step(pen, BURST, 0, LEAD_IN / 2);
	step(pen, BURST, 1, LEAD_IN / 2);
	set(pen, BURST, 0);
}

GByteArray *sim_signals_encode(void)
{
	void (*const drawings[])(Pen *) = { draw_uart, draw_spi, draw_i2c, draw_clock,
		                            draw_burst_marker };
	g_autofree uint16_t *samples = g_new0(uint16_t, PERIOD);
	GByteArray *records = g_byte_array_new();

	for (size_t i = 0; i < G_N_ELEMENTS(drawings); i++) {
		Pen pen = { .samples = samples };

		drawings[i](&pen);
		hold(&pen, PERIOD);
	}
	for (size_t time = 0; time < PERIOD;) {
		uint8_t record[RECORD_BYTES];
		unsigned length = 1;

		while (length < RECORD_MAX_SAMPLES && time + length < PERIOD &&
		       samples[time + length] == samples[time])
			length++;
		record_encode(record, samples[time], length);
		g_byte_array_append(records, record, sizeof(record));
		time += length;
	}
	return records;
}
