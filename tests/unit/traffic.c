/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "traffic.h"

enum { NOISE = 0xf0, LONGEST_PIECE = 40, CAN_CRC_BITS = 15 };

void hold_wire(Wave *wave, unsigned wire, bool level, uint64_t samples)
{
	wave_hold(wave, UINT64_C(1) << wire, level, (double)samples);
}

void wave_play(const Wave *wave, GRand *random, RunTaker *take, void *data)
{
	NarrowRun piece[LONGEST_PIECE];
	size_t count = 0;

	for (guint i = 0; i < wave->runs->len; i++) {
		NarrowRun run = g_array_index(wave->runs, NarrowRun, i);

		while (run.length) {
			uint64_t length = g_rand_int(random) % 3
			                          ? run.length
			                          : 1 + g_rand_int(random) % run.length;

			piece[count++] =
				(NarrowRun){ length, run.levels | (g_rand_int(random) & NOISE) };
			run.length -= length;
			if (count == LONGEST_PIECE || g_rand_int(random) % 10 == 0) {
				take(data, piece, count);
				count = 0;
			}
		}
	}
	if (count)
		take(data, piece, count);
}

void draw_uart(Wave *wave, Sent *sent, uint64_t bit, uint64_t gap)
{
	unsigned wire = g_str_equal(sent->type, "tx") ? WIRE_TX : WIRE_RX;

	sent->start = wave->length;
	for (size_t i = 0; i < sent->size; i++) {
		unsigned faults = i + 1 == sent->size ? sent->faults : 0;

		wave_wait(wave, (double)(i ? gap : 0));
		hold_wire(wave, wire, false, bit);
		for (unsigned place = 0; place < 8; place++)
			hold_wire(wave, wire, sent->bytes[i] >> place & 1, bit);
		hold_wire(wave, wire,
		          __builtin_parity(sent->bytes[i]) != (faults == BIT(FAULT_PARITY)), bit);
		sent->fault_at = sent->byte_at[i] = wave->length + bit / 2;
		hold_wire(wave, wire, faults != BIT(FAULT_FRAMING), bit);
	}
	hold_wire(wave, wire, true, 0);
	sent->type_at = sent->byte_at[0];
	sent->end = wave->length;
}

/* Returns where the clock rose. */
static uint64_t draw_spi_bit(Wave *wave, bool level, uint64_t half_period)
{
	hold_wire(wave, WIRE_MOSI, level, 0);
	hold_wire(wave, WIRE_MISO, !level, 0);
	hold_wire(wave, WIRE_CLK, false, half_period);
	hold_wire(wave, WIRE_CLK, true, half_period);
	return wave->length - half_period;
}

void draw_spi(Wave *wave, Sent *sent, uint64_t half_period)
{
	sent->start = sent->type_at = wave->length;
	hold_wire(wave, WIRE_CS, false, half_period);
	for (size_t i = 0; i < sent->size; i++)
		for (unsigned place = 8; place--;)
			sent->byte_at[i] =
				draw_spi_bit(wave, sent->bytes[i] >> place & 1, half_period);
	for (size_t i = 0; sent->faults && i <= sent->size % 7; i++)
		draw_spi_bit(wave, true, half_period);
	hold_wire(wave, WIRE_CLK, false, half_period);
	sent->end = sent->fault_at = wave->length;
	hold_wire(wave, WIRE_CS, true, 1);
}

/* Returns where the clock rose. It falls half a period later. */
static uint64_t draw_i2c_bit(Wave *wave, bool level, uint64_t quarter)
{
	hold_wire(wave, WIRE_SDA, level, quarter);
	hold_wire(wave, WIRE_SCL, true, 2 * quarter);
	hold_wire(wave, WIRE_SCL, false, quarter);
	return wave->length - 3 * quarter;
}

/* Returns where the last clock fell. */
static uint64_t draw_i2c_byte(Wave *wave, unsigned byte, uint64_t quarter)
{
	for (unsigned place = 8; place--;)
		draw_i2c_bit(wave, byte >> place & 1, quarter);
	return wave->length - quarter;
}

