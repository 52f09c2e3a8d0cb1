/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The UART receiver reads what was sent, in any split of the runs. */
#include <inttypes.h>

#include "base/words.h"
#include "protocols/uart/uart.h"
#include "wave.h"

enum { ROUNDS = 300, FRAMES = 40 };

typedef struct {
	UartSettings settings;
	Wave wave;
	GString *wanted;
	double bit; /* as the sender has it */
} Sender;

static void note_event(void *log, const UartEvent *event)
{
	if (event->kind == UART_FRAME)
		g_string_append_printf(log, "%d at %" PRIu64 ": %" PRIx64 ", errors %u\n",
		                       event->direction, event->start, event->word, event->errors);
	else
		g_string_append_printf(log, "%s\n", event->kind == UART_BREAK ? "break" : "spike");
}

static void hold(Sender *sender, UartDirection direction, bool level, double bits)
{
	wave_hold(&sender->wave, sender->settings.lines[direction],
	          level != sender->settings.is_inverted[direction], bits * sender->bit);
}

static bool parity_bit(UartParity parity, uint64_t word)
{
	bool is_odd = __builtin_popcountll(word) % 2;

	return parity == UART_PARITY_EVEN  ? is_odd
	       : parity == UART_PARITY_ODD ? !is_odd
	                                   : parity == UART_PARITY_ONE;
}

static void send_frame(Sender *sender, UartDirection direction, uint64_t word, unsigned errors)
{
	const UartSettings *settings = &sender->settings;
	uint64_t start = sender->wave.length;

	hold(sender, direction, false, 1);
	for (unsigned i = 0; i < settings->data_bits; i++)
		hold(sender, direction,
		     word >> (settings->is_msb_first ? settings->data_bits - 1 - i : i) & 1, 1);
	if (settings->parity != UART_PARITY_NONE)
		hold(sender, direction,
		     parity_bit(settings->parity, word) != !!(errors & UART_PARITY_ERROR), 1);
	if (settings->parity == UART_PARITY_NONE || settings->parity == UART_PARITY_IGNORE)
		errors &= ~(unsigned)UART_PARITY_ERROR;
	hold(sender, direction, !(errors & UART_FRAMING_ERROR), 1);
	note_event(sender->wanted, &(UartEvent){ .kind = UART_FRAME,
	                                         .direction = direction,
	                                         .start = start,
	                                         .errors = errors,
	                                         .word = word });
}

static void send_anything(Sender *sender, GRand *random)
{
	UartDirection direction = random_below(random, UART_DIRECTIONS);
	uint64_t word = g_rand_int(random) * UINT64_C(0x9e3779b97f4a7c15) &
	                low_bits(sender->settings.data_bits);
	UartParity parity = sender->settings.parity;

	switch (random_below(random, 10)) {
	case 0:
		hold(sender, direction, false, 0.25);
		g_string_append(sender->wanted, "spike\n");
		break;
	case 1:
		send_frame(sender, direction, 0,
		           UART_FRAMING_ERROR | (parity_bit(parity, 0) ? UART_PARITY_ERROR : 0));
		hold(sender, direction, false, 2);
		g_string_append(sender->wanted, "break\n");
		break;
	case 2:
		send_frame(sender, direction, word | 1, 1 + random_below(random, 3));
		break;
	default:
		send_frame(sender, direction, word, 0);
		if (g_rand_boolean(random))
			return;
	}
	hold(sender, direction, true, g_rand_double_range(random, 1, 30));
}

static UartSettings any_settings(GRand *random)
{
	UartSettings settings = { .lines = { 1, UINT64_C(1) << 40 }, .stop_bits = 1 };

	settings.is_inverted[random_below(random, UART_DIRECTIONS)] = g_rand_boolean(random);
	settings.samples_per_bit = g_rand_double_range(random, 8, 100);
	settings.data_bits = 1 + random_below(random, random_below(random, 4) ? 9 : 64);
	settings.parity = random_below(random, UART_PARITY_IGNORE + 1);
	settings.is_msb_first = g_rand_boolean(random);
	return settings;
}

static void test_traffic(void)
{
	for (guint32 seed = 0; seed < ROUNDS; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		g_autoptr(GString) wanted = g_string_new(NULL), got = g_string_new(NULL);
		Sender sender = { any_settings(random), wave_new(0), wanted, 0 };
		g_autoptr(Uart) uart =
			uart_new(&sender.settings, UART_FRAME | UART_BREAK | UART_FALSE_START,
		                 note_event, got);

		sender.bit =
			sender.settings.samples_per_bit * g_rand_double_range(random, 0.997, 1.003);
		hold(&sender, UART_RX, true, 0);
		hold(&sender, UART_TX, true, 3);
		for (int i = 0; i < FRAMES; i++)
			send_anything(&sender, random);
		wave_feed(&sender.wave, seed % 4 ? random : NULL, (RunFeeder *)uart_feed, uart);
		g_assert_cmpstr(got->str, ==, wanted->str);
		wave_clear(&sender.wave);
	}
}

/* It would never end if the time at rest had a cost. */
static void test_a_frame_after_a_century(void)
{
	const UartSettings settings = {
		.lines = { 1 }, .samples_per_bit = 1000, .data_bits = 8, .stop_bits = 1
	};
	const NarrowRun runs[] = { { 3155760000000000, 1 }, { 2000, 0 }, { 3155760000000000, 1 } };
	g_autoptr(GString) got = g_string_new(NULL);
	g_autoptr(Uart) uart = uart_new(&settings, UART_FRAME, note_event, got);

	uart_feed(uart, runs, G_N_ELEMENTS(runs));
	g_assert_cmpstr(got->str, ==, "0 at 3155760000000000: fe, errors 0\n");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/uart/traffic", test_traffic);
	g_test_add_func("/uart/a-frame-after-a-century", test_a_frame_after_a_century);
	return g_test_run();
}
