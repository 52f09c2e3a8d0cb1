/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/uart/find-uart.h"

#include <math.h>

#include "output/inspect/identify/clocking.h"
#include "output/inspect/identify/spi/clock-groups.h"
#include "output/inspect/identify/uart/uart-format.h"

enum { LEAST_EDGES = 4, SCREENED_EDGES = 256, FEW_FRAMES = 6 };

#define SAFE_BIT_TIME 4

typedef struct {
	const Line *line;
	UartReading reading;
	bool is_uart; /* on its own evidence */
	bool is_used;
} Candidate;

/* The data of PS/2, and of other buses with a clock, can have start and stop bits too. */
static bool has_own_clock(const Search *search, const Line *line, const UartTrial *trial)
{
	for (guint i = 0; i < search->lines->len; i++) {
		const Line *clock = search_line(search, i);

		if (!clock->beat.is_clock_like ||
		    fabs(clock->beat.period / trial->format.bit_time - 1) > 0.2 ||
		    clock->meter->edges < 2 * line->meter->edges)
			continue;

		Clocking clocking = clocking_of(line, clock, NULL, false);

		/* A few frames do not outweigh a clock of their own rate, whatever its phase. */
		if (clocking.clocked > clocking.stray &&
		    (trial->good < FEW_FRAMES || clocking_is_synchronous(&clocking, clock)))
			return true;
	}
	return false;
}

/* A select line is low for so many bytes at a time, and those lengths may pass for bits. */
static bool is_select_line(const Search *search, const Line *line, const UartFormat *format)
{
	for (guint i = 0; i < search->lines->len; i++) {
		const Line *clock = search_line(search, i);

		if (!clock->beat.is_clock_like || clock->beat.period > format->bit_time / 4 ||
		    clock->meter->edges < 4 * line->meter->edges)
			continue;

		g_auto(ClockGroups) groups =
			clock_groups_by_select(clock, line, format->is_inverted);

		if (10 * groups.grouped_edges > 9 * groups.all_edges &&
		    groups.idle <= groups.spans->len / 8 && clock_groups_word_bits(&groups, 0))
			return true;
	}
	return false;
}

static bool is_8n1(const UartFormat *format)
{
	return format->data_bits == 8 && format->parity == UART_PARITY_NONE;
}

/* At half the rate, a clock reads as one 0x55 after the other. */
static bool is_clock(const UartTrial *trial)
{
	return trial->distinct_words == 1 && trial->good > 8;
}

/* One direction may say too little to be found alone, or to show that it has a parity bit. */
static bool try_as_partner(const Candidate *leader, const Candidate *other, UartTrial *trial)
{
	UartFormat format = leader->reading.trial.format;
	const UartFormat *own = &other->reading.trial.format;

	if (other->is_uart) {
		format.is_inverted = own->is_inverted;
		if (fabs(own->bit_time / format.bit_time - 1) > 0.02)
			return false;
		if (own->data_bits != format.data_bits || own->parity != format.parity) {
			*trial = uart_try(other->line, format, 0);
			return is_8n1(own) && trial->errors <= other->reading.trial.errors &&
			       trial->good >= other->reading.trial.good;
		}
		*trial = uart_try(other->line, format, 0);
		return trial->errors <= other->reading.trial.errors + trial->frames / 100;
	}
	*trial = uart_try(other->line, format, SCREENED_EDGES);
	if (uart_trial_fit(trial) < 0.9)
		return false;
	*trial = uart_try(other->line, format, 0);
	return uart_trial_fit(trial) >= 0.95 && trial->patterned && !is_clock(trial);
}

static size_t distance(const Candidate *one, const Candidate *other)
{
	return MAX(one->line->channel, other->line->channel) -
	       MIN(one->line->channel, other->line->channel);
}

/* The nearest is taken, since the two wires of a port are mostly probed side by side. */
static Candidate *find_partner(const Candidate *leader, Candidate *candidates, size_t count,
                               UartTrial *partner_trial)
{
	Candidate *partner = NULL;

	for (Candidate *other = candidates; other < candidates + count; other++) {
		UartTrial trial;

		if (other->is_used ||
		    (partner && distance(leader, other) >= distance(leader, partner)) ||
		    !try_as_partner(leader, other, &trial))
			continue;
		partner = other;
		*partner_trial = trial;
	}
	return partner;
}