void draw_i2c(Wave *wave, Sent *sent, uint64_t quarter_period, bool has_stop)
{
	bool is_read = g_str_equal(sent->type, "read");

	hold_wire(wave, WIRE_SDA, true, quarter_period);
	hold_wire(wave, WIRE_SCL, true, quarter_period);
	sent->start = wave->length;
	hold_wire(wave, WIRE_SDA, false, quarter_period);
	hold_wire(wave, WIRE_SCL, false, quarter_period);
	sent->type_at = sent->number_at =
		draw_i2c_byte(wave, sent->number << 1 | is_read, quarter_period);
	sent->fault_at =
		draw_i2c_bit(wave, sent->faults == BIT(FAULT_ADDRESS_NACK), quarter_period);
	for (size_t i = 0; i < sent->size; i++) {
		bool is_refused = i + 1 == sent->size && sent->faults == BIT(FAULT_DATA_NACK);

		sent->byte_at[i] = draw_i2c_byte(wave, sent->bytes[i], quarter_period);

		uint64_t answer_at = draw_i2c_bit(
			wave, is_refused || (is_read && i + 1 == sent->size), quarter_period);

		sent->fault_at = is_refused ? answer_at : sent->fault_at;
	}
	for (size_t i = 0; sent->faults == BIT(FAULT_PARTIAL) && i <= sent->size % 6; i++)
		draw_i2c_bit(wave, true, quarter_period);
	if (!has_stop)
		return;
	hold_wire(wave, WIRE_SDA, false, quarter_period);
	hold_wire(wave, WIRE_SCL, true, quarter_period);
	sent->end = wave->length;
	sent->fault_at = sent->faults == BIT(FAULT_PARTIAL) ? wave->length : sent->fault_at;
	hold_wire(wave, WIRE_SDA, true, 1);
}

typedef struct {
	Wave *wave;
	uint64_t bit;
	unsigned crc, equal_bits;
	bool level;
} CanSender;

/* Returns the middle of its last bit. A stuff bit goes out only when the next bit is due. */
static uint64_t send_can_field(CanSender *sender, uint32_t value, unsigned width)
{
	while (width--) {
		bool level = value >> width & 1;

		if (sender->equal_bits == 5) {
			sender->level = !sender->level;
			sender->equal_bits = 1;
			hold_wire(sender->wave, WIRE_CAN, sender->level, sender->bit);
		}
		sender->equal_bits = level == sender->level ? sender->equal_bits + 1 : 1;
		sender->level = level;
		sender->crc =
			(sender->crc << 1 ^ (sender->crc >> 14 != level ? 0x4599 : 0)) & 0x7fff;
		hold_wire(sender->wave, WIRE_CAN, level, sender->bit);
	}
	return sender->wave->length - sender->bit / 2;
}

void draw_can(Wave *wave, Sent *sent, uint64_t bit)
{
	CanSender sender = { .wave = wave, .bit = bit, .level = true };
	bool is_remote = g_str_equal(sent->type, "remote");

	sent->start = wave->length;
	send_can_field(&sender, 0, 1);
	if (sent->number < 0x800) {
		sent->number_at = send_can_field(&sender, sent->number << 2 | is_remote << 1, 13);
		send_can_field(&sender, 0, 1);
	} else {
		send_can_field(&sender, sent->number >> 18 << 2 | 3, 13);
		sent->number_at = send_can_field(&sender, sent->number & 0x3ffff, 18);
		send_can_field(&sender, is_remote << 2, 3);
	}
	send_can_field(&sender, (uint32_t)sent->size, 4);
	for (size_t i = 0; i < sent->size; i++)
		sent->byte_at[i] = send_can_field(&sender, sent->bytes[i], 8);
	sent->fault_at = send_can_field(&sender, sender.crc ^ (sent->faults == BIT(FAULT_CRC)),
	                                CAN_CRC_BITS);
	send_can_field(&sender, 1, 1);
	if (sent->faults == BIT(FAULT_NO_ACK))
		sent->fault_at = wave->length + bit / 2;
	hold_wire(wave, WIRE_CAN, sent->faults == BIT(FAULT_NO_ACK), bit);
	hold_wire(wave, WIRE_CAN, true, 8 * bit);
	sent->end = wave->length;
	sent->type_at = wave->length - bit / 2;
}
