/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/uart/uart-transactions.h"

#include "protocols/bit-time.h"
#include "protocols/draft.h"
#include "protocols/uart/serial-text.h"
#include "protocols/uart/uart.h"

#define PAUSE_FRAMES 3.5

/* A break that lasts longer is written without its end, so that a live table need not wait. */
#define LONGEST_BREAK_SECONDS 0.1

/* Where there is one for each direction, the second follows the first. */
enum {
	BAUDRATE,
	DATA_BITS,
	PARITY,
	STOP_BITS,
	BIT_ORDER,
	FORMAT,
	INVERT,
	DELIMITER = INVERT + 2,
	LENGTH = DELIMITER + 2
};

typedef struct {
	Draft draft;
	double delimiter, length; /* that end a transaction too; negative if there is none */
	bool may_be_break;        /* the latest stop bit was low */
	bool has_written_break;   /* which has not ended yet */
} Lane;

typedef struct {
	Uart *uart;
	TransactionSink sink;
	Lane lanes[UART_DIRECTIONS];
	uint64_t frame_samples, pause, longest_break;
} State;

static const char *const types[] = { "rx", "tx", NULL };

static bool can_be_text(size_t word_bits)
{
	return word_bits == 7 || word_bits == 8;
}

static void grow(void *data, const Transaction *record, uint64_t at)
{
	const TransactionSink *sink = data;

	sink->grow(sink->data, record, at);
}

static void take_with_text(void *data, const Transaction *record)
{
	const TransactionSink *sink = data;
	Transaction whole = *record;

	if (can_be_text(whole.word_bits) && serial_is_text(whole.words[WORDS_DATA], whole.size)) {
		whole.text = (const char *)whole.words[WORDS_DATA];
		whole.text_size = whole.size;
	}
	sink->take(sink->data, &whole);
}

static bool ends_line(const Lane *lane, int next)
{
	const Transaction *record = &lane->draft.record;

	return can_be_text(record->word_bits) &&
	       serial_line_ends(record->words[WORDS_DATA], record->size, next);
}

static bool has_passed(const Lane *lane, uint64_t samples, uint64_t now)
{
	return lane->draft.is_open && now >= lane->draft.record.end + samples;
}

static void take_frame(State *state, Lane *lane, const UartEvent *event)
{
	Draft *draft = &lane->draft;
	size_t size = word_bytes(draft->record.word_bits);

	if (has_passed(lane, state->pause, event->start) ||
	    (draft->is_open && ends_line(lane, (uint8_t)event->word)))
		draft_close(draft);
	if (!draft->is_open)
		draft_open(draft, event->start, types[event->direction]);

	uint8_t *bytes = draft->buffers[WORDS_DATA] +
	                 draft_add_word(draft, event->start, event->start + state->frame_samples);

	for (size_t i = 0; i < size; i++)
		bytes[i] = (uint8_t)(event->word >> 8 * (size - 1 - i));
	draft->record.faults |= (event->errors & UART_FRAMING_ERROR ? BIT(FAULT_FRAMING) : 0) |
	                        (event->errors & UART_PARITY_ERROR ? BIT(FAULT_PARITY) : 0);
	lane->may_be_break = event->errors & UART_FRAMING_ERROR;
	draft_report(draft, event->at);
	if (ends_line(lane, -1) || (double)event->word == lane->delimiter ||
	    (double)draft->record.size == lane->length * (double)size)
		draft_close(draft);
}

static void mark_break(Lane *lane, uint64_t at)
{
	lane->draft.record.faults |= BIT(FAULT_BREAK);
	draft_report(&lane->draft, at);
}

static void write_endless_break(const State *state, Lane *lane)
{
	mark_break(lane, lane->draft.record.end + state->longest_break - 1);
	draft_close(&lane->draft);
	lane->has_written_break = true;
}

static void end_break(State *state, Lane *lane, const UartEvent *event)
{
	if (lane->may_be_break && has_passed(lane, state->longest_break, event->at))
		write_endless_break(state, lane);
	if (!lane->has_written_break) {
		if (!lane->draft.is_open)
			draft_open(&lane->draft, event->at, types[event->direction]);
		lane->draft.record.end = MAX(lane->draft.record.end, event->at);
		mark_break(lane, event->at);
	}
	lane->may_be_break = lane->has_written_break = false;
}

static void take_event(void *data, const UartEvent *event)
{
	State *state = data;
	Lane *lane = &state->lanes[event->direction];

	if (event->kind == UART_FRAME)
		take_frame(state, lane, event);
	else
		end_break(state, lane, event);
}

static void feed(void *data, const NarrowRun *runs, size_t count)
{
	State *state = data;

	uart_feed(state->uart, runs, count);
	for (UartDirection direction = UART_RX; direction < UART_DIRECTIONS; direction++) {
		Lane *lane = &state->lanes[direction];
		uint64_t next_start = uart_next_start(state->uart, direction);

		if (lane->may_be_break && uart_is_held_low(state->uart, direction)) {
			if (has_passed(lane, state->longest_break, next_start))
				write_endless_break(state, lane);
		} else if (has_passed(lane, state->pause, next_start)) {
			draft_close(&lane->draft);
		}
	}
}

