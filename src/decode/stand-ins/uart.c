/* SPDX-License-Identifier: GPL-3.0-or-later */
/* UART events as the outputs of the installed uart. */
#include "decode/stand-ins/kind.h"

#include <math.h>

#include "decode/stand-ins/objects.h"
#include "decode/stand-ins/uart-text.h"
#include "protocols/uart/uart.h"

/* The annotation classes of RX. Each is followed by that of TX. A stop bit is shown as PARITY. */
enum {
	DATA = 0,
	START = 2,
	PARITY = 4,
	PARITY_ERROR = 6,
	WARNING = 10,
	DATA_BIT = 12,
	BREAK = 14,
	WORD_PACKET = 16,
};

enum { BYTES_OF_BOTH = UART_DIRECTIONS };

enum {
	PACKET_START,
	PACKET_BAD_START,
	PACKET_DATA,
	PACKET_PARITY,
	PACKET_BAD_PARITY,
	PACKET_STOP,
	PACKET_BAD_STOP,
	PACKET_FRAME,
	PACKET_BREAK,
	PACKET_IDLE,
};

static const char *const packet_names[] = {
	"STARTBIT", "INVALID STARTBIT", "DATA",  "PARITYBIT", "PARITY ERROR",
	"STOPBIT",  "INVALID STOPBIT",  "FRAME", "BREAK",     "IDLE",
	NULL,
};

#define FRAME_ERROR_TEXTS "Frame error|Frame err|FE"

typedef struct {
	Outlet *outlet;
	Uart *uart;
	UartSettings settings;
	WordStyle style;
	uint64_t before_middle, after_middle; /* the samples of a bit */
	uint64_t latest_words[UART_DIRECTIONS];
	WordPacket word_packets[UART_DIRECTIONS]; /* without text if there are to be none */
} State;

static void put_texts(const State *state, Span span, const UartEvent *event, int class,
                      const char *texts)
{
	outlet_put_texts(state->outlet, span, class + (int)event->direction, texts, NULL);
}

static void put_packet(const State *state, Span span, const UartEvent *event, int name,
                       PyObject *content)
{
	outlet_put_packet(state->outlet, span, name, number(event->direction), content);
}

/* Stacked decoders get the levels of an inverted line as False and True. */
static PyObject *level_object(const State *state, const UartEvent *event, bool level)
{
	return state->settings.is_inverted[event->direction] ? PyBool_FromLong(level)
	                                                     : number(level);
}

static void put_level(const State *state, Span span, const UartEvent *event, int name)
{
	if (outlet_begin_packets(state->outlet))
		put_packet(state, span, event, name, level_object(state, event, event->level));
}

static PyObject *word_with_bits(const State *state, const UartEvent *event)
{
	unsigned count = state->settings.data_bits;
	PyObject *bits[UART_MAX_DATA_BITS];

	for (unsigned i = 0; i < count; i++) {
		bool level = event->word >> (state->settings.is_msb_first ? count - 1 - i : i) & 1;

		bits[i] = bit_entry(level_object(state, event, level),
		                    event->bit_samples[i] - state->before_middle,
		                    event->bit_samples[i] + state->before_middle);
	}
	return tuple_of(2, (PyObject *[]){ number(event->word), list_of(count, bits) });
}

static void put_word(State *state, Span span, const UartEvent *event)
{
	Outlet *outlet = state->outlet;
	int direction = (int)event->direction;
	WordPacket *packet = &state->word_packets[direction];
	size_t size = (state->settings.data_bits + 7) / 8;
	uint64_t bytes = GUINT64_TO_BE(event->word << (64 - 8 * size));
	char text[WORD_TEXT_BYTES];

	state->latest_words[direction] = event->word;
	if (outlet_begin_packets(outlet))
		put_packet(state, span, event, PACKET_DATA, word_with_bits(state, event));
	if (outlet_shows(outlet, DATA + direction)) {
		uart_word_text(text, event->word, state->style);
		outlet_put_text(outlet, span, DATA + direction, text);
	}
	outlet_put_bytes(outlet, span, direction, (uint8_t *)&bytes, size);
	outlet_put_bytes(outlet, span, BYTES_OF_BOTH, (uint8_t *)&bytes, size);
	if (packet->text && word_packet_add(packet, span.start, event->word, state->style))
		outlet_put_text(outlet, (Span){ packet->start, span.end }, WORD_PACKET + direction,
		                packet->text->str);
}

static void put_parity(const State *state, Span span, const UartEvent *event)
{
	if (!(event->errors & UART_PARITY_ERROR)) {
		put_level(state, span, event, PACKET_PARITY);
		put_texts(state, span, event, PARITY, "Parity bit|Parity|P");
		return;
	}
	/* The packet has this pair whichever level was expected. */
	if (outlet_begin_packets(state->outlet))
		put_packet(state, span, event, PACKET_BAD_PARITY,
		           tuple_of(2, (PyObject *[]){ number(0), number(1) }));
	put_texts(state, span, event, PARITY_ERROR, "Parity error|Parity err|PE");
}

/* After a false start the packet repeats the word before. */
static void put_frame_end(const State *state, Span span, const UartEvent *event)
{
	bool has_stop_bit = event->kind == UART_FRAME;

	if (!has_stop_bit || !event->level) {
		put_level(state, span, event, has_stop_bit ? PACKET_BAD_STOP : PACKET_BAD_START);
		put_texts(state, span, event, WARNING, FRAME_ERROR_TEXTS);
	}
	if (has_stop_bit) {
		put_level(state, span, event, PACKET_STOP);
		put_texts(state, span, event, PARITY, "Stop bit|Stop|T");
	}
	if (outlet_begin_packets(state->outlet))
		put_packet(state, (Span){ event->start, span.end }, event, PACKET_FRAME,
		           tuple_of(2, (PyObject *[]){
					       number(state->latest_words[event->direction]),
					       PyBool_FromLong(has_stop_bit && !event->errors) }));
}

