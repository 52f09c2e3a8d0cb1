/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/i2c/i2c-transactions.h"

#include "protocols/draft.h"
#include "protocols/i2c/i2c.h"

enum { SCL, SDA };

typedef struct {
	I2c *i2c;
	Draft draft;
	bool has_ended_read; /* with a NACK, which is a fault only if more data follows */
} State;

static const char *const types[] = { "write", "read", NULL };

/* A start that no bit follows is a spike or a reset of the bus, and no message. */
static void close_message(State *state, bool is_partial, uint64_t end, uint64_t at)
{
	Draft *draft = &state->draft;

	if (!draft->is_open || (!draft->record.type && !is_partial)) {
		draft->is_open = false;
		return;
	}
	if (is_partial) {
		draft->record.faults |= BIT(FAULT_PARTIAL);
		draft_report(draft, at);
	}
	draft->record.end = end;
	draft_close(draft);
}

static void take_data(State *state, const I2cEvent *event)
{
	Draft *draft = &state->draft;

	draft->buffers[WORDS_DATA][draft_add_word(draft, event->clocks[0], event->at)] =
		event->byte;
	draft->record.faults |= state->has_ended_read ? BIT(FAULT_DATA_NACK) : 0;
	state->has_ended_read = false;
}

static void take_nack(State *state, const I2cEvent *event)
{
	Transaction *record = &state->draft.record;

	if (!record->size)
		record->faults |= BIT(FAULT_ADDRESS_NACK);
	else if (!event->is_read)
		record->faults |= BIT(FAULT_DATA_NACK);
	else
		state->has_ended_read = true;
}

static void take_event(void *data, const I2cEvent *event)
{
	State *state = data;

	if (event->kind & (I2C_START | I2C_REPEATED_START | I2C_STOP)) {
		close_message(state, event->clock_count > 1, event->at, event->at);
		state->has_ended_read = false;
		if (event->kind != I2C_STOP)
			draft_open(&state->draft, event->at, NULL);
		return;
	}
	if (event->kind == I2C_ADDRESS) {
		state->draft.record.type = types[event->is_read];
		draft_set_number(&state->draft, NUMBER_ADDRESS, event->byte >> 1);
	} else if (event->kind == I2C_DATA) {
		take_data(state, event);
	} else {
		take_nack(state, event);
	}
	draft_report(&state->draft, event->at);
}

static void feed(void *data, const NarrowRun *runs, size_t count)
{
	i2c_feed(((State *)data)->i2c, runs, count);
}

static void finish(void *data)
{
	State *state = data;
	uint64_t end = i2c_position(state->i2c);

	i2c_finish(state->i2c);
	close_message(state, i2c_unfinished_bits(state->i2c), end, end - 1);
}

static uint64_t next_start(const void *data, unsigned lane)
{
	const State *state = data;

	return lane ? UINT64_MAX : draft_start_or(&state->draft, i2c_position(state->i2c));
}

static void *open_state(const ProtocolSetup *setup, G_GNUC_UNUSED GError **error)
{
	State *state = g_new0(State, 1);

	state->i2c = i2c_new(&(I2cSettings){ setup->masks[SCL], setup->masks[SDA] },
	                     ~(unsigned)I2C_ACK, take_event, state);
	draft_init(&state->draft, 0, BIT(WORDS_DATA), I2C_BYTE_BITS, &setup->sink);
	return state;
}

static void close_state(void *data)
{
	State *state = data;

	draft_clear(&state->draft);
	i2c_free(state->i2c);
	g_free(state);
}

static const char *const address_formats[] = { "shifted", "unshifted", NULL };

const Protocol i2c_protocol = {
	.id = "i2c",
	.inputs = { [SCL] = { "scl", true }, [SDA] = { "sda", true } },
	.options = { { .id = "address_format", .choices = address_formats } },
	.types = types,
	.faults = BIT(FAULT_ADDRESS_NACK) | BIT(FAULT_DATA_NACK) | BIT(FAULT_PARTIAL),
	.number_fields = BIT(NUMBER_ADDRESS),
	.words_fields = BIT(WORDS_DATA),
	.trigger_example = "i2c scl=6 sda=7 when address=0x50 error",
	.open = open_state,
	.close = close_state,
	.feed = feed,
	.finish = finish,
	.next_start = next_start,
};
