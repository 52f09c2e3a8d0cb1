/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/uart/uart.h"

#include <math.h>

#define NEVER UINT64_MAX

/* Sample numbers are worked out in doubles, which are exact well past this. */
#define MAX_FRAME_SAMPLES 1e15

enum { MAX_SLOTS = UART_MAX_DATA_BITS + 3 };

/* A frame is a row of slots: the start bit, the data bits, perhaps a parity bit, the stop bit. */
typedef struct {
	uint64_t mask, inversion;
	UartEvent event; /* of the latest frame */
	unsigned slot;
	double first_middle; /* of the start bit */
	uint64_t slot_due;   /* NEVER between frames */
	uint64_t fell_at;    /* NEVER unless it is low after an edge */
	uint64_t idle_due;   /* where a frame's length of rest will have passed, or NEVER */
	uint64_t bit_samples[UART_MAX_DATA_BITS];
} Line;

struct Uart {
	UartSettings settings;
	unsigned wanted;
	UartSink *sink;
	void *data;
	unsigned stop_slot;
	uint64_t frame_samples;
	double slot_offsets[MAX_SLOTS];
	Line lines[UART_DIRECTIONS];
	size_t line_count;
	uint64_t both_lines;
	bool takes_whole_frames;
	bool has_levels;
	uint64_t levels, position;
};

static unsigned slots_before_stop(const UartSettings *settings)
{
	return 1 + settings->data_bits + (settings->parity != UART_PARITY_NONE);
}

static double frame_length(const UartSettings *settings)
{
	return (slots_before_stop(settings) + settings->stop_bits) * settings->samples_per_bit;
}

bool uart_settings_are_valid(const UartSettings *settings)
{
	return (settings->lines[UART_RX] || settings->lines[UART_TX]) && settings->data_bits >= 1 &&
	       settings->data_bits <= UART_MAX_DATA_BITS && settings->samples_per_bit > 0 &&
	       settings->stop_bits >= 0 && frame_length(settings) < MAX_FRAME_SAMPLES;
}

uint64_t uart_frame_samples(const UartSettings *settings)
{
	return (uint64_t)ceil(frame_length(settings));
}

