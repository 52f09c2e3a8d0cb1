/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "can-encoder.h"

#include <string.h>

typedef struct {
	bool levels[CAN_MOST_BITS];
	size_t count;
} Row;

static void add(Row *row, uint32_t value, unsigned width)
{
	while (width--)
		row->levels[row->count++] = value >> width & 1;
}

/* By long division. A start value of 1 in the top bit is the same as a flipped first bit. */
static uint32_t remainder_of(Row row, uint32_t generator, unsigned width, bool is_fd)
{
	uint32_t rest = 0;

	row.levels[0] ^= is_fd;
	add(&row, 0, width);
	for (size_t i = 0; i < row.count; i++) {
		rest = rest << 1 | row.levels[i];
		if (rest >> width)
			rest ^= generator;
	}
	return rest;
}

static void add_stuff_bit(CanBits *bits)
{
	bits->stuff_bits[bits->stuff_bit_count++] = bits->count;
	bits->levels[bits->count] = !bits->levels[bits->count - 1];
	bits->count++;
}

static bool needs_stuff_bit(const CanBits *bits)
{
	const bool *end = bits->levels + bits->count;

	return bits->count >= 5 && !memchr(end - 5, !end[-1], 5);
}

static void add_stuffed(CanBits *bits, const Row *row, size_t brs)
{
	for (size_t i = 0; i < row->count; i++) {
		if (needs_stuff_bit(bits))
			add_stuff_bit(bits);
		if (i == brs)
			bits->brs = bits->count;
		bits->levels[bits->count++] = row->levels[i];
	}
}

static void add_fd_crc(CanBits *bits, size_t data_count, CanDamage damage)
{
	static const uint8_t count_codes[] = { 0x0, 0x3, 0x6, 0x5, 0xc, 0xf, 0xa, 0x9 };
	uint32_t code = count_codes[(bits->stuff_bit_count + damage.stuff_count) % 8];
	unsigned width = data_count > 16 ? 21 : 17;
	Row covered = { .count = bits->count }, field = { 0 };

	memcpy(covered.levels, bits->levels, bits->count);
	add(&covered, code, 4);
	add(&field, code, 4);
	add(&field,
	    remainder_of(covered, width == 21 ? 0x302899 : 0x3685b, width, true) ^ damage.crc,
	    width);
	for (size_t i = 0; i < field.count; i++) {
		if (i % 4 == 0)
			add_stuff_bit(bits);
		bits->levels[bits->count++] = field.levels[i];
	}
}

void can_encode(CanBits *bits, const CanFrame *frame, CanDamage damage)
{
	Row row = { 0 };

	*bits = (CanBits){ 0 };
	add(&row, frame->id >> (frame->is_extended ? 18 : 0), 12);
	if (frame->is_extended)
		add(&row, 3 << 18 | (frame->id & 0x3ffff), 20);
	add(&row, frame->is_remote, 1);
	add(&row, 0, !frame->is_extended);
	add(&row, frame->is_fd, 1);
	add(&row, 0, frame->is_fd || frame->is_extended);

	size_t brs = row.count;

	add(&row, frame->switches_rate << 1 | frame->is_error_passive, frame->is_fd ? 2 : 0);
	add(&row, frame->dlc, 4);
	for (unsigned i = 0; i < frame->data_count; i++)
		add(&row, frame->data[i], 8);
	if (!frame->is_fd)
		add(&row, remainder_of(row, 0xc599, 15, false) ^ damage.crc, 15);
	add_stuffed(bits, &row, brs);
	if (frame->is_fd)
		add_fd_crc(bits, frame->data_count, damage);
	else if (needs_stuff_bit(bits))
		add_stuff_bit(bits);
}
