/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/bus.h"

#include "base/words.h"
#include "bus/mirror.h"
#include "runs/expand.h"

enum {
	/* A packet stays in the second-level cache until the client has read it. */
	PACKET_BYTES = 256 << 10,
	MIN_PACKET_SAMPLES = 8,
	/* Writing this out costs as much as sending one more packet. */
	LONG_RUN_BYTES = 32 << 10,
	/* Consumers find the ends of shorter runs faster in the samples than in a note. */
	MIN_NOTED_RUN_BYTES = 256,
	SHORT_ANALOG_RUN = 32,
	MAX_NOTED_RUNS = PACKET_BYTES / MIN_NOTED_RUN_BYTES,
};

struct Bus {
	SampleShape shape;
	BusOutlet outlet;
	PacketNote plain_note; /* for packets whose runs are not known */
	Expander *expand;
	size_t capacity, used; /* in samples */
	uint8_t *logic;
	float *analog;   /* `capacity` values for each channel */
	uint64_t *piece; /* one run, cut to fit */

	uint32_t run_ends[MAX_NOTED_RUNS];
	size_t run_count; /* past MAX_NOTED_RUNS, the packet gets no note */

	size_t long_run; /* a run of more samples than this gets packets of its own */
	Mirror *logic_mirror, *analog_mirror;

	uint64_t tail;
	uint64_t *last_levels;
	bool has_last_levels; /* not before the first samples, nor between frames */
};

/* Each stream has its own packets: the logic channels together, and every analog one. */
static size_t stream_count(const SampleShape *shape)
{
	return MAX(1, (shape->logic_channels > 0) + shape->analog_channels);
}

static float *analog_buffer(const Bus *bus, size_t channel)
{
	return bus->analog + channel * bus->capacity;
}

Bus *bus_open(const SampleShape *shape, const BusOutlet *outlet, uint64_t samplerate)
{
	Bus *bus = g_new0(Bus, 1);
	size_t sample_bytes = MAX(1, shape_sample_bytes(shape));

	bus->shape = *shape;
	bus->outlet = *outlet;
	bus->expand = expander_for(shape_unitsize(shape));
	bus->capacity = MAX(MIN_PACKET_SAMPLES, PACKET_BYTES / sample_bytes);
	bus->long_run = outlet->style.wakes_decoders
	                        ? bus->capacity
	                        : CLAMP(LONG_RUN_BYTES * stream_count(shape) / sample_bytes, 1,
	                                bus->capacity);
	bus->logic = g_malloc(bus->capacity * shape_unitsize(shape) + EXPAND_SLACK);
	bus->analog = g_new(float, bus->capacity * shape->analog_channels);
	bus->piece = g_new(uint64_t, shape_run_words(shape));
	bus->last_levels = g_new0(uint64_t, shape_state_words(shape));
	packet_send_header(outlet, &bus->plain_note);
	if (samplerate)
		packet_send_samplerate(outlet, &bus->plain_note, samplerate);
	return bus;
}

static void end_samples(Bus *bus);

void bus_close(Bus *bus)
{
	if (!bus)
		return;
	end_samples(bus);
	packet_send_event(&bus->outlet, &bus->plain_note, SR_DF_END);
	mirror_free(bus->logic_mirror);
	mirror_free(bus->analog_mirror);
	g_free(bus->logic);
	g_free(bus->analog);
	g_free(bus->piece);
	g_free(bus->last_levels);
	g_free(bus);
}

/* Asked between packets, as a few runs can keep a decoder or an output busy for hours. */
static bool is_cancelled(const Bus *bus)
{
	return bus->outlet.is_cancelled && bus->outlet.is_cancelled(bus->outlet.data);
}

static void send_logic(Bus *bus, uint8_t *samples, size_t count, PacketNote note)
{
	size_t unitsize = shape_unitsize(&bus->shape);

	if (!unitsize)
		return;
	memcpy(bus->last_levels, samples + (note.run_count == 1 ? 0 : (count - 1) * unitsize),
	       unitsize);
	bus->has_last_levels = true;
	note.samples = samples;
	note.is_tail = bus->plain_note.is_tail;
	packet_send_logic(&bus->outlet, &note, samples, unitsize, count);
}

static void send_analog(Bus *bus, size_t channel, float *values, size_t count, PacketNote note)
{
	note.samples = values;
	packet_send_analog(&bus->outlet, &note, channel, values, count);
}

