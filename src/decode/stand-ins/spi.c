/* SPDX-License-Identifier: GPL-3.0-or-later */
/* SPI events as the outputs of the installed spi. */
#include "decode/stand-ins/kind.h"

#include "decode/stand-ins/objects.h"
#include "decode/stand-ins/source-digest.h"
#include "decode/stand-ins/spi-transfer.h"
#include "decode/stand-ins/spi-words.h"
#include "protocols/spi/spi.h"

enum { CHANNEL_CLK, CHANNEL_MISO, CHANNEL_MOSI, CHANNEL_CS };

/* The annotation classes of MISO. Each is followed by that of MOSI. */
enum { DATA = 0, BIT = 2, TRANSFER = 5 };

enum { PACKET_SELECT, PACKET_BITS, PACKET_DATA, PACKET_TRANSFER };
static const char *const packet_names[] = { "CS-CHANGE", "BITS", "DATA", "TRANSFER", NULL };

typedef struct {
	Outlet *outlet;
	Spi *spi;
	SpiSettings settings;
	uint64_t samplerate;
	size_t word_size;
	char *word_text;
	uint64_t selected_at;
	SpiTransfer transfers[SPI_DIRECTIONS]; /* not kept if nobody wants them */
	PyObject *entry_type;
} State;

/* A bit lasts until the next. The last is taken to be as long as the one before. */
static inline Span bit_span(const SpiEvent *event, size_t index)
{
	const SpiBit *bit = &event->bits[index];

	if (index + 1 < event->bit_count)
		return (Span){ bit->at, bit[1].at };
	return (Span){ bit->at, index ? 2 * bit->at - bit[-1].at : bit->at };
}

/* The latest bit comes first. */
static PyObject *bit_list(const State *state, const SpiEvent *event, SpiDirection direction)
{
	uint64_t line = state->settings.data[direction];
	PyObject *list = line ? made(PyList_New((Py_ssize_t)event->bit_count)) : none();

	for (size_t i = 0; line && i < event->bit_count; i++) {
		Span span = bit_span(event, i);

		PyList_SetItem(list, (Py_ssize_t)(event->bit_count - 1 - i),
		               bit_entry(number((event->bits[i].levels & line) != 0), span.start,
		                         span.end));
	}
	return list;
}

static PyObject *word_object(const State *state, const uint8_t *word)
{
	return word ? spi_word_object(word, state->word_size) : none();
}

static void put_word_packets(const State *state, Span span, const SpiEvent *event)
{
	if (state->outlet->wants_details)
		outlet_put_packet(state->outlet, span, PACKET_BITS,
		                  bit_list(state, event, SPI_MOSI),
		                  bit_list(state, event, SPI_MISO));
	outlet_put_packet(state->outlet, span, PACKET_DATA,
	                  word_object(state, event->words[SPI_MOSI]),
	                  word_object(state, event->words[SPI_MISO]));
}

static void put_bits(const State *state, const SpiEvent *event, int direction)
{
	for (size_t i = event->bit_count; i--;)
		outlet_put_bit(state->outlet, bit_span(event, i), BIT + direction,
		               event->bits[i].levels & state->settings.data[direction]);
}

static void put_word(State *state, const SpiEvent *event)
{
	Outlet *outlet = state->outlet;
	Span span = { event->bits[0].at, bit_span(event, event->bit_count - 1).end };

	for (int i = 0; i < SPI_DIRECTIONS; i++) {
		if (event->words[i])
			outlet_put_bytes(outlet, span, i, event->words[i], state->word_size);
		if (spi_transfer_is_kept(&state->transfers[i]))
			spi_transfer_add(&state->transfers[i], span, event->words[i]);
	}
	if (outlet_begin_packets(outlet))
		put_word_packets(state, span, event);
	for (int i = 0; i < SPI_DIRECTIONS; i++)
		if (event->words[i] && outlet_shows(outlet, BIT + i))
			put_bits(state, event, i);
	for (int i = 0; i < SPI_DIRECTIONS; i++) {
		if (!event->words[i] || !outlet_shows(outlet, DATA + i))
			continue;
		spi_word_text(state->word_text, event->words[i], state->word_size);
		outlet_put_text(outlet, span, DATA + i, state->word_text);
	}
	outlet_put_bitrate(outlet, (Span){ span.start, event->at }, event->bit_count,
	                   event->at - span.start + 1, state->samplerate);
}

