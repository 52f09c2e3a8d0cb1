/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/uart/uart.h"

#include "protocols/uart/uart-line.h"

struct Uart {
	UartLine lines[UART_DIRECTIONS]; /* the connected ones */
	size_t line_count;
	bool takes_whole_frames, has_levels;
	uint64_t levels, position;
};

Uart *uart_new(const UartSettings *settings, unsigned wanted, UartSink *sink, void *data)
{
	g_assert(uart_settings_are_valid(settings));

	Uart *uart = g_new0(Uart, 1);

	for (UartDirection direction = UART_RX; direction < UART_DIRECTIONS; direction++)
		if (settings->lines[direction])
			uart_line_init(&uart->lines[uart->line_count++], settings, direction,
			               wanted, sink, data);
	uart->takes_whole_frames = uart_line_takes_whole_frames(uart->lines);
	return uart;
}

void uart_free(Uart *uart)
{
	g_free(uart);
}

void uart_assume_levels(Uart *uart, uint64_t levels)
{
	uart->levels = levels;
	uart->has_levels = true;
}

/* Visits the lines within a run, at its start and wherever one is due, in the order of time. */
static inline void take_run(Uart *uart, NarrowRun run)
{
	uint64_t at = uart->position, changed = uart->levels ^ run.levels;

	uart->levels = run.levels;
	for (uart->position += run.length; at < uart->position; changed = 0) {
		uint64_t due = UART_NEVER;

		for (UartLine *line = uart->lines; line < uart->lines + uart->line_count; line++) {
			if (changed & line->mask || uart_line_due(line) == at)
				uart_line_visit(line, at, run.levels, changed);
			due = MIN(due, uart_line_due(line));
		}
		at = MAX(at, due);
	}
}

/* The line on which these levels begin a frame while the other rests, or NULL. */
static inline UartLine *lone_starter(Uart *uart, uint64_t levels)
{
	UartLine *starter = NULL;

	for (UartLine *line = uart->lines; line < uart->lines + uart->line_count; line++) {
		if (uart_line_is_in_frame(line))
			return NULL;
		if (uart_line_is_high(line, uart->levels) && !uart_line_is_high(line, levels))
			starter = line;
	}
	return starter;
}

void uart_feed(Uart *uart, const NarrowRun *runs, size_t count)
{
	for (const NarrowRun *run = runs, *end = runs + count; run < end; run++) {
		if (!run->length)
			continue;
		if (!uart->has_levels)
			uart_assume_levels(uart, run->levels);

		UartLine *line = uart->takes_whole_frames ? lone_starter(uart, run->levels) : NULL;
		const NarrowRun *last =
			line ? uart_line_read_frame(line, &uart->position, uart->levels, run, end)
			     : NULL;

		if (last) {
			run = last;
			uart->levels = last->levels;
		} else {
			take_run(uart, *run);
		}
	}
}

uint64_t uart_position(const Uart *uart)
{
	return uart->position;
}

bool uart_is_held_low(const Uart *uart, UartDirection direction)
{
	for (const UartLine *line = uart->lines; line < uart->lines + uart->line_count; line++)
		if (line->event.direction == direction)
			return !uart_line_is_in_frame(line) && line->fell_at != UART_NEVER;
	return false;
}

uint64_t uart_next_start(const Uart *uart, UartDirection direction)
{
	for (const UartLine *line = uart->lines; line < uart->lines + uart->line_count; line++)
		if (line->event.direction == direction && uart_line_is_in_frame(line))
			return line->event.start;
	return uart->position;
}