static void send_gathered(Bus *bus, bool is_followed)
{
	size_t stream_bytes =
		bus->used * shape_sample_bytes(&bus->shape) / stream_count(&bus->shape);
	PacketNote runs = { .clock = bus->plain_note.clock,
		            .run_ends = bus->run_ends,
		            .run_count = bus->run_count,
		            .is_followed = is_followed };
	bool is_noted =
		bus->outlet.style.has_runs &&
		runs.run_count <= CLAMP(stream_bytes / MIN_NOTED_RUN_BYTES, 1, MAX_NOTED_RUNS);

	if (!bus->used)
		return;
	send_logic(bus, bus->logic, bus->used, is_noted ? runs : bus->plain_note);
	for (size_t i = 0; i < bus->shape.analog_channels; i++)
		send_analog(bus, i, analog_buffer(bus, i), bus->used,
		            is_noted ? runs : bus->plain_note);
	bus->used = bus->run_count = 0;
}

void bus_flush(Bus *bus)
{
	send_gathered(bus, false);
}

void bus_send_block(Bus *bus, uint8_t *logic, float *const *analog, size_t count)
{
	if (!count)
		return;
	bus_flush(bus);
	send_logic(bus, logic, count, bus->plain_note);
	for (size_t i = 0; i < bus->shape.analog_channels; i++)
		send_analog(bus, i, analog[i], count, bus->plain_note);
}

/* Sends one packet of each stream, and returns how many of the samples those held. */
static size_t send_mirrored(Bus *bus, const uint64_t *state, uint64_t length, bool is_followed)
{
	uint64_t count = bus->logic_mirror ? mirror_room(bus->logic_mirror, length) : length;

	count = bus->analog_mirror ? mirror_room(bus->analog_mirror, count) : count;

	PacketNote run = { .clock = bus->plain_note.clock,
		           .run_ends = &(uint32_t){ (uint32_t)count },
		           .run_count = 1,
		           .is_followed = is_followed || count < length };

	if (bus->logic_mirror) {
		run.mirrored_bytes = mirror_tile_bytes(bus->logic_mirror);
		send_logic(bus, mirror_fill(bus->logic_mirror, state, count), count, run);
	}
	for (size_t i = 0; i < bus->shape.analog_channels; i++) {
		float value = state_analog(state, shape_analog_offset(&bus->shape, i));

		run.mirrored_bytes = mirror_tile_bytes(bus->analog_mirror);
		send_analog(bus, i, mirror_fill(bus->analog_mirror, &value, count), count, run);
	}
	return count;
}

static void send_long_run(Bus *bus, const uint64_t *state, uint64_t length, bool is_followed)
{
	if (bus->shape.logic_channels && !bus->logic_mirror)
		bus->logic_mirror = mirror_new(shape_unitsize(&bus->shape));
	if (bus->shape.analog_channels && !bus->analog_mirror)
		bus->analog_mirror = mirror_new(sizeof(float));
	send_gathered(bus, true);
	while (length && !is_cancelled(bus))
		length -= send_mirrored(bus, state, length, is_followed);
}

static void expand_analog(Bus *bus, size_t channel, const uint64_t *runs, size_t count)
{
	size_t run_words = shape_run_words(&bus->shape);
	size_t offset = shape_analog_offset(&bus->shape, channel);
	float *out = analog_buffer(bus, channel) + bus->used;

	for (; count; count--, runs += run_words) {
		float value = state_analog(runs + RUN_STATE, offset);
		size_t length = runs[RUN_LENGTH], stored = MIN(length, SHORT_ANALOG_RUN);

		for (size_t i = 0; i < stored; i++)
			out[i] = value;
		repeat_bytes(out, stored * sizeof(value), length * sizeof(value));
		out += length;
	}
}

static void skip_runs_that_fit(Expansion *job)
{
	for (; job->run_count && job->runs[RUN_LENGTH] <= job->room; job->run_count--) {
		job->room -= job->runs[RUN_LENGTH];
		job->runs += job->run_words;
	}
}

static void note_run_ends(Bus *bus, const uint64_t *runs, size_t count)
{
	if (bus->run_count + count > MAX_NOTED_RUNS) {
		bus->run_count = MAX_NOTED_RUNS + 1;
		return;
	}
	for (size_t end = bus->used; count; count--, runs += shape_run_words(&bus->shape)) {
		end += runs[RUN_LENGTH];
		bus->run_ends[bus->run_count] = (uint32_t)end;
		bus->run_count += runs[RUN_LENGTH] > 0;
	}
}

/* Adds runs to the packet while they fit into `room` samples. Returns how many did. */
static size_t fill_packet(Bus *bus, const uint64_t *runs, size_t count, size_t room)
{
	size_t unitsize = shape_unitsize(&bus->shape);
	Expansion job = { runs,
		          count,
		          shape_run_words(&bus->shape),
		          unitsize,
		          bus->logic + bus->used * unitsize,
		          room };

	if (unitsize)
		bus->expand(&job);
	else
		skip_runs_that_fit(&job);
	count -= job.run_count;
	for (size_t i = 0; i < bus->shape.analog_channels; i++)
		expand_analog(bus, i, runs, count);
	note_run_ends(bus, runs, count);
	bus->used += room - job.room;
	return count;
}