static void put_transfer(State *state, Span span)
{
	SpiTransfer *transfers = state->transfers;

	for (int i = 0; i < SPI_DIRECTIONS; i++) {
		if (!spi_transfer_is_kept(&transfers[i]) ||
		    !outlet_shows(state->outlet, TRANSFER + i))
			continue;

		g_autofree char *text = spi_transfer_text(&transfers[i]);

		outlet_put_text(state->outlet, span, TRANSFER + i, text);
	}
	if (outlet_begin_packets(state->outlet))
		outlet_put_packet(state->outlet, span, PACKET_TRANSFER,
		                  spi_transfer_list(&transfers[SPI_MOSI], state->entry_type),
		                  spi_transfer_list(&transfers[SPI_MISO], state->entry_type));
	for (int i = 0; i < SPI_DIRECTIONS; i++)
		if (spi_transfer_is_kept(&transfers[i]))
			spi_transfer_restart(&transfers[i]);
}

static void put_selection(State *state, const SpiEvent *event)
{
	bool is_selected = event->kind == SPI_SELECT;
	bool level = is_selected == state->settings.is_select_active_high;

	if (outlet_begin_packets(state->outlet))
		outlet_put_packet(state->outlet, (Span){ event->at, event->at }, PACKET_SELECT,
		                  event->at ? number(!level) : none(), number(level));
	if (is_selected)
		state->selected_at = event->at;
	else if (event->at)
		put_transfer(state, (Span){ state->selected_at, event->at });
}

static void take_event(void *state, const SpiEvent *event)
{
	if (event->kind == SPI_WORD)
		put_word(state, event);
	else
		put_selection(state, event);
}

static bool read_flag(Setup *setup, const char *option)
{
	int64_t value = setup_integer(setup, option);

	setup->is_unusable |= value != 0 && value != 1;
	return value;
}

static SpiSettings read_settings(Setup *setup)
{
	return (SpiSettings){
		.clock = setup_line(setup, CHANNEL_CLK),
		.select = setup_line(setup, CHANNEL_CS),
		.data = { setup_line(setup, CHANNEL_MISO), setup_line(setup, CHANNEL_MOSI) },
		.is_select_active_high =
			SETUP_CHOICE(setup, "cs_polarity", "active-low", "active-high"),
		.reads_on_falling_edge = read_flag(setup, "cpol") != read_flag(setup, "cpha"),
		.is_lsb_first = SETUP_CHOICE(setup, "bitorder", "msb-first", "lsb-first"),
		.word_bits = (size_t)setup_integer(setup, "wordsize"),
	};
}

static void *start(Setup *setup, Outlet *outlet)
{
	SpiSettings settings = read_settings(setup);

	if (setup->is_unusable || !spi_settings_are_valid(&settings))
		return NULL;

	State *state = g_new(State, 1);
	size_t size = spi_word_size(&settings);

	*state = (State){ .outlet = outlet,
		          .spi = spi_new(&settings, UINT_MAX, take_event, state),
		          .settings = settings,
		          .samplerate = setup->samplerate,
		          .word_size = size,
		          .word_text = g_malloc(2 * size + 1),
		          .entry_type = made(
				  source_definition(setup->instance->stock->decoder, "Data")) };
	for (int i = 0; settings.select && i < SPI_DIRECTIONS; i++)
		if (settings.data[i] &&
		    (outlet->wants_packets || outlet_shows(outlet, TRANSFER + i)))
			spi_transfer_init(&state->transfers[i], size, outlet->wants_packets);
	return state;
}

static void free_state(void *data)
{
	State *state = data;

	for (int i = 0; i < SPI_DIRECTIONS; i++)
		spi_transfer_clear(&state->transfers[i]);
	Py_DECREF(state->entry_type);
	spi_free(state->spi);
	g_free(state->word_text);
	g_free(state);
}

static void feed(void *data, const NarrowRun *runs, size_t count)
{
	State *state = data;

	/* This is how stacked decoders learn that there is no select line. */
	if (!state->settings.select && !spi_position(state->spi) &&
	    outlet_begin_packets(state->outlet))
		outlet_put_packet(state->outlet, (Span){ 0, 0 }, PACKET_SELECT, none(), none());
	spi_feed(state->spi, runs, count);
}

const StandInKind spi_stand_in = {
	.id = "spi",
	.digest = "57d988e806614821d8aff561eca2f723",
	.packet_names = packet_names,
	.start = start,
	.free = free_state,
	.feed = feed,
};