Uart *uart_new(const UartSettings *settings, unsigned wanted, UartSink *sink, void *data)
{
	g_assert(uart_settings_are_valid(settings));

	Uart *uart = g_new(Uart, 1);

	*uart = (Uart){ .settings = *settings,
		        .wanted = wanted,
		        .sink = sink,
		        .data = data,
		        .stop_slot = slots_before_stop(settings),
		        .frame_samples = uart_frame_samples(settings) };
	uart->both_lines = settings->lines[UART_RX] | settings->lines[UART_TX];
	/* With a whole stop bit, no break can end before that bit is read. */
	uart->takes_whole_frames = !(wanted & UART_IDLE) && settings->stop_bits >= 1 &&
	                           settings->samples_per_bit >= 2 &&
	                           settings->lines[UART_RX] != settings->lines[UART_TX];
	for (unsigned slot = 0; slot < MAX_SLOTS; slot++)
		uart->slot_offsets[slot] = slot * settings->samples_per_bit;
	for (UartDirection direction = UART_RX; direction < UART_DIRECTIONS; direction++) {
		uint64_t mask = settings->lines[direction];
		Line *line = &uart->lines[uart->line_count];

		*line = (Line){ .mask = mask,
			        .inversion = settings->is_inverted[direction] ? mask : 0,
			        .event = { .direction = direction,
			                   .bit_samples = line->bit_samples },
			        .slot_due = NEVER,
			        .fell_at = NEVER,
			        .idle_due = NEVER };
		uart->line_count += mask != 0;
	}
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

static inline void report(const Uart *uart, Line *line, UartEventKind kind, uint64_t at, bool level)
{
	if (!(uart->wanted & kind))
		return;
	line->event.kind = kind;
	line->event.at = at;
	line->event.level = level;
	uart->sink(uart->data, &line->event);
}

static inline bool is_high(const Line *line, uint64_t levels)
{
	return (levels ^ line->inversion) & line->mask;
}

static inline double first_middle(const Uart *uart, uint64_t start)
{
	return (double)(int64_t)start + (uart->settings.samples_per_bit - 1) / 2;
}

/* A slot is read at the first sample that is not before its middle. */
static inline uint64_t slot_sample(const Uart *uart, const Line *line, unsigned slot)
{
	double middle = line->first_middle + uart->slot_offsets[slot];
	int64_t whole = (int64_t)middle;

	return (uint64_t)whole + ((double)whole < middle);
}

static inline void await_slot(const Uart *uart, Line *line, unsigned slot)
{
	line->slot = slot;
	line->slot_due = slot_sample(uart, line, slot);
}

static void begin_frame(const Uart *uart, Line *line, uint64_t at)
{
	line->event.start = at;
	line->event.errors = 0;
	line->event.word = 0;
	line->first_middle = first_middle(uart, at);
	await_slot(uart, line, 0);
}

static bool is_parity_right(UartParity parity, uint64_t word, bool level)
{
	switch (parity) {
	case UART_PARITY_ODD:
		return __builtin_parityll(word) != level;
	case UART_PARITY_EVEN:
		return __builtin_parityll(word) == level;
	case UART_PARITY_ZERO:
		return !level;
	case UART_PARITY_ONE:
		return level;
	default:
		return true;
	}
}

static inline void read_data_bit(const Uart *uart, Line *line, unsigned index, uint64_t at,
                                 bool level)
{
	unsigned last = uart->settings.data_bits - 1;

	line->bit_samples[index] = at;
	line->event.word |= (uint64_t)level << (uart->settings.is_msb_first ? last - index : index);
	report(uart, line, UART_DATA_BIT, at, level);
	if (index == last)
		report(uart, line, UART_DATA, at, level);
}

static void read_stop_bit(const Uart *uart, Line *line, uint64_t at, bool level)
{
	line->event.errors |= level ? 0 : UART_FRAMING_ERROR;
	report(uart, line, UART_FRAME, at, level);
	if (uart->wanted & UART_IDLE)
		line->idle_due = line->event.start + 2 * uart->frame_samples;
}

static inline __attribute__((always_inline)) void read_slot(const Uart *uart, Line *line,
                                                            unsigned slot, uint64_t at, bool level)
{
	if (!slot) {
		report(uart, line, level ? UART_FALSE_START : UART_START_BIT, at, level);
	} else if (slot <= uart->settings.data_bits) {
		read_data_bit(uart, line, slot - 1, at, level);
	} else if (slot == uart->stop_slot) {
		read_stop_bit(uart, line, at, level);
	} else {
		if (!is_parity_right(uart->settings.parity, line->event.word, level))
			line->event.errors |= UART_PARITY_ERROR;
		report(uart, line, UART_PARITY_BIT, at, level);
	}
}

static inline void read_due_slot(const Uart *uart, Line *line, bool level)
{
	read_slot(uart, line, line->slot, line->slot_due, level);
	if (line->slot == uart->stop_slot || (!line->slot && level))
		line->slot_due = NEVER;
	else
		await_slot(uart, line, line->slot + 1);
}

static inline void watch_for_break(const Uart *uart, Line *line, uint64_t at, bool level)
{
	uint64_t fell_at = line->fell_at;

	line->fell_at = level ? NEVER : at;
	if (at - MIN(fell_at, at) >= uart->frame_samples) {
		report(uart, line, UART_BREAK, at, level);
		line->slot_due = NEVER;
	}
}

static void watch_for_rest(const Uart *uart, Line *line, uint64_t at, bool level)
{
	if (level && line->idle_due <= at)
		uart->sink(uart->data, &(UartEvent){ .kind = UART_IDLE,
		                                     .direction = line->event.direction,
		                                     .start = line->idle_due - uart->frame_samples,
		                                     .at = at,
		                                     .level = true });
	if (!level)
		line->idle_due = NEVER;
	else if (line->idle_due <= at || line->idle_due == NEVER)
		line->idle_due = at + uart->frame_samples;
}

/* Does what is due on a line at one sample, and returns when it next needs a visit. */
static inline uint64_t visit_line(const Uart *uart, Line *line, uint64_t at, uint64_t changed)
{
	bool level = is_high(line, uart->levels);
	bool has_edge = changed & line->mask, is_rest_due = line->idle_due == at;

	if (line->slot_due == at)
		read_due_slot(uart, line, level);
	else if (line->slot_due == NEVER && has_edge && !level)
		begin_frame(uart, line, at);
	if (has_edge)
		watch_for_break(uart, line, at, level);
	if (uart->wanted & UART_IDLE && (has_edge || is_rest_due))
		watch_for_rest(uart, line, at, level);
	return MIN(line->slot_due, line->idle_due);
}

/* Visits the lines at the samples from `at` to the position, which all have the same levels. */
static inline void visit_lines(Uart *uart, uint64_t at, uint64_t changed)
{
	for (; at < uart->position; changed = 0) {
		uint64_t due = NEVER;

		for (size_t i = 0; i < uart->line_count; i++) {
			uint64_t line_due = visit_line(uart, &uart->lines[i], at, changed);

			due = MIN(due, line_due);
		}
		at = MAX(at, due);
	}
}

/* The line on which these levels begin a frame while the other rests, or NULL. */
static inline Line *lone_starter(Uart *uart, uint64_t levels)
{
	Line *starter = NULL;

	for (Line *line = uart->lines; line < uart->lines + uart->line_count; line++) {
		if (line->slot_due != NEVER)
			return NULL;
		if (is_high(line, uart->levels) && !is_high(line, levels))
			starter = line;
	}
	return starter;
}

/*
 * The quick way through the usual frame: all its runs are at hand, and nothing else happens before
 * its stop bit. Returns the run that holds the stop bit, or NULL having read nothing.
 */
static const NarrowRun *read_whole_frame(Uart *uart, Line *line, const NarrowRun *run,
                                         const NarrowRun *end)
{
	uint64_t samples[MAX_SLOTS], levels[MAX_SLOTS];
	uint64_t run_start = uart->position, before = uart->levels, fell_at = 0, changes = 0;
	unsigned last = uart->stop_slot, slot = 0;

	line->first_middle = first_middle(uart, run_start);
	for (unsigned i = 0; i <= last; i++)
		samples[i] = slot_sample(uart, line, i);
	/* Each step passes a slot or a run, with no branch on which: data makes that unpredictable.
	 */
	do {
		uint64_t changed = run->levels ^ before;
		uint64_t passes_run = samples[slot] >= run_start + run->length;

		levels[slot] = before = run->levels;
		changes |= changed;
		fell_at = changed & line->mask ? run_start : fell_at;
		run_start += run->length & -passes_run;
		run += passes_run;
		slot += !passes_run;
	} while (slot <= last && run < end && run->length);
	if (slot <= last || changes & uart->both_lines & ~line->mask || is_high(line, levels[0]))
		return NULL;
	begin_frame(uart, line, uart->position);
	for (slot = 0; slot <= last; slot++)
		read_slot(uart, line, slot, samples[slot], is_high(line, levels[slot]));
	line->slot_due = NEVER;
	line->fell_at = is_high(line, before) ? NEVER : fell_at;
	uart->levels = before;
	uart->position = run_start + run->length;
	return run;
}

void uart_feed(Uart *uart, const NarrowRun *runs, size_t count)
{
	for (const NarrowRun *run = runs, *end = runs + count; run < end; run++) {
		if (!run->length)
			continue;
		if (!uart->has_levels)
			uart_assume_levels(uart, run->levels);

		Line *line = uart->takes_whole_frames ? lone_starter(uart, run->levels) : NULL;
		const NarrowRun *last = line ? read_whole_frame(uart, line, run, end) : NULL;
		uint64_t at = uart->position, changed = uart->levels ^ run->levels;

		if (last) {
			run = last;
			continue;
		}
		uart->levels = run->levels;
		uart->position += run->length;
		visit_lines(uart, at, changed);
	}
}

uint64_t uart_position(const Uart *uart)
{
	return uart->position;
}

bool uart_is_held_low(const Uart *uart, UartDirection direction)
{
	for (const Line *line = uart->lines; line < uart->lines + uart->line_count; line++)
		if (line->event.direction == direction)
			return line->slot_due == NEVER && line->fell_at != NEVER;
	return false;
}

uint64_t uart_next_start(const Uart *uart, UartDirection direction)
{
	for (const Line *line = uart->lines; line < uart->lines + uart->line_count; line++)
		if (line->event.direction == direction && line->slot_due != NEVER)
			return line->event.start;
	return uart->position;
}