static void send_run(Bus *bus, const uint64_t *state, uint64_t length, bool is_followed)
{
	if (length > bus->long_run && bus->outlet.style.has_runs) {
		send_long_run(bus, state, length, is_followed);
		return;
	}
	memcpy(bus->piece + RUN_STATE, state, shape_state_words(&bus->shape) * sizeof(*state));
	while (length && !is_cancelled(bus)) {
		if (bus->used == bus->capacity)
			send_gathered(bus, true);
		bus->piece[RUN_LENGTH] = MIN(length, bus->capacity - bus->used);
		length -= bus->piece[RUN_LENGTH];
		fill_packet(bus, bus->piece, 1, bus->piece[RUN_LENGTH]);
	}
}

void bus_send_runs(Bus *bus, const uint64_t *runs, size_t count)
{
	for (size_t done; count && !is_cancelled(bus);
	     count -= done, runs += done * shape_run_words(&bus->shape)) {
		/* With this little room the expander stops at a long run, with no test of its own.
		 */
		done = fill_packet(bus, runs, count, MIN(bus->long_run, bus->capacity - bus->used));
		if (!done)
			send_run(bus, runs + RUN_STATE, runs[RUN_LENGTH], ++done < count);
	}
}

/* Gathers `size` bytes from each run. Inlined with a constant size, it is a load and a store. */
static inline void gather(uint8_t *out, size_t out_step, const void *from, size_t run_words,
                          size_t size, size_t count)
{
#pragma GCC unroll 8
	for (size_t i = 0; i < count; i++)
		memcpy(out + i * out_step, (const uint8_t *)from + i * run_words * sizeof(uint64_t),
		       size);
}

static void gather_samples(Bus *bus, const uint64_t *runs, size_t count)
{
	size_t run_words = shape_run_words(&bus->shape), unitsize = shape_unitsize(&bus->shape);
	uint8_t *logic = bus->logic + bus->used * unitsize;

	if (unitsize > sizeof(uint64_t))
		gather(logic, unitsize, runs + RUN_STATE, run_words, unitsize, count);
	else if (unitsize)
		gather(logic, unitsize, runs + RUN_STATE, run_words, sizeof(uint64_t), count);
	for (size_t i = 0; i < bus->shape.analog_channels; i++)
		gather((uint8_t *)(analog_buffer(bus, i) + bus->used), sizeof(float),
		       (const uint8_t *)(runs + RUN_STATE) + shape_analog_offset(&bus->shape, i),
		       run_words, sizeof(float), count);
	bus->used += count;
	bus->run_count = MAX_NOTED_RUNS + 1;
}

void bus_send_samples(Bus *bus, const uint64_t *runs, size_t count)
{
	for (size_t done = 0, taken; done < count; done += taken) {
		if (bus->used == bus->capacity)
			bus_flush(bus);
		taken = MIN(count - done, bus->capacity - bus->used);
		gather_samples(bus, runs + done * shape_run_words(&bus->shape), taken);
	}
}

void bus_send_trigger(Bus *bus)
{
	bus_flush(bus);
	packet_send_event(&bus->outlet, &bus->plain_note, SR_DF_TRIGGER);
}

void bus_set_start_time(Bus *bus, int64_t start_ns)
{
	bus->plain_note.clock.has_start = true;
	bus->plain_note.clock.start_ns = start_ns;
}

void bus_begin_frame(Bus *bus, uint64_t true_start)
{
	bus_flush(bus);
	bus->plain_note.clock.frame_start = true_start;
	packet_send_event(&bus->outlet, &bus->plain_note, SR_DF_FRAME_BEGIN);
}

void bus_set_tail(Bus *bus, uint64_t length)
{
	bus->tail = bus->outlet.style.takes_tail && !bus->shape.analog_channels ? length : 0;
}

static void end_samples(Bus *bus)
{
	bus_flush(bus);
	if (bus->tail && bus->has_last_levels) {
		bus->plain_note.is_tail = true;
		send_run(bus, bus->last_levels, bus->tail, false);
		bus_flush(bus);
		bus->plain_note.is_tail = false;
	}
	bus->has_last_levels = false;
}

void bus_end_frame(Bus *bus)
{
	end_samples(bus);
	packet_send_event(&bus->outlet, &bus->plain_note, SR_DF_FRAME_END);
}