static void put_pause(const State *state, const UartEvent *event)
{
	Span span = { event->start, event->at };
	bool is_break = event->kind == UART_BREAK;

	if (outlet_begin_packets(state->outlet))
		put_packet(state, span, event, is_break ? PACKET_BREAK : PACKET_IDLE, number(0));
	if (is_break)
		put_texts(state, span, event, BREAK, "Break condition|Break|Brk|B");
}

static void take_event(void *data, const UartEvent *event)
{
	State *state = data;
	Span bit = { event->at - state->before_middle, event->at + state->after_middle };

	switch (event->kind) {
	case UART_START_BIT:
		put_level(state, bit, event, PACKET_START);
		put_texts(state, bit, event, START, "Start bit|Start|S");
		break;
	case UART_DATA_BIT:
		outlet_put_bit(state->outlet, bit, DATA_BIT + (int)event->direction, event->level);
		break;
	case UART_DATA:
		put_word(state, (Span){ event->bit_samples[0] - state->before_middle, bit.end },
		         event);
		break;
	case UART_PARITY_BIT:
		put_parity(state, bit, event);
		break;
	case UART_FALSE_START:
	case UART_FRAME:
		put_frame_end(state, bit, event);
		break;
	case UART_BREAK:
	case UART_IDLE:
		put_pause(state, event);
		break;
	}
}

static bool shows_either(const Outlet *outlet, int class)
{
	return outlet_shows(outlet, class + UART_RX) || outlet_shows(outlet, class + UART_TX);
}

static unsigned wanted_events(const Outlet *outlet)
{
	unsigned wanted = UART_DATA | UART_BREAK | UART_FALSE_START;

	if (outlet->wants_packets || shows_either(outlet, START) || shows_either(outlet, PARITY) ||
	    shows_either(outlet, PARITY_ERROR) || shows_either(outlet, WARNING))
		wanted |= UART_START_BIT | UART_PARITY_BIT | UART_FRAME;
	return wanted | (shows_either(outlet, DATA_BIT) ? UART_DATA_BIT : 0) |
	       (outlet->wants_details ? UART_IDLE : 0);
}

static UartSettings read_settings(Setup *setup)
{
	int64_t data_bits = setup_integer(setup, "data_bits");

	return (UartSettings){
		.lines = { setup_line(setup, UART_RX), setup_line(setup, UART_TX) },
		.is_inverted = { SETUP_CHOICE(setup, "invert_rx", "no", "yes"),
		                 SETUP_CHOICE(setup, "invert_tx", "no", "yes") },
		.samples_per_bit = setup_samples_per_bit(setup, "baudrate"),
		.data_bits = (unsigned)CLAMP(data_bits, 0, INT_MAX),
		.parity = (UartParity)SETUP_CHOICE(setup, "parity", "none", "odd", "even", "zero",
		                                   "one", "ignore"),
		.stop_bits = setup_real(setup, "stop_bits"),
		.is_msb_first = SETUP_CHOICE(setup, "bit_order", "lsb-first", "msb-first"),
	};
}

static void *start(Setup *setup, Outlet *outlet)
{
	State given = {
		.outlet = outlet,
		.settings = read_settings(setup),
		.style.format = (WordFormat)SETUP_CHOICE(setup, "format", "ascii", "dec", "hex",
		                                         "oct", "bin"),
		.word_packets = { { .delimiter = setup_integer(setup, "rx_packet_delim"),
		                    .length = setup_integer(setup, "rx_packet_len") },
		                  { .delimiter = setup_integer(setup, "tx_packet_delim"),
		                    .length = setup_integer(setup, "tx_packet_len") } },
	};

	/* With less than a sample for each bit there is nothing to read, only quirks to repeat. */
	if (setup->is_unusable || !uart_settings_are_valid(&given.settings) ||
	    given.settings.samples_per_bit < 1)
		return NULL;

	State *state = g_memdup2(&given, sizeof(given));

	state->uart = uart_new(&given.settings, wanted_events(outlet), take_event, state);
	state->style.bits = given.settings.data_bits;
	state->before_middle = (uint64_t)floor(given.settings.samples_per_bit / 2);
	state->after_middle = (uint64_t)ceil(given.settings.samples_per_bit / 2);
	for (int i = 0; i < UART_DIRECTIONS; i++) {
		WordPacket *packet = &state->word_packets[i];

		if (outlet_shows(outlet, WORD_PACKET + i) &&
		    (packet->delimiter >= 0 || packet->length > 0))
			packet->text = g_string_new(NULL);
	}
	return state;
}

static void free_state(void *data)
{
	State *state = data;

	for (int i = 0; i < UART_DIRECTIONS; i++)
		if (state->word_packets[i].text)
			g_string_free(state->word_packets[i].text, TRUE);
	uart_free(state->uart);
	g_free(state);
}

static void feed(void *state, const NarrowRun *runs, size_t count)
{
	uart_feed(((State *)state)->uart, runs, count);
}

static void assume_levels(void *state, uint64_t levels)
{
	uart_assume_levels(((State *)state)->uart, levels);
}

const StandInKind uart_stand_in = {
	.id = "uart",
	.digest = "51a29d0e51f9af21a60bcee2d2fb6641",
	.packet_names = packet_names,
	.start = start,
	.free = free_state,
	.feed = feed,
	.assume_levels = assume_levels,
};