/* Positive for a name such as TXD, negative for one such as uart_rx. */
static int tx_hint(const Line *line)
{
	return line ? name_suggests(line->name, "tx") - name_suggests(line->name, "rx") : 0;
}

static void connect_line(Finding *finding, UartDirection direction, const Line *line,
                         const UartTrial *trial)
{
	Pin *pin = finding_connect(finding, direction, direction == UART_RX ? "rx" : "tx", line);

	pin->least_pulse = trial->format.bit_time;
	pin->glimpse = glimpse_describe(&trial->glimpse, trial->format.data_bits);
	if (trial->format.is_inverted) {
		finding_set_option(finding, direction == UART_RX ? "invert_rx" : "invert_tx",
		                   g_variant_new_string("yes"));
		g_string_append_printf(finding->settings, ", %s inverted", pin->id);
	}
	finding->count += trial->frames;
	finding->errors += trial->errors;
	finding->flaws += trial->frames - trial->good;
}

static Finding *describe_format(const UartReading *reading)
{
	static const struct {
		const char *option;
		char letter;
	} parities[] = { [UART_PARITY_NONE] = { NULL, 'N' },
		         [UART_PARITY_ODD] = { "odd", 'O' },
		         [UART_PARITY_EVEN] = { "even", 'E' },
		         [UART_PARITY_ZERO] = { "zero", 'S' } };
	const UartFormat *format = &reading->trial.format;
	Finding *finding = finding_new("uart", "UART", "frame");

	finding_set_option(finding, "baudrate", g_variant_new_int64((int64_t)reading->rate));
	if (format->data_bits != 8)
		finding_set_option(finding, "data_bits", g_variant_new_int64(format->data_bits));
	if (parities[format->parity].option)
		finding_set_option(finding, "parity",
		                   g_variant_new_string(parities[format->parity].option));
	append_rate(finding->settings, reading->rate, reading->measured_rate, "baud");
	g_string_append_printf(finding->settings, ", %u%c1", format->data_bits,
	                       parities[format->parity].letter);
	if (reading->is_length_guessed)
		finding_add_guess(finding,
		                  "the data bits and the parity, as other formats fit too");
	finding->bit_time = format->bit_time * (double)reading->rate / reading->measured_rate;
	finding->least_bit_time = SAFE_BIT_TIME;
	return finding;
}

static Finding *describe(const Candidate *leader, const Line *partner,
                         const UartTrial *partner_trial)
{
	Finding *finding = describe_format(&leader->reading);
	int hint = tx_hint(leader->line) - tx_hint(partner);
	bool leader_is_tx = hint ? hint > 0 : partner && partner->channel < leader->line->channel;

	for (UartDirection direction = UART_RX; direction < UART_DIRECTIONS; direction++)
		if ((direction == UART_TX) == leader_is_tx)
			connect_line(finding, direction, leader->line, &leader->reading.trial);
		else if (partner)
			connect_line(finding, direction, partner, partner_trial);
	if (partner && !hint)
		finding_add_guess(finding, "which line is RX and which TX");
	return finding;
}

/* The line with the most different words knows the format best. */
static Candidate *next_leader(Candidate *candidates, size_t count)
{
	Candidate *leader = NULL;

	for (Candidate *each = candidates; each < candidates + count; each++)
		if (each->is_uart && !each->is_used &&
		    (!leader ||
		     each->reading.trial.distinct_words > leader->reading.trial.distinct_words))
			leader = each;
	return leader;
}

void find_uart(Search *search)
{
	g_autoptr(GPtrArray) lines = search_free_lines(search);
	size_t count = search->samplerate ? lines->len : 0;
	g_autofree Candidate *candidates = g_new0(Candidate, count);

	for (size_t i = 0; i < count; i++) {
		Candidate *each = &candidates[i];

		each->line = g_ptr_array_index(lines, i);
		each->is_uart = each->line->count >= LEAST_EDGES &&
		                uart_read_line(each->line, search->samplerate, &each->reading);
		each->is_used = each->is_uart &&
		                (has_own_clock(search, each->line, &each->reading.trial) ||
		                 is_select_line(search, each->line, &each->reading.trial.format));
	}
	for (Candidate *leader; (leader = next_leader(candidates, count));) {
		UartTrial trial = { 0 };

		leader->is_used = true;

		Candidate *partner = find_partner(leader, candidates, count, &trial);

		if (partner)
			partner->is_used = true;
		g_ptr_array_add(search->findings,
		                describe(leader, partner ? partner->line : NULL, &trial));
	}
}