static void finish(void *data)
{
	State *state = data;
	uint64_t end = uart_position(state->uart);

	for (UartDirection direction = UART_RX; direction < UART_DIRECTIONS; direction++) {
		Lane *lane = &state->lanes[direction];

		if (!lane->draft.is_open)
			continue;
		if (lane->may_be_break && uart_is_held_low(state->uart, direction) &&
		    has_passed(lane, state->frame_samples, end))
			lane->draft.record.faults |= BIT(FAULT_BREAK);
		lane->draft.record.end = MIN(lane->draft.record.end, end);
		draft_close(&lane->draft);
	}
}

static uint64_t next_start(const void *data, unsigned lane)
{
	const State *state = data;

	return draft_start_or(&state->lanes[lane].draft, uart_next_start(state->uart, lane));
}

static size_t word_bits(const double *values)
{
	return (size_t)values[DATA_BITS];
}

static UartSettings settings_of(const ProtocolSetup *setup)
{
	const double *values = setup->values;

	return (UartSettings){ .lines = { setup->masks[UART_RX], setup->masks[UART_TX] },
		               .is_inverted = { values[INVERT + UART_RX] > 0,
		                                values[INVERT + UART_TX] > 0 },
		               .samples_per_bit = (double)setup->samplerate / values[BAUDRATE],
		               .data_bits = (unsigned)word_bits(values),
		               .parity = (UartParity)values[PARITY],
		               .stop_bits = values[STOP_BITS],
		               .is_msb_first = values[BIT_ORDER] > 0 };
}

static void *open_state(const ProtocolSetup *setup, GError **error)
{
	UartSettings settings = settings_of(setup);

	if (!check_bit_rate(setup->values[BAUDRATE], setup->samplerate, error))
		return NULL;
	if (!uart_settings_are_valid(&settings)) {
		fail(error, ERROR_ARGUMENT,
		     "has too many samples in a frame; lower the sample rate");
		return NULL;
	}

	State *state = g_new0(State, 1);
	TransactionSink sink = { setup->sink.grow ? grow : NULL,
		                 setup->sink.take ? take_with_text : NULL, &state->sink };

	state->sink = setup->sink;
	state->uart = uart_new(&settings, UART_FRAME | UART_BREAK, take_event, state);
	state->frame_samples = uart_frame_samples(&settings);
	state->pause = (uint64_t)(PAUSE_FRAMES * (double)state->frame_samples);
	state->longest_break =
		MAX(state->pause, (uint64_t)(LONGEST_BREAK_SECONDS * (double)setup->samplerate));
	for (UartDirection direction = UART_RX; direction < UART_DIRECTIONS; direction++) {
		Lane *lane = &state->lanes[direction];

		draft_init(&lane->draft, direction, BIT(WORDS_DATA), settings.data_bits, &sink);
		lane->delimiter = setup->values[DELIMITER + direction];
		lane->length = setup->values[LENGTH + direction];
	}
	return state;
}

static void close_state(void *data)
{
	State *state = data;

	for (UartDirection direction = UART_RX; direction < UART_DIRECTIONS; direction++)
		draft_clear(&state->lanes[direction].draft);
	uart_free(state->uart);
	g_free(state);
}

static const char *const parities[] = { "none", "odd", "even", "zero", "one", "ignore", NULL };
static const char *const bit_orders[] = { "lsb-first", "msb-first", NULL };
static const char *const formats[] = { "hex", "ascii", "dec", "oct", "bin", NULL };
static const char *const answers[] = { "no", "yes", NULL };

const Protocol uart_protocol = {
	.id = "uart",
	.inputs = { [UART_RX] = { "rx", false }, [UART_TX] = { "tx", false } },
	.options = {
		[BAUDRATE] = { "baudrate", 115200, NULL, 1, 1e12, true },
		[DATA_BITS] = { "data_bits", 8, NULL, 1, UART_MAX_DATA_BITS, true },
		[PARITY] = { .id = "parity", .choices = parities },
		[STOP_BITS] = { "stop_bits", 1, NULL, 0, 1000, false },
		[BIT_ORDER] = { .id = "bit_order", .choices = bit_orders },
		[FORMAT] = { .id = "format", .choices = formats },
		[INVERT + UART_RX] = { .id = "invert_rx", .choices = answers },
		[INVERT + UART_TX] = { .id = "invert_tx", .choices = answers },
		[DELIMITER + UART_RX] = { "rx_packet_delim", -1, NULL, -1, UINT32_MAX, true },
		[DELIMITER + UART_TX] = { "tx_packet_delim", -1, NULL, -1, UINT32_MAX, true },
		[LENGTH + UART_RX] = { "rx_packet_len", -1, NULL, -1, UINT32_MAX, true },
		[LENGTH + UART_TX] = { "tx_packet_len", -1, NULL, -1, UINT32_MAX, true },
	},
	.types = types,
	.faults = BIT(FAULT_FRAMING) | BIT(FAULT_PARITY) | BIT(FAULT_BREAK),
	.words_fields = BIT(WORDS_DATA),
	.is_stream = true,
	.trigger_example = "uart rx=1 baudrate=9600 when text=panic",
	.open = open_state,
	.close = close_state,
	.feed = feed,
	.finish = finish,
	.next_start = next_start,
	.word_bits = word_bits,
};
