/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Random traffic, cut at random: its rows, and the samples on which random triggers fire. */
#include <inttypes.h>

#include "bus-case.h"

enum {
	SEEDS = 40,
	TRANSACTIONS = 25,
	PATTERNS = 6,
	UART_BIT = 8,
	UART_FRAME = 11 * UART_BIT,
	CAN_BIT = 100
};

#define NEVER UINT64_MAX

typedef struct {
	const char *settings;
	uint64_t idle_levels;
	const char *number_name; /* or NULL */
	WordsField field;
	/* Chooses the type, the number and the fault, and draws it. `before` is the one before, or
	 * NULL. */
	void (*send)(Wave *wave, Sent *sent, Sent *before, GRand *random);
} Bus;

static unsigned below(GRand *random, unsigned limit)
{
	return g_rand_int(random) % limit;
}

static unsigned now_and_then(GRand *random, Fault fault)
{
	return below(random, 4) ? 0 : BIT(fault);
}

/* Gaps are up to one sample short of a pause, and pauses may be just long enough. */
static void send_uart(Wave *wave, Sent *sent, G_GNUC_UNUSED Sent *before, GRand *random)
{
	uint64_t pause = UART_FRAME * 7 / 2;

	sent->type = below(random, 2) ? "rx" : "tx";
	sent->size = MAX(1, sent->size);
	sent->faults = now_and_then(random, below(random, 2) ? FAULT_PARITY : FAULT_FRAMING);
	wave_wait(wave, (double)(pause + (uint64_t)below(random, 2) * below(random, 1000)));
	draw_uart(wave, sent, UART_BIT, below(random, 3) * (pause - 1) / 2);
}

static void send_spi(Wave *wave, Sent *sent, G_GNUC_UNUSED Sent *before, GRand *random)
{
	sent->type = "transfer";
	sent->faults = now_and_then(random, FAULT_PARTIAL);
	wave_wait(wave, (double)(below(random, 50)));
	draw_spi(wave, sent, 1 + below(random, 5));
}

static void send_i2c(Wave *wave, Sent *sent, Sent *before, GRand *random)
{
	bool is_read = below(random, 2);

	sent->type = is_read ? "read" : "write";
	sent->number = below(random, 2) ? 0x50 : below(random, 0x80);
	sent->faults = now_and_then(random, !sent->size ? FAULT_ADDRESS_NACK
	                                    : is_read   ? FAULT_PARTIAL
	                                                : FAULT_DATA_NACK);
	wave_wait(wave, (double)(below(random, 50)));
	draw_i2c(wave, sent, 1 + below(random, 5), sent->faults || below(random, 2));
	if (before && !before->end)
		before->end = sent->start;
}

static void send_can(Wave *wave, Sent *sent, G_GNUC_UNUSED Sent *before, GRand *random)
{
	sent->size = MIN(sent->size, 8);
	sent->type = !sent->size && below(random, 2) ? "remote" : "data";
	sent->number = below(random, 2) ? 0x123 : g_rand_int(random) >> (below(random, 2) ? 3 : 21);
	sent->faults = now_and_then(random, below(random, 2) ? FAULT_CRC : FAULT_NO_ACK);
	wave_wait(wave, (double)(3 * CAN_BIT + below(random, 500)));
	draw_can(wave, sent, CAN_BIT);
}

static const Bus buses[] = {
	{ "uart rx=0 tx=1 baudrate=125000 parity=even", 3, NULL, WORDS_DATA, send_uart },
	{ "spi clk=0 mosi=2 cs=3", 1 << WIRE_CS, NULL, WORDS_MOSI, send_spi },
	{ "i2c scl=0 sda=1", 3, "address", WORDS_DATA, send_i2c },
	{ "can can_rx=0 nominal_bitrate=10000 sample_point=50", 1, "id", WORDS_DATA, send_can },
};

/* So few values that a pattern fits many transactions. None is text, or makes a break. */
static void make_traffic(const Bus *bus, Wave *wave, Sent *all, GRand *random)
{
	static const uint8_t values[] = { 0x01, 0x81, 0xff };

	wave_wait(wave, 1);
	for (Sent *sent = all; sent < all + TRANSACTIONS; sent++) {
		*sent = (Sent){ .size = below(random, 4) ? below(random, MOST_SENT_BYTES + 1) : 0 };
		for (size_t i = 0; i < MOST_SENT_BYTES; i++)
			sent->bytes[i] = values[below(random, G_N_ELEMENTS(values))];
		bus->send(wave, sent, sent > all ? sent - 1 : NULL, random);
	}
	wave_wait(wave, (double)(1 + below(random, 1000)));
	if (!all[TRANSACTIONS - 1].end)
		all[TRANSACTIONS - 1].end = wave->length;
}

static void describe_sent(GString *text, const Bus *bus, const Sent *sent)
{
	Transaction row = { .start = sent->start,
		            .end = sent->end,
		            .type = sent->type,
		            .faults = sent->faults,
		            .size = sent->size };

	row.words[bus->field] = sent->bytes;
	if (bus->send == send_i2c)
		row.known_numbers = BIT(NUMBER_ADDRESS);
	if (bus->send == send_can)
		row.known_numbers = BIT(NUMBER_ID) | BIT(NUMBER_EXTENDED) |
		                    (g_str_equal(sent->type, "remote") ? BIT(NUMBER_LENGTH) : 0);
	row.numbers[NUMBER_ADDRESS] = row.numbers[NUMBER_ID] = sent->number;
	row.numbers[NUMBER_EXTENDED] = sent->number >= 0x800;
	describe_transaction(text, &row);
}

