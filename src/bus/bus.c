/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/bus.h"

#include "bus/expand.h"

/* A packet stays in the second-level cache until the client has read it. */
enum { PACKET_BYTES = 256 << 10, MIN_PACKET_SAMPLES = 8 };

struct Bus {
	SampleShape shape;
	BusOutlet outlet;
	Expander *expand;
	size_t capacity, used; /* in samples */
	uint8_t *logic;
	float *analog;   /* `capacity` values for each channel */
	uint64_t *piece; /* one run, cut to fit */
};

static void send_packet(Bus *bus, uint16_t type, const void *payload)
{
	bus->outlet.deliver(bus->outlet.data, &(struct sr_datafeed_packet){ type, payload });
}

static void send_header(Bus *bus)
{
	struct sr_datafeed_header header = { .feed_version = 1 };

	gettimeofday(&header.starttime, NULL);
	send_packet(bus, SR_DF_HEADER, &header);
}

static void send_samplerate(Bus *bus, uint64_t samplerate)
{
	g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_new_uint64(samplerate));
	GSList settings = { .data = &(struct sr_config){ SR_CONF_SAMPLERATE, value } };

	send_packet(bus, SR_DF_META, &(struct sr_datafeed_meta){ &settings });
}

static float *analog_buffer(const Bus *bus, size_t channel)
{
	return bus->analog + channel * bus->capacity;
}

static void send_analog(Bus *bus, size_t index, float *values, size_t count)
{
	const AnalogOutlet *outlet = &bus->outlet.analog[index];
	int8_t digits = (int8_t)outlet->meaning.digits;
	GSList channels = { .data = outlet->channel };
	struct sr_analog_encoding encoding = {
		.unitsize = sizeof(float),
		.is_signed = TRUE,
		.is_float = TRUE,
		.digits = digits,
		.is_digits_decimal = TRUE,
		.scale = { 1, 1 },
		.offset = { 0, 1 },
	};
	struct sr_analog_meaning meaning = { outlet->meaning.quantity, outlet->meaning.unit,
		                             outlet->meaning.flags, &channels };
	struct sr_datafeed_analog analog = { values, (uint32_t)count, &encoding, &meaning,
		                             &(struct sr_analog_spec){ digits } };

	if (outlet->channel->enabled)
		send_packet(bus, SR_DF_ANALOG, &analog);
}

Bus *bus_open(const SampleShape *shape, const BusOutlet *outlet, uint64_t samplerate)
{
	Bus *bus = g_new0(Bus, 1);

	bus->shape = *shape;
	bus->outlet = *outlet;
	bus->expand = expander_for(shape_unitsize(shape));
	bus->capacity = MAX(MIN_PACKET_SAMPLES, PACKET_BYTES / MAX(1, shape_sample_bytes(shape)));
	bus->logic = g_malloc(bus->capacity * shape_unitsize(shape) + EXPAND_SLACK);
	bus->analog = g_new(float, bus->capacity * shape->analog_channels);
	bus->piece = g_new(uint64_t, shape_run_words(shape));
	send_header(bus);
	if (samplerate)
		send_samplerate(bus, samplerate);
	return bus;
}

void bus_close(Bus *bus)
{
	if (!bus)
		return;
	bus_flush(bus);
	send_packet(bus, SR_DF_END, NULL);
	g_free(bus->logic);
	g_free(bus->analog);
	g_free(bus->piece);
	g_free(bus);
}

static void send_logic(Bus *bus, uint8_t *samples, size_t count)
{
	size_t unitsize = shape_unitsize(&bus->shape);
	struct sr_datafeed_logic logic = { count * unitsize, (uint16_t)unitsize, samples };

	if (unitsize)
		send_packet(bus, SR_DF_LOGIC, &logic);
}

void bus_flush(Bus *bus)
{
	if (!bus->used)
		return;
	send_logic(bus, bus->logic, bus->used);
	for (size_t i = 0; i < bus->shape.analog_channels; i++)
		send_analog(bus, i, analog_buffer(bus, i), bus->used);
	bus->used = 0;
}

void bus_send_block(Bus *bus, uint8_t *logic, float *const *analog, size_t count)
{
	if (!count)
		return;
	bus_flush(bus);
	send_logic(bus, logic, count);
	for (size_t i = 0; i < bus->shape.analog_channels; i++)
		send_analog(bus, i, analog[i], count);
}

static void expand_analog(Bus *bus, size_t channel, const uint64_t *runs, size_t count)
{
	size_t run_words = shape_run_words(&bus->shape);
	size_t offset = shape_analog_offset(&bus->shape, channel);
	float *out = analog_buffer(bus, channel) + bus->used;

	for (; count; count--, runs += run_words) {
		float value = state_analog(runs + RUN_STATE, offset);

		for (uint64_t left = runs[RUN_LENGTH]; left; left--)
			*out++ = value;
	}
}

static void skip_runs_that_fit(Expansion *job)
{
	for (; job->run_count && job->runs[RUN_LENGTH] <= job->room; job->run_count--) {
		job->room -= job->runs[RUN_LENGTH];
		job->runs += job->run_words;
	}
}

/* Returns how many of the runs fitted into the packet. */
static size_t fill_packet(Bus *bus, const uint64_t *runs, size_t count)
{
	size_t unitsize = shape_unitsize(&bus->shape);
	Expansion job = { runs,
		          count,
		          shape_run_words(&bus->shape),
		          unitsize,
		          bus->logic + bus->used * unitsize,
		          bus->capacity - bus->used };

	if (unitsize)
		bus->expand(&job);
	else
		skip_runs_that_fit(&job);
	for (size_t i = 0; i < bus->shape.analog_channels; i++)
		expand_analog(bus, i, runs, count - job.run_count);
	bus->used = bus->capacity - job.room;
	return count - job.run_count;
}

void bus_send_run(Bus *bus, const uint64_t *state, uint64_t length)
{
	memcpy(bus->piece + RUN_STATE, state, shape_state_words(&bus->shape) * sizeof(*state));
	while (length) {
		if (bus->used == bus->capacity)
			bus_flush(bus);
		bus->piece[RUN_LENGTH] = MIN(length, bus->capacity - bus->used);
		length -= bus->piece[RUN_LENGTH];
		fill_packet(bus, bus->piece, 1);
	}
}

void bus_send_runs(Bus *bus, const uint64_t *runs, size_t count)
{
	size_t run_words = shape_run_words(&bus->shape);

	for (size_t done = fill_packet(bus, runs, count); done < count;) {
		const uint64_t *too_long = runs + done++ * run_words;

		bus_send_run(bus, too_long + RUN_STATE, too_long[RUN_LENGTH]);
		done += fill_packet(bus, too_long + run_words, count - done);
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
	send_packet(bus, SR_DF_TRIGGER, NULL);
}

void bus_begin_frame(Bus *bus)
{
	bus_flush(bus);
	send_packet(bus, SR_DF_FRAME_BEGIN, NULL);
}

void bus_end_frame(Bus *bus)
{
	bus_flush(bus);
	send_packet(bus, SR_DF_FRAME_END, NULL);
}
