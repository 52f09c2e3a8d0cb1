/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/uart/uart-line.h"

void uart_line_init(UartLine *line, const UartSettings *settings, UartDirection direction,
                    unsigned wanted, UartSink *sink, void *data)
{
	uint64_t mask = settings->lines[direction];

	*line = (UartLine){ .settings = *settings,
		            .wanted = wanted,
		            .sink = sink,
		            .data = data,
		            .mask = mask,
		            .inversion = settings->is_inverted[direction] ? mask : 0,
		            .stop_slot = uart_stop_slot(settings),
		            .frame_samples = uart_frame_samples(settings),
		            .event = { .direction = direction, .bit_samples = line->bit_samples },
		            .slot_due = UART_NEVER,
		            .fell_at = UART_NEVER,
		            .idle_due = UART_NEVER };
	for (unsigned slot = 0; slot < UART_MAX_SLOTS; slot++)
		line->slot_offsets[slot] = slot * settings->samples_per_bit;
}

static inline void report(UartLine *line, UartEventKind kind, uint64_t at, bool level)
{
	if (!(line->wanted & kind))
		return;
	line->event.kind = kind;
	line->event.at = at;
	line->event.level = level;
	line->sink(line->data, &line->event);
}

static inline double first_middle(const UartLine *line, uint64_t start)
{
	return (double)(int64_t)start + (line->settings.samples_per_bit - 1) / 2;
}

/* A slot is read at the first sample that is not before its middle. */
static inline uint64_t slot_sample(const UartLine *line, unsigned slot)
{
	double middle = line->first_middle + line->slot_offsets[slot];
	int64_t whole = (int64_t)middle;

	return (uint64_t)whole + ((double)whole < middle);
}

static inline void await_slot(UartLine *line, unsigned slot)
{
	line->slot = slot;
	line->slot_due = slot_sample(line, slot);
}

static void begin_frame(UartLine *line, uint64_t at)
{
	line->event.start = at;
	line->event.errors = 0;
	line->event.word = 0;
	line->first_middle = first_middle(line, at);
	await_slot(line, 0);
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

static inline void read_data_bit(UartLine *line, unsigned index, uint64_t at, bool level)
{
	unsigned last = line->settings.data_bits - 1;

	line->bit_samples[index] = at;
	line->event.word |= (uint64_t)level << (line->settings.is_msb_first ? last - index : index);
	report(line, UART_DATA_BIT, at, level);
	if (index == last)
		report(line, UART_DATA, at, level);
}

static void read_stop_bit(UartLine *line, uint64_t at, bool level)
{
	line->event.errors |= level ? 0 : UART_FRAMING_ERROR;
	report(line, UART_FRAME, at, level);
	if (line->wanted & UART_IDLE)
		line->idle_due = line->event.start + 2 * line->frame_samples;
}

static inline __attribute__((always_inline)) void read_slot(UartLine *line, unsigned slot,
                                                            uint64_t at, bool level)
{
	if (!slot) {
		report(line, level ? UART_FALSE_START : UART_START_BIT, at, level);
	} else if (slot <= line->settings.data_bits) {
		read_data_bit(line, slot - 1, at, level);
	} else if (slot == line->stop_slot) {
		read_stop_bit(line, at, level);
	} else {
		if (!is_parity_right(line->settings.parity, line->event.word, level))
			line->event.errors |= UART_PARITY_ERROR;
		report(line, UART_PARITY_BIT, at, level);
	}
}

static inline void read_due_slot(UartLine *line, bool level)
{
	read_slot(line, line->slot, line->slot_due, level);
	if (line->slot == line->stop_slot || (!line->slot && level))
		line->slot_due = UART_NEVER;
	else
		await_slot(line, line->slot + 1);
}

static inline void watch_for_break(UartLine *line, uint64_t at, bool level)
{
	uint64_t fell_at = line->fell_at;

	line->fell_at = level ? UART_NEVER : at;
	if (at - MIN(fell_at, at) >= line->frame_samples) {
		report(line, UART_BREAK, at, level);
		line->slot_due = UART_NEVER;
	}
}

static void watch_for_rest(UartLine *line, uint64_t at, bool level)
{
	if (level && line->idle_due <= at)
		line->sink(line->data, &(UartEvent){ .kind = UART_IDLE,
		                                     .direction = line->event.direction,
		                                     .start = line->idle_due - line->frame_samples,
		                                     .at = at,
		                                     .level = true });
	if (!level)
		line->idle_due = UART_NEVER;
	else if (line->idle_due <= at || line->idle_due == UART_NEVER)
		line->idle_due = at + line->frame_samples;
}

void uart_line_visit(UartLine *line, uint64_t at, uint64_t levels, uint64_t changed)
{
	bool level = uart_line_is_high(line, levels);
	bool has_edge = changed & line->mask, is_rest_due = line->idle_due == at;

	if (line->slot_due == at)
		read_due_slot(line, level);
	else if (line->slot_due == UART_NEVER && has_edge && !level)
		begin_frame(line, at);
	if (has_edge)
		watch_for_break(line, at, level);
	if (line->wanted & UART_IDLE && (has_edge || is_rest_due))
		watch_for_rest(line, at, level);
}

/* With a whole stop bit, no break can end before that bit is read. */
bool uart_line_takes_whole_frames(const UartLine *line)
{
	const UartSettings *settings = &line->settings;

	return !(line->wanted & UART_IDLE) && settings->stop_bits >= 1 &&
	       settings->samples_per_bit >= 2 &&
	       settings->lines[UART_RX] != settings->lines[UART_TX];
}

const NarrowRun *uart_line_read_frame(UartLine *line, uint64_t *position, uint64_t levels_before,
                                      const NarrowRun *run, const NarrowRun *end)
{
	uint64_t samples[UART_MAX_SLOTS], levels[UART_MAX_SLOTS];
	uint64_t run_start = *position, before = levels_before, fell_at = 0, changes = 0;
	uint64_t other_line = line->settings.lines[!line->event.direction];
	unsigned last = line->stop_slot, slot = 0;

	line->first_middle = first_middle(line, run_start);
	for (unsigned i = 0; i <= last; i++)
		samples[i] = slot_sample(line, i);
	/* Each step passes a slot or a run, with no branch on which: that is unpredictable. */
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
	if (slot <= last || changes & other_line || uart_line_is_high(line, levels[0]))
		return NULL;
	begin_frame(line, *position);
	for (slot = 0; slot <= last; slot++)
		read_slot(line, slot, samples[slot], uart_line_is_high(line, levels[slot]));
	line->slot_due = UART_NEVER;
	line->fell_at = uart_line_is_high(line, before) ? UART_NEVER : fell_at;
	*position = run_start + run->length;
	return run;
}
