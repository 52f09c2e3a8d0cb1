/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The CAN receiver reads what was sent and names each fault, in any split of the runs. */
#include <inttypes.h>

#include "can-encoder.h"
#include "protocols/can/can.h"
#include "wave.h"

enum { ROUNDS = 300, FRAMES = 16, LINE = 8 };
enum { ERROR_FLAG_BITS = 6, BITS_BETWEEN_FRAMES = 11 };

typedef enum {
	WRONG_CRC,
	WRONG_STUFF_COUNT,
	WRONG_STUFF_BIT,
	WRONG_DELIMITER,
	UNANSWERED,
	LATE_ANSWER,
	LONG_ANSWER,
	FATES = 14,
} Fate;

typedef struct {
	Wave wave;
	GString *wanted;
	double bit, fast_bit, sample_point; /* as the sender has them; the last from 0 to 1 */
} Sender;

static void note_frame(GString *log, const CanFrame *frame)
{
	g_string_append_printf(log, "at %" PRIu64 ", errors %u", frame->start, frame->errors);
	if (!(frame->errors & CAN_STUFF_ERROR)) {
		g_string_append_printf(log, ", %x, flags %d%d%d%d%d, DLC %u:", frame->id,
		                       frame->is_extended, frame->is_remote, frame->is_fd,
		                       frame->switches_rate, frame->is_error_passive, frame->dlc);
		for (unsigned i = 0; i < frame->data_count; i++)
			g_string_append_printf(log, " %02x", frame->data[i]);
	}
	g_string_append_c(log, '\n');
}

static void note_event(void *log, const CanEvent *event)
{
	note_frame(log, event->frame);
}

static CanFrame any_frame(GRand *random)
{
	static const uint8_t fd_lengths[] = {
		0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 20, 24, 32, 48, 64
	};
	CanFrame frame = { .is_extended = g_rand_boolean(random) };

	frame.id = random_below(random, frame.is_extended ? 1 << 29 : 1 << 11);
	frame.is_fd = g_rand_boolean(random);
	frame.is_remote = !frame.is_fd && !random_below(random, 4);
	frame.switches_rate = frame.is_fd && random_below(random, 4);
	frame.is_error_passive = frame.is_fd && !random_below(random, 3);
	frame.dlc = random_below(random, 16);
	frame.data_count = frame.is_fd       ? fd_lengths[frame.dlc]
	                   : frame.is_remote ? 0
	                                     : MIN(frame.dlc, 8);
	/* Bytes of equal bits give many stuff bits. */
	for (unsigned i = 0; i < frame.data_count; i++)
		frame.data[i] = (uint8_t)(g_rand_boolean(random) ? g_rand_int(random)
		                                                 : -random_below(random, 2));
	return frame;
}

static void hold(Sender *sender, bool level, double bits)
{
	wave_hold(&sender->wave, LINE, level, bits * sender->bit);
}

/* The rate changes at the sample points of BRS and of the delimiter, which is the last bit. */
static void send_bits(Sender *sender, const CanBits *bits, bool switches_rate, bool has_delimiter)
{
	double before = sender->bit, after = sender->bit;

	for (size_t i = 0; i < bits->count; i++, before = after) {
		if (switches_rate && i == bits->brs)
			after = sender->fast_bit;
		if (has_delimiter && i + 1 == bits->count)
			after = sender->bit;
		wave_hold(&sender->wave, LINE, bits->levels[i],
		          before * sender->sample_point + after * (1 - sender->sample_point));
	}
}

static unsigned errors_of(Fate fate)
{
	static const unsigned errors[FATES] = { [WRONG_CRC] = CAN_CRC_ERROR,
		                                [WRONG_STUFF_COUNT] = CAN_CRC_ERROR,
		                                [WRONG_STUFF_BIT] = CAN_STUFF_ERROR,
		                                [WRONG_DELIMITER] = CAN_FORM_ERROR,
		                                [UNANSWERED] = CAN_NO_ACK };

	return errors[fate];
}

static void send_frame(Sender *sender, GRand *random, bool has_our_timing)
{
	CanFrame frame = any_frame(random);
	Fate fate = has_our_timing ? random_below(random, FATES) : FATES - 1;
	CanBits bits;

	/* With a sample point that is off, nothing tells how many recessive bits follow BRS. */
	frame.is_error_passive &= has_our_timing;
	if (!frame.is_fd && (fate == WRONG_STUFF_COUNT || fate >= LATE_ANSWER))
		fate = FATES - 1;
	can_encode(&bits, &frame,
	           (CanDamage){ fate == WRONG_CRC ? 1 << random_below(random, 15) : 0,
	                        fate == WRONG_STUFF_COUNT });
	if (fate == WRONG_STUFF_BIT && !bits.stuff_bit_count)
		return;
	if (fate == WRONG_STUFF_BIT) {
		bits.count =
			1 + bits.stuff_bits[random_below(random, (unsigned)bits.stuff_bit_count)];
		bits.levels[bits.count - 1] ^= 1;
	} else {
		bits.levels[bits.count++] = fate != WRONG_DELIMITER;
	}
	frame.start = sender->wave.length;
	frame.errors = errors_of(fate);
	note_frame(sender->wanted, &frame);
	send_bits(sender, &bits, frame.switches_rate, fate != WRONG_STUFF_BIT);
	hold(sender, true, fate == LATE_ANSWER);
	if (fate == WRONG_STUFF_BIT || fate == WRONG_DELIMITER)
		hold(sender, false, ERROR_FLAG_BITS + random_below(random, ERROR_FLAG_BITS));
	else
		hold(sender, fate == UNANSWERED, 1 + (fate == LONG_ANSWER));
	hold(sender, true, BITS_BETWEEN_FRAMES + random_below(random, 2) * 9.3);
}

static void check_traffic(guint32 seed, double rate_ratio, double point_error)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autoptr(GString) wanted = g_string_new(NULL), got = g_string_new(NULL);
	double fast_bit = g_rand_double_range(random, 10, 30);
	double drift = g_rand_double_range(random, 0.998, 1.002);
	CanSettings settings = { LINE, fast_bit * rate_ratio, fast_bit, 70 };
	g_autoptr(Can) can = can_new(&settings, CAN_FRAME, note_event, got);
	Sender sender = { wave_new(LINE), wanted, settings.samples_per_bit * drift,
		          fast_bit * drift, 0.7 + point_error };

	hold(&sender, true, 1);
	for (int i = 0; i < FRAMES; i++) {
		/* A spike between two frames is none. */
		hold(&sender, random_below(random, 8), 0.3);
		hold(&sender, true, 1);
		send_frame(&sender, random, point_error == 0);
	}
	wave_feed(&sender.wave, seed % 4 ? random : NULL, (RunFeeder *)can_feed, can);
	g_assert_cmpstr(got->str, ==, wanted->str);
	g_assert_null(can_unfinished_frame(can));
	wave_clear(&sender.wave);
}

static void test_traffic(void)
{
	for (guint32 seed = 0; seed < ROUNDS; seed++)
		check_traffic(seed, 1 + seed % 10, 0);
}

/* With a fast data rate, ESI then begins after the sample point that the receiver has for it. */
static void test_a_later_sample_point(void)
{
	for (guint32 seed = 0; seed < ROUNDS / 3; seed++)
		check_traffic(seed, 2 + seed % 11, seed % 2 ? 0.1 : 0.175);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/can/traffic", test_traffic);
	g_test_add_func("/can/a-later-sample-point", test_a_later_sample_point);
	return g_test_run();
}
