/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/spi/spi-transactions.h"

#include "base/error.h"
#include "protocols/draft.h"
#include "protocols/spi/spi.h"

/* A processor rests the clock for some periods between two words, to fetch the next. */
enum { PAUSE_PERIODS = 32 };

enum { CLK, MISO, MOSI, CS };
enum { CS_POLARITY, CPOL, CPHA, BITORDER, WORDSIZE };

typedef struct {
	Spi *spi;
	Draft draft;
	bool has_select;
	uint64_t last_edge; /* of the latest word */
	uint64_t period;    /* of its clock; 0 if it has had just one edge */
} State;

static const char *const types[] = { "transfer", NULL };
static const WordsField fields[SPI_DIRECTIONS] = {
	[SPI_MISO] = WORDS_MISO, [SPI_MOSI] = WORDS_MOSI
};

static void close_transfer(State *state, bool is_partial, uint64_t at)
{
	if (is_partial) {
		state->draft.record.faults |= BIT(FAULT_PARTIAL);
		draft_report(&state->draft, at);
	}
	draft_close(&state->draft);
}

/*
 * Looks for a pause among the bits since the latest word, up to the sample `now`. Bits before the
 * pause stay in their word, as they do in the decoder's annotations.
 */
static void close_at_pause(State *state, const SpiBit *bits, size_t count, uint64_t now)
{
	uint64_t pause = PAUSE_PERIODS * state->period, edge = state->last_edge;

	if (!state->draft.is_open || !pause || now - edge <= pause)
		return;

	size_t early = 0;

	while (early < count && bits[early].at - edge <= pause)
		edge = bits[early++].at;
	if (early < count || now - edge > pause)
		close_transfer(state, early > 0, edge + pause);
}

/* The lesser of two, as one of them may hold a pause. */
static uint64_t period_of(const State *state, const SpiEvent *word)
{
	const SpiBit *bits = word->bits;
	size_t last = word->bit_count - 1;

	if (!last)
		return state->draft.is_open ? word->at - state->last_edge : 0;
	return MIN(bits[1].at - bits[0].at, bits[last].at - bits[last - 1].at);
}

static void take_word(State *state, const SpiEvent *word)
{
	Draft *draft = &state->draft;

	if (!state->has_select)
		close_at_pause(state, word->bits, word->bit_count, word->at);
	state->period = period_of(state, word);
	state->last_edge = word->at;
	if (!draft->is_open)
		draft_open(draft, word->bits[0].at, types[0]);

	size_t offset = draft_add_word(draft, word->bits[0].at, word->at + MAX(1, state->period));

	for (SpiDirection direction = 0; direction < SPI_DIRECTIONS; direction++)
		for (size_t i = offset; word->words[direction] && i < draft->record.size; i++)
			draft->buffers[fields[direction]][i] = word->words[direction][i - offset];
	draft_report(draft, word->at);
}

static void take_event(void *data, const SpiEvent *event)
{
	State *state = data;

	if (event->kind == SPI_WORD) {
		take_word(state, event);
	} else if (event->kind == SPI_SELECT) {
		draft_open(&state->draft, event->at, types[0]);
		draft_report(&state->draft, event->at);
	} else if (state->draft.is_open) {
		state->draft.record.end = event->at;
		close_transfer(state, event->bit_count, event->at);
	}
}

static void feed(void *data, const NarrowRun *runs, size_t count)
{
	State *state = data;
	size_t bit_count;

	spi_feed(state->spi, runs, count);

	const SpiBit *bits = spi_unfinished_word(state->spi, &bit_count);

	if (!state->has_select)
		close_at_pause(state, bits, bit_count, spi_position(state->spi));
}

static void finish(void *data)
{
	State *state = data;
	Draft *draft = &state->draft;
	uint64_t end = spi_position(state->spi);
	size_t bit_count;
	const SpiBit *bits = spi_unfinished_word(state->spi, &bit_count);

	if (!draft->is_open && bit_count)
		draft_open(draft, bits[0].at, types[0]);
	if (!draft->is_open)
		return;
	if (state->has_select)
		draft->record.end = end;
	else
		draft->record.end =
			MIN(end, bit_count ? bits[bit_count - 1].at + 1 : draft->record.end);
	close_transfer(state, bit_count, end - 1);
}

static uint64_t next_start(const void *data, unsigned lane)
{
	const State *state = data;
	size_t bit_count;
	const SpiBit *bits = spi_unfinished_word(state->spi, &bit_count);

	return lane ? UINT64_MAX
	            : draft_start_or(&state->draft,
	                             bit_count ? bits[0].at : spi_position(state->spi));
}

static size_t word_bits(const double *values)
{
	return (size_t)values[WORDSIZE];
}

static void *open_state(const ProtocolSetup *setup, GError **error)
{
	const uint64_t *masks = setup->masks;
	const double *values = setup->values;
	SpiSettings settings = { .clock = masks[CLK],
		                 .select = masks[CS],
		                 .data = { [SPI_MISO] = masks[MISO], [SPI_MOSI] = masks[MOSI] },
		                 .is_select_active_high = values[CS_POLARITY] > 0,
		                 .reads_on_falling_edge = values[CPOL] != values[CPHA],
		                 .is_lsb_first = values[BITORDER] > 0,
		                 .word_bits = word_bits(values) };

	if (!spi_settings_are_valid(&settings)) {
		fail(error, ERROR_ARGUMENT, "also needs mosi=CHANNEL or miso=CHANNEL");
		return NULL;
	}

	State *state = g_new0(State, 1);

	state->spi = spi_new(&settings, SPI_SELECT | SPI_DESELECT | SPI_WORD, take_event, state);
	state->has_select = masks[CS];
	draft_init(&state->draft, 0,
	           (masks[MOSI] ? BIT(WORDS_MOSI) : 0) | (masks[MISO] ? BIT(WORDS_MISO) : 0),
	           settings.word_bits, &setup->sink);
	return state;
}

static void close_state(void *data)
{
	State *state = data;

	draft_clear(&state->draft);
	spi_free(state->spi);
	g_free(state);
}

static const char *const polarities[] = { "active-low", "active-high", NULL };
static const char *const bit_orders[] = { "msb-first", "lsb-first", NULL };

const Protocol spi_protocol = {
	.id = "spi",
	.inputs = {
		[CLK] = { "clk", true },
		[MISO] = { "miso", false },
		[MOSI] = { "mosi", false },
		[CS] = { "cs", false },
	},
	.options = {
		[CS_POLARITY] = { .id = "cs_polarity", .choices = polarities },
		[CPOL] = { "cpol", 0, NULL, 0, 1, true },
		[CPHA] = { "cpha", 0, NULL, 0, 1, true },
		[BITORDER] = { .id = "bitorder", .choices = bit_orders },
		[WORDSIZE] = { "wordsize", 8, NULL, 1, SPI_MAX_WORD_BITS, true },
	},
	.types = types,
	.faults = BIT(FAULT_PARTIAL),
	.words_fields = BIT(WORDS_MOSI) | BIT(WORDS_MISO),
	.trigger_example = "spi clk=2 mosi=3 cs=5 when mosi=9F",
	.open = open_state,
	.close = close_state,
	.feed = feed,
	.finish = finish,
	.next_start = next_start,
	.word_bits = word_bits,
};
