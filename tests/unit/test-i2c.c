/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The I2C listener reads what was sent, with a start or stop at any bit, in any split. */
#include "protocols/i2c/i2c.h"
#include "wave.h"

enum { ROUNDS = 300, MESSAGES = 12, SCL = 2, SDA = 16 };

static const I2cSettings settings = { SCL, SDA };

typedef struct {
	Wave wave;
	GString *wanted;
	GRand *random;
} Sender;

static void note(GString *log, I2cEventKind kind, unsigned value)
{
	g_string_append_printf(log, "%d: %x\n", kind, value);
}

static void note_event(void *log, const I2cEvent *event)
{
	bool is_byte = event->kind & (I2C_ADDRESS | I2C_DATA);

	note(log, event->kind,
	     is_byte ? (unsigned)event->is_read << 8 | event->byte : event->clock_count);
}

/* From a low clock. The data may change in the sample in which the clock falls, or rises. */
static void raise_clock(Sender *sender, bool level)
{
	unsigned early = random_below(sender->random, 3);

	wave_wait(&sender->wave, 2 - early);
	wave_hold(&sender->wave, SDA, level, early);
	wave_hold(&sender->wave, SCL, true, 1 + random_below(sender->random, 3));
}

static void send_bits(Sender *sender, unsigned value, unsigned count)
{
	while (count--) {
		raise_clock(sender, value >> count & 1);
		wave_set(&sender->wave, SCL, false);
	}
}

static void send_bytes(Sender *sender, unsigned count)
{
	bool is_read = false;

	for (unsigned i = 0; i < count; i++) {
		unsigned byte = random_below(sender->random, 256);
		bool is_refused = !random_below(sender->random, 4);

		is_read = i ? is_read : byte & 1;
		send_bits(sender, byte << 1 | is_refused, I2C_BYTE_BITS + 1);
		note(sender->wanted, i ? I2C_DATA : I2C_ADDRESS, is_read << 8 | byte);
		note(sender->wanted, is_refused ? I2C_NACK : I2C_ACK, 0);
	}
}

static void start(Sender *sender, I2cEventKind kind, unsigned clocks)
{
	wave_hold(&sender->wave, SDA, false, 2);
	wave_set(&sender->wave, SCL, false);
	note(sender->wanted, kind, clocks);
}

/* It begins after a start, and ends with the next. */
static void send_message(Sender *sender)
{
	GRand *random = sender->random;
	unsigned loose_bits = g_rand_boolean(random) ? random_below(random, I2C_BYTE_BITS) : 0;
	bool stops = g_rand_boolean(random);

	send_bytes(sender, random_below(random, 4));
	send_bits(sender, g_rand_int(random), loose_bits);
	raise_clock(sender, !stops);
	if (stops) {
		wave_hold(&sender->wave, SDA, true, 5);
		note(sender->wanted, I2C_STOP, loose_bits + 1);
	}
	start(sender, stops ? I2C_START : I2C_REPEATED_START, stops ? 0 : loose_bits + 1);
}

static void test_traffic(void)
{
	for (guint32 seed = 0; seed < ROUNDS; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		g_autoptr(GString) wanted = g_string_new(NULL), got = g_string_new(NULL);
		g_autoptr(I2c) i2c = i2c_new(&settings, UINT_MAX, note_event, got);
		Sender sender = { wave_new(SDA), wanted, random };

		/* The capture begins within a message, which gives nothing. */
		wave_wait(&sender.wave, 1);
		for (unsigned left = random_below(random, 20); left; left--) {
			wave_hold(&sender.wave, SDA, g_rand_boolean(random), 1);
			wave_hold(&sender.wave, SCL, true, 1);
			wave_set(&sender.wave, SCL, false);
		}
		wave_hold(&sender.wave, SDA, true, 1);
		wave_hold(&sender.wave, SCL, true, 1);
		start(&sender, I2C_START, 0);
		for (int i = 0; i < MESSAGES; i++)
			send_message(&sender);
		wave_feed(&sender.wave, seed % 4 ? random : NULL, (RunFeeder *)i2c_feed, i2c);
		g_assert_cmpstr(got->str, ==, wanted->str);
		wave_clear(&sender.wave);
	}
}

static void test_a_capture_that_ends_in_the_last_bit(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GString) wanted = g_string_new(NULL), got = g_string_new(NULL);
	g_autoptr(I2c) i2c = i2c_new(&settings, UINT_MAX, note_event, got);
	Sender sender = { wave_new(SCL | SDA), wanted, random };

	wave_wait(&sender.wave, 1);
	start(&sender, I2C_START, 0);
	send_bits(&sender, 0x50, I2C_BYTE_BITS - 1);
	raise_clock(&sender, false);
	wave_feed(&sender.wave, NULL, (RunFeeder *)i2c_feed, i2c);
	g_assert_cmpstr(got->str, ==, wanted->str);
	i2c_finish(i2c);
	note(wanted, I2C_ADDRESS, 0xa0);
	g_assert_cmpstr(got->str, ==, wanted->str);
	wave_clear(&sender.wave);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/i2c/traffic", test_traffic);
	g_test_add_func("/i2c/a-capture-that-ends-in-the-last-bit",
	                test_a_capture_that_ends_in_the_last_bit);
	return g_test_run();
}
