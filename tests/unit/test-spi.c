/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The SPI listener reads what was sent, in every mode and width, and in any split of the runs. */
#include <inttypes.h>

#include "protocols/spi/spi.h"
#include "wave.h"

enum { ROUNDS = 300, TRANSFERS = 6, MOST_WORD_BYTES = 25 };

typedef struct {
	SpiSettings settings;
	bool is_late_phase;
	Wave wave;
	GString *wanted;
} Sender;

static void note_event(void *log, const SpiEvent *event)
{
	g_string_append_printf(log, "%d at %" PRIu64 " with %zu bits:", event->kind, event->at,
	                       event->bit_count);
	for (size_t i = 0; event->kind == SPI_WORD && i < (event->bit_count + 7) / 8; i++)
		g_string_append_printf(log, " %02x/%02x", event->words[SPI_MISO][i],
		                       event->words[SPI_MOSI][i]);
	g_string_append_c(log, '\n');
}

/* Returns the sample of the edge on which the last bit is read. */
static uint64_t send_bits(Sender *sender, GRand *random, size_t count,
                          uint8_t words[SPI_DIRECTIONS][MOST_WORD_BYTES])
{
	const SpiSettings *settings = &sender->settings;
	bool reading_level = !settings->reads_on_falling_edge;
	uint64_t at = 0;

	for (size_t i = 0; i < count; i++) {
		size_t bit = settings->is_lsb_first ? i : settings->word_bits - 1 - i;

		for (int direction = 0; direction < SPI_DIRECTIONS; direction++) {
			bool level = g_rand_boolean(random);

			words[direction][spi_word_size(settings) - 1 - bit / 8] |= level << bit % 8;
			wave_set(&sender->wave, settings->data[direction], level);
		}
		wave_hold(&sender->wave, settings->clock, !reading_level, 1.5);
		at = sender->wave.length;
		wave_hold(&sender->wave, settings->clock, reading_level, 1.2);
	}
	wave_hold(&sender->wave, settings->clock, reading_level == sender->is_late_phase, 1);
	return at;
}

static void select_chip(Sender *sender, bool is_selected, size_t loose_bits)
{
	note_event(sender->wanted, &(SpiEvent){ .kind = is_selected ? SPI_SELECT : SPI_DESELECT,
	                                        .at = sender->wave.length,
	                                        .bit_count = loose_bits });
	wave_hold(&sender->wave, sender->settings.select,
	          is_selected == sender->settings.is_select_active_high, 2);
}

static void send_transfer(Sender *sender, GRand *random)
{
	size_t width = sender->settings.word_bits;
	size_t loose_bits = g_rand_boolean(random) ? random_below(random, (unsigned)width) : 0;
	uint8_t words[SPI_DIRECTIONS][MOST_WORD_BYTES];

	select_chip(sender, true, 0);
	for (unsigned left = random_below(random, 6); left; left--) {
		uint64_t at = send_bits(sender, random, width, memset(words, 0, sizeof(words)));

		note_event(sender->wanted,
		           &(SpiEvent){ SPI_WORD, at, NULL, width, { words[0], words[1] } });
	}
	send_bits(sender, random, loose_bits, words);
	select_chip(sender, false, loose_bits);
	/* These are for another chip. */
	send_bits(sender, random, random_below(random, (unsigned)width), words);
}

static SpiSettings any_settings(GRand *random)
{
	SpiSettings settings = { .clock = 4, .select = 1 << 20, .data = { 1, UINT64_C(1) << 62 } };

	settings.is_select_active_high = g_rand_boolean(random);
	settings.reads_on_falling_edge = g_rand_boolean(random);
	settings.is_lsb_first = g_rand_boolean(random);
	settings.word_bits =
		1 + random_below(random, random_below(random, 4) ? 16 : 8 * MOST_WORD_BYTES);
	return settings;
}

static void test_traffic(void)
{
	for (guint32 seed = 0; seed < ROUNDS; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		g_autoptr(GString) wanted = g_string_new(NULL), got = g_string_new(NULL);
		Sender sender = { any_settings(random), seed % 2, wave_new(0), wanted };
		g_autoptr(Spi) spi = spi_new(&sender.settings, UINT_MAX, note_event, got);

		wave_set(&sender.wave, sender.settings.clock,
		         sender.settings.reads_on_falling_edge != sender.is_late_phase);
		select_chip(&sender, false, 0);
		for (int i = 0; i < TRANSFERS; i++)
			send_transfer(&sender, random);
		wave_feed(&sender.wave, seed % 3 ? random : NULL, (RunFeeder *)spi_feed, spi);
		g_assert_cmpstr(got->str, ==, wanted->str);
		wave_clear(&sender.wave);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/spi/traffic", test_traffic);
	return g_test_run();
}
