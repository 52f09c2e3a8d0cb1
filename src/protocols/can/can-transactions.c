/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/can/can-transactions.h"

#include "protocols/bit-time.h"
#include "protocols/can/can.h"
#include "protocols/draft.h"

enum { NOMINAL_BITRATE, FAST_BITRATE, SAMPLE_POINT };
enum { TYPE_DATA, TYPE_REMOTE, TYPE_ERROR };

typedef struct {
	Can *can;
	Draft draft;
} State;

static const char *const types[] = { "data", "remote", "error", NULL };

static unsigned faults_of(const CanFrame *frame)
{
	return (frame->errors & CAN_CRC_ERROR ? BIT(FAULT_CRC) : 0) |
	       (frame->errors & CAN_STUFF_ERROR ? BIT(FAULT_STUFF) : 0) |
	       (frame->errors & CAN_FORM_ERROR ? BIT(FAULT_FORM) : 0) |
	       (frame->errors & CAN_NO_ACK ? BIT(FAULT_NO_ACK) : 0);
}

/* Brings the draft up to date with a frame whose fields before `unread` are known. */
static void copy_frame(Draft *draft, const CanFrame *frame, CanField unread)
{
	if (!draft->is_open)
		draft_open(draft, frame->start, NULL);
	if (unread > (frame->is_extended ? CAN_ID_EXTENSION : CAN_IDE))
		draft_set_number(draft, NUMBER_ID, frame->id);
	if (unread > CAN_IDE)
		draft_set_number(draft, NUMBER_EXTENDED, frame->is_extended);
	if (unread > CAN_FDF)
		draft_set_number(draft, NUMBER_FD, frame->is_fd);
	if (unread > CAN_BRS && frame->is_fd)
		draft_set_number(draft, NUMBER_BRS, frame->switches_rate);
	if (unread > CAN_ESI && frame->is_fd)
		draft_set_number(draft, NUMBER_ESI, frame->is_error_passive);
	if (unread > CAN_DLC && frame->is_remote)
		draft_set_number(draft, NUMBER_LENGTH, frame->length);
	for (size_t i = draft->record.size; i < frame->data_count; i++)
		draft->buffers[WORDS_DATA][draft_add_word(draft, frame->start, frame->start)] =
			frame->data[i];
	draft->record.faults = faults_of(frame);
}

/* Any frame may yet be broken off, so its type is known only at its end. */
static void close_frame(Draft *draft, const CanFrame *frame, uint64_t end, uint64_t at)
{
	if (frame->errors & (CAN_STUFF_ERROR | CAN_FORM_ERROR))
		draft->record.type = types[TYPE_ERROR];
	else if (frame->field > CAN_FDF)
		draft->record.type = types[frame->is_remote ? TYPE_REMOTE : TYPE_DATA];
	draft->record.end = end;
	draft_report(draft, at);
	draft_close(draft);
}

static void take_event(void *data, const CanEvent *event)
{
	Draft *draft = &((State *)data)->draft;

	/* What begins with a bad start bit is a spike. */
	if (event->field == CAN_SOF)
		return;
	copy_frame(draft, event->frame, event->field + (event->kind == CAN_FIELD));
	if (event->kind == CAN_FRAME)
		close_frame(draft, event->frame, event->frame->end, event->known_at);
	else
		draft_report(draft, event->known_at);
}

static void feed(void *data, const NarrowRun *runs, size_t count)
{
	can_feed(((State *)data)->can, runs, count);
}

static void finish(void *data)
{
	State *state = data;

	can_finish(state->can);

	const CanFrame *frame = can_unfinished_frame(state->can);
	uint64_t end = can_position(state->can);

	if (!frame || frame->field == CAN_SOF)
		return;
	copy_frame(&state->draft, frame, frame->field);
	if (frame->field <= CAN_ACK)
		state->draft.record.faults |= BIT(FAULT_PARTIAL);
	close_frame(&state->draft, frame, end, end - 1);
}

static uint64_t next_start(const void *data, unsigned lane)
{
	const State *state = data;
	const CanFrame *frame = can_unfinished_frame(state->can);

	return lane ? UINT64_MAX : frame ? frame->start : can_position(state->can);
}

static void *open_state(const ProtocolSetup *setup, GError **error)
{
	const double *values = setup->values;
	CanSettings settings = { setup->masks[0],
		                 (double)setup->samplerate / values[NOMINAL_BITRATE],
		                 (double)setup->samplerate / values[FAST_BITRATE],
		                 values[SAMPLE_POINT] };

	if (!check_bit_rate(values[NOMINAL_BITRATE], setup->samplerate, error))
		return NULL;
	if (!can_settings_are_valid(&settings)) {
		fail(error, ERROR_ARGUMENT, "has too many samples in a bit; lower the sample rate");
		return NULL;
	}

	State *state = g_new0(State, 1);

	state->can = can_new(&settings, CAN_FRAME | (setup->sink.grow ? CAN_FIELD | CAN_ERROR : 0),
	                     take_event, state);
	draft_init(&state->draft, 0, BIT(WORDS_DATA), 8, &setup->sink);
	return state;
}

static void close_state(void *data)
{
	State *state = data;

	draft_clear(&state->draft);
	can_free(state->can);
	g_free(state);
}

const Protocol can_protocol = {
	.id = "can",
	.inputs = { { "can_rx", true } },
	.options = {
		[NOMINAL_BITRATE] = { "nominal_bitrate", 1000000, NULL, 1, 1e12, true },
		[FAST_BITRATE] = { "fast_bitrate", 2000000, NULL, 1, 1e12, true },
		[SAMPLE_POINT] = { "sample_point", 70, NULL, 0, 100, false },
	},
	.types = types,
	.faults = BIT(FAULT_CRC) | BIT(FAULT_STUFF) | BIT(FAULT_FORM) | BIT(FAULT_NO_ACK),
	.number_fields = BIT(NUMBER_ID) | BIT(NUMBER_LENGTH) | BIT(NUMBER_EXTENDED) |
	                 BIT(NUMBER_FD) | BIT(NUMBER_BRS) | BIT(NUMBER_ESI),
	.words_fields = BIT(WORDS_DATA),
	.trigger_example = "can can_rx=1 nominal_bitrate=500000 when id=0x123 data=DEAD",
	.open = open_state,
	.close = close_state,
	.feed = feed,
	.finish = finish,
	.next_start = next_start,
};
