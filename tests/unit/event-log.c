/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "event-log.h"

#include <inttypes.h>
#include <stdlib.h>

#include "protocols/can/can.h"
#include "protocols/i2c/i2c.h"
#include "protocols/spi/spi.h"
#include "protocols/uart/uart.h"

#define ADD_LINE(log, ...)                                                                         \
	add_line(log, (const uint64_t[]){ __VA_ARGS__ },                                           \
	         sizeof((const uint64_t[]){ __VA_ARGS__ }) / sizeof(uint64_t))

static void add_line(GString *log, const uint64_t *numbers, size_t count)
{
	char text[32];

	for (size_t i = 0; i < count; i++) {
		g_snprintf(text, sizeof(text), "%" PRIu64 "%c", numbers[i],
		           i + 1 < count ? ' ' : '\n');
		g_string_append(log, text);
	}
}

static double any_bit_length(GRand *random)
{
	return g_rand_boolean(random) ? 1 + random_below(random, 8)
	                              : g_rand_double_range(random, 0.3, 8);
}

static void log_uart_event(void *log, const UartEvent *event)
{
	bool has_word = event->kind & (UART_DATA | UART_PARITY_BIT | UART_FRAME);

	ADD_LINE(log, event->kind, event->direction, event->start, event->at, event->level,
	         event->errors, has_word ? event->word : 0, has_word ? event->bit_samples[0] : 0);
}

static void log_uart(GString *log, GRand *random, unsigned wanted, const Wave *wave, GRand *split)
{
	UartSettings settings = { .lines = { 1, random_below(random, 3) } };

	settings.is_inverted[random_below(random, UART_DIRECTIONS)] = !random_below(random, 3);
	settings.samples_per_bit = any_bit_length(random);
	settings.data_bits = 1 + random_below(random, random_below(random, 8) ? 9 : 64);
	settings.parity = random_below(random, UART_PARITY_IGNORE + 1);
	settings.stop_bits = random_below(random, 5) / 2.0;
	settings.is_msb_first = g_rand_boolean(random);

	g_autoptr(Uart) uart = uart_new(&settings, wanted, log_uart_event, log);

	wave_feed(wave, split, (RunFeeder *)uart_feed, uart);
	g_assert_cmpuint(uart_position(uart), ==, wave->length);
}

static void log_spi_event(void *log, const SpiEvent *event)
{
	const uint8_t *const *words = event->words;

	ADD_LINE(log, event->kind, event->at, event->bit_count,
	         event->bit_count ? event->bits[0].at : 0, words[SPI_MISO] ? words[SPI_MISO][0] : 0,
	         words[SPI_MOSI] ? words[SPI_MOSI][(event->bit_count - 1) / 8] : 0);
}

static void log_spi(GString *log, GRand *random, unsigned wanted, const Wave *wave, GRand *split)
{
	SpiSettings settings = { .clock = 1, .data = { 2, g_rand_boolean(random) ? 4 : 0 } };

	settings.select = g_rand_boolean(random) ? 8 : 0;
	settings.is_select_active_high = g_rand_boolean(random);
	settings.reads_on_falling_edge = g_rand_boolean(random);
	settings.is_lsb_first = g_rand_boolean(random);
	settings.word_bits = 1 + random_below(random, g_rand_boolean(random) ? 4 : 80);

	g_autoptr(Spi) spi = spi_new(&settings, wanted, log_spi_event, log);

	wave_feed(wave, split, (RunFeeder *)spi_feed, spi);
	g_assert_cmpuint(spi_position(spi), ==, wave->length);
}

static void log_i2c_event(void *log, const I2cEvent *event)
{
	ADD_LINE(log, event->kind, event->at, event->byte, event->is_read, event->clock_count,
	         event->clock_count ? event->clocks[event->clock_count - 1] : 0);
}

static void log_i2c(GString *log, GRand *random, unsigned wanted, const Wave *wave, GRand *split)
{
	I2cSettings settings = { 1, random_below(random, 16) ? 2 : 1 };
	g_autoptr(I2c) i2c = i2c_new(&settings, wanted, log_i2c_event, log);

	wave_feed(wave, split, (RunFeeder *)i2c_feed, i2c);
	i2c_finish(i2c);
	g_assert_cmpuint(i2c_position(i2c), ==, wave->length);
}

static void log_can_event(void *log, const CanEvent *event)
{
	const CanFrame *frame = event->frame;

	g_assert_cmpuint(frame->data_count, <=, frame->length);
	ADD_LINE(log, event->kind, event->field, event->first, event->at, event->known_at,
	         event->is_fast, event->value, frame->start, frame->end, frame->id, frame->errors);
}

static void log_can(GString *log, GRand *random, unsigned wanted, const Wave *wave, GRand *split)
{
	CanSettings settings = { .line = 1, .samples_per_bit = any_bit_length(random) };

	settings.samples_per_fast_bit = any_bit_length(random) / 2;
	settings.sample_point = random_below(random, 101);

	g_autoptr(Can) can = can_new(&settings, wanted, log_can_event, log);

	wave_feed(wave, split, (RunFeeder *)can_feed, can);
	g_assert_cmpuint(can_position(can), ==, wave->length);
	can_finish(can);
}

const EventLogger event_loggers[] = {
	{ "uart", log_uart }, { "spi", log_spi }, { "i2c", log_i2c },
	{ "can", log_can },   { NULL, NULL },
};

static GString *log_of(const EventLogger *logger, const Wave *wave, guint32 seed, unsigned wanted,
                       GRand *split)
{
	g_autoptr(GRand) settings = g_rand_new_with_seed(seed);
	GString *log = g_string_new(NULL);

	logger->write(log, settings, wanted, wave, split);
	return log;
}

size_t event_log_check(const EventLogger *logger, const Wave *wave, guint32 seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(~seed);
	unsigned wanted = g_rand_int(random);
	g_autoptr(GString) all = log_of(logger, wave, seed, UINT_MAX, NULL);
	g_autoptr(GString) split = log_of(logger, wave, seed, UINT_MAX, random);
	g_autoptr(GString) some = log_of(logger, wave, seed, wanted, seed % 2 ? random : NULL);
	g_autoptr(GString) chosen = g_string_new(NULL);
	size_t count = 0;

	for (const char *line = all->str, *next; *line; line = next, count++) {
		next = (const char *)rawmemchr(line, '\n') + 1;
		if (g_ascii_strtoull(line, NULL, 10) & wanted)
			g_string_append_len(chosen, line, next - line);
	}
	g_assert_cmpstr(split->str, ==, all->str);
	g_assert_cmpstr(some->str, ==, chosen->str);
	return count;
}
