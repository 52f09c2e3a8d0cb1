/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/protocol.h"

#include "base/words.h"
#include "runs/run.h"

enum {
	REG_MODE = 0x88,
	REG_THRESHOLD_1_4 = 0x89,
	REG_THRESHOLD_5_9 = 0x8a,
	REG_PORT = 0x8d, /* purpose unknown; bit 2 looks like a clock */
};

enum { MODE_NORMAL = 0x40, MODE_SET_UP = 0x41, SET_UP_THRESHOLD = 0x64, PORT_PULSES = 57 };

#define EVERY_RECORD(bits) (UINT64_C(0x0001000100010001) * (bits))

/* Adds one USB write of (register, value) pairs. */
#define ADD_WRITE(writes, ...)                                                                     \
	g_ptr_array_add(writes, g_bytes_new((const uint8_t[]){ __VA_ARGS__ },                      \
	                                    sizeof((const uint8_t[]){ __VA_ARGS__ })))

static void add_id(GPtrArray *writes, const uint8_t id[DEVICE_ID_BYTES])
{
	static const uint8_t registers[DEVICE_ID_BYTES] = { 0x8c, 0x8e, 0x8f };

	/* Bit 7 marks a register, so no value may have it. */
	for (size_t i = 0; i < DEVICE_ID_BYTES; i++)
		ADD_WRITE(writes, registers[i], id[i] & 0x7f);
}

GPtrArray *protocol_start_commands(const InputSetup *setup, const uint8_t id[DEVICE_ID_BYTES])
{
	static const uint8_t no_id[DEVICE_ID_BYTES];
	GPtrArray *writes = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);

	ADD_WRITE(writes, REG_MODE, MODE_SET_UP);
	ADD_WRITE(writes, REG_THRESHOLD_1_4, SET_UP_THRESHOLD, REG_THRESHOLD_5_9, SET_UP_THRESHOLD);
	ADD_WRITE(writes, REG_MODE, MODE_SET_UP);
	ADD_WRITE(writes, REG_MODE, MODE_NORMAL);
	ADD_WRITE(writes, REG_PORT, 0x01, REG_PORT, 0x05, REG_PORT, 0x01, REG_PORT, 0x02);
	for (int i = 0; i < PORT_PULSES; i++) {
		ADD_WRITE(writes, REG_PORT, 0x06);
		ADD_WRITE(writes, REG_PORT, 0x02);
	}
	add_id(writes, id);

	ADD_WRITE(writes, REG_MODE, MODE_NORMAL);
	ADD_WRITE(writes, REG_THRESHOLD_1_4, setup->threshold_codes[0], REG_THRESHOLD_5_9,
	          setup->threshold_codes[1]);
	ADD_WRITE(writes, REG_MODE, MODE_NORMAL | setup->differential);
	add_id(writes, no_id);
	add_id(writes, id);
	return writes;
}

static size_t warm_up_part(uint64_t position, size_t size)
{
	return position < WARM_UP_BYTES ? MIN(size, WARM_UP_BYTES - position) : 0;
}

static uint64_t *decode_record(uint64_t *run, uint8_t first, uint8_t second)
{
	run[RUN_LENGTH] = first >> 1;
	run[RUN_STATE] = (first & 1U) << 8 | second;
	return run + (run[RUN_LENGTH] ? NARROW_RUN_WORDS : 0);
}

size_t stream_decode(StreamDecoder *decoder, const uint8_t *bytes, size_t size, uint64_t *runs)
{
	size_t at = warm_up_part(decoder->position, size);
	uint64_t *run = runs;

	if (at < size && (decoder->position + at) % RECORD_BYTES)
		run = decode_record(run, decoder->last_byte, bytes[at++]);
	for (; at + RECORD_BYTES <= size; at += RECORD_BYTES)
		run = decode_record(run, bytes[at], bytes[at + 1]);
	if (at < size)
		decoder->last_byte = bytes[at];
	decoder->position += size;
	return (size_t)(run - runs) / NARROW_RUN_WORDS;
}

uint64_t stream_count_samples(uint64_t position, const uint8_t *bytes, size_t size)
{
	size_t at = warm_up_part(position, size);
	uint64_t samples = 0;

	/* The multiplication adds up the lengths of four records, in the top 16 bits. */
	for (at += (position + at) % RECORD_BYTES; at + sizeof(uint64_t) <= size;
	     at += sizeof(uint64_t))
		samples += (load_word(bytes + at) >> 1 & EVERY_RECORD(RECORD_MAX_SAMPLES)) *
		                   EVERY_RECORD(1) >>
		           48;
	for (; at < size; at += RECORD_BYTES)
		samples += bytes[at] >> 1;
	return samples;
}