static void test_rows(const void *data)
{
	const Bus *bus = data;

	for (guint32 seed = 0; seed < SEEDS; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		g_auto(Wave) wave = wave_new(bus->idle_levels);
		g_autoptr(GString) wanted = g_string_new(NULL);
		Sent all[TRANSACTIONS];

		make_traffic(bus, &wave, all, random);
		for (int lane = 0; lane < MAX_LANES; lane++)
			for (size_t i = 0; i < TRANSACTIONS; i++)
				if (g_str_equal(all[i].type, "tx") == lane)
					describe_sent(wanted, bus, &all[i]);

		g_autofree char *got = transactions_of(&wave, bus->settings, random);

		g_assert_cmpstr(got, ==, wanted->str);
	}
}

/* Some things that one transaction has, and a trigger then asks of all. */
typedef struct {
	const Sent *model;
	bool wants_type, wants_number, wants_fault;
	size_t size, wildcard; /* of the model's first bytes */
} Wish;

static char *pattern_of(const Bus *bus, const Wish *wish)
{
	GString *text = g_string_append(g_string_new(bus->settings), " when");

	if (wish->wants_type)
		g_string_append_printf(text, " type=%s", wish->model->type);
	if (wish->wants_number)
		g_string_append_printf(text, " %s=0x%X", bus->number_name, wish->model->number);
	if (wish->wants_fault)
		g_string_append_printf(
			text, " error%s%s", wish->model->faults ? "=" : "",
			wish->model->faults ? fault_names[__builtin_ctz(wish->model->faults)] : "");
	if (wish->size)
		g_string_append_printf(text, " %s=", words_field_names[bus->field]);
	for (size_t i = 0; i < wish->size; i++)
		g_string_append_printf(text, i == wish->wildcard ? "??" : "%02x",
		                       wish->model->bytes[i]);
	return g_string_free(text, FALSE);
}

static uint64_t bytes_come_at(const Wish *wish, const Sent *sent)
{
	for (size_t first = 0; first + wish->size <= sent->size; first++) {
		size_t same = 0;

		while (same < wish->size && (same == wish->wildcard ||
		                             sent->bytes[first + same] == wish->model->bytes[same]))
			same++;
		if (same == wish->size)
			return sent->byte_at[first + same - 1];
	}
	return NEVER;
}

static uint64_t fulfilled_at(const Wish *wish, const Sent *sent)
{
	uint64_t at = wish->size ? bytes_come_at(wish, sent) : 0;

	if (wish->wants_type)
		at = MAX(at, g_str_equal(sent->type, wish->model->type) ? sent->type_at : NEVER);
	if (wish->wants_number)
		at = MAX(at, sent->number == wish->model->number ? sent->number_at : NEVER);
	if (wish->wants_fault)
		at = MAX(at, sent->faults & (wish->model->faults ? wish->model->faults : ~0U)
		                     ? sent->fault_at
		                     : NEVER);
	return at;
}

/* Returns how often it fired. */
static size_t try_trigger(const Bus *bus, const Wave *wave, const Sent *all, GRand *random)
{
	Wish wish = { .model = &all[below(random, TRANSACTIONS)] };
	g_autoptr(GString) wanted = g_string_new(NULL);
	size_t count = 0;

	wish.wants_number = bus->number_name && below(random, 2);
	wish.wants_fault = !below(random, 3);
	wish.size = below(random, 4);
	wish.wildcard = below(random, 6);
	wish.wants_type =
		!below(random, 3) || !(wish.wants_number || wish.wants_fault || wish.size);
	for (size_t i = 0; i < TRANSACTIONS; i++) {
		if (fulfilled_at(&wish, &all[i]) == NEVER)
			continue;
		g_string_append_printf(wanted, "%" PRIu64 " ", fulfilled_at(&wish, &all[i]));
		count++;
	}

	g_autofree char *pattern = pattern_of(bus, &wish);
	g_autofree char *got = firings_of(wave, pattern, NULL, random);

	if (!g_str_equal(got, wanted->str))
		g_test_message("%s", pattern);
	g_assert_cmpstr(got, ==, wanted->str);
	return count;
}

static void test_triggers(const void *data)
{
	const Bus *bus = data;
	size_t firings = 0;

	for (guint32 seed = 0; seed < SEEDS; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		g_auto(Wave) wave = wave_new(bus->idle_levels);
		Sent all[TRANSACTIONS];

		make_traffic(bus, &wave, all, random);
		for (int i = 0; i < PATTERNS; i++)
			firings += try_trigger(bus, &wave, all, random);
	}
	g_assert_cmpuint(firings, >, (size_t)SEEDS * PATTERNS);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (const Bus *bus = buses; bus < buses + G_N_ELEMENTS(buses); bus++) {
		int length = (int)strcspn(bus->settings, " ");
		g_autofree char *rows =
			g_strdup_printf("/transactions/%.*s/rows", length, bus->settings);
		g_autofree char *triggers =
			g_strdup_printf("/transactions/%.*s/triggers", length, bus->settings);

		g_test_add_data_func(rows, bus, test_rows);
		g_test_add_data_func(triggers, bus, test_triggers);
	}
	return g_test_run();
}
