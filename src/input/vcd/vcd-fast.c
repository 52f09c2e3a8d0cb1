/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-fast.h"

#include "input/decimal-fast.h"
#include "input/state-bits.h"
#include "input/vcd/bit-scan.h"

/* More than one change can take, so that none of the loads below needs a bounds check. */
enum { LOOKAHEAD_BYTES = BIT_SCAN_BYTES + 32 };

#define INLINE static inline __attribute__((always_inline))

/* A copy in local variables, which the compiler can keep in registers. */
typedef struct {
	VcdCodes codes;
	const VcdSignal *signals;
	const VcdTarget *targets;
	uint64_t *state;
	BitScanner *scan_bits;
	bool takes_unknown; /* not until the general path has said how they are read */
} Scanner;

/* Each of the readers returns the end of its last word, or NULL to leave the change alone. */

INLINE const char *read_time(const char *at, uint64_t *time)
{
	uint64_t word = load_word(at);
	unsigned count = leading_digits(word);

	if (!count)
		return NULL;
	*time = digits_value(word, count);
	at += count;
	/* Up to nineteen digits, which cannot overflow. */
	for (unsigned room = MAX_POWER_OF_TEN - 8; count == 8 && is_digit(*at); room -= count) {
		word = load_word(at);
		count = leading_digits(word);
		if (count > room)
			return NULL;
		*time = *time * power_of_ten(count) + digits_value(word, count);
		at += count;
	}
	return vcd_is_space(*at) ? at : NULL;
}

INLINE const char *read_code(const Scanner *scanner, const char *at, const VcdSignal **signal)
{
	uint64_t word = load_word(at);
	/* The top bit of the first byte that is a space or below it; later bytes do not matter. */
	uint64_t ends = (word - EVERY_BYTE('!')) & ~word & EVERY_BYTE(0x80);

	if (!ends)
		return NULL;
	at += __builtin_ctzll(ends) / 8;
	*signal = &scanner->signals[vcd_codes_find_key(&scanner->codes,
	                                               word & (ends ^ (ends - 1)) >> 8)];
	return (*signal)->is_plain && vcd_is_space(*at) ? at : NULL;
}

INLINE const char *read_scalar(const Scanner *scanner, const char *at, uint64_t level)
{
	const VcdSignal *signal;
	const char *end = read_code(scanner, at + 1, &signal);

	if (!end || signal->width != 1)
		return NULL;

	const VcdTarget *target = scanner->targets + signal->first_target;

	for (uint32_t left = signal->target_count; left; left--, target++) {
		uint64_t *word = scanner->state + target->position / 64;
		unsigned shift = target->position % 64;

		*word = (*word & ~(UINT64_C(1) << shift)) | level << shift;
	}
	return end;
}

INLINE const char *read_vector(const Scanner *scanner, const char *at)
{
	ScannedBits bits = scanner->scan_bits(at + 1);
	const VcdSignal *signal;

	at += 1 + bits.digits;
	if (*at != ' ')
		return NULL;

	const char *end = read_code(scanner, at + 1, &signal);

	if (!end || bits.digits > signal->width)
		return NULL;

	const VcdTarget *target = scanner->targets + signal->first_target;

	for (uint32_t left = signal->target_count; left; left--, target++)
		state_put_bits(scanner->state, target->position, target->mask, bits.value);
	return end;
}

INLINE const char *read_value(const Scanner *scanner, const char *at)
{
	if ((*at | 1) == '1')
		return read_scalar(scanner, at, *at & 1);
	if (*at == 'b')
		return read_vector(scanner, at);
	if (scanner->takes_unknown && vcd_states[(uint8_t)*at] == STATE_UNKNOWN)
		return read_scalar(scanner, at, 0);
	return NULL;
}

bool vcd_fast_read(VcdTokens *tokens, const VcdCodes *codes, VcdValues *values, GError **error)
{
	VcdTimeline *timeline = values->timeline;

	if (tokens->end - tokens->at <= LOOKAHEAD_BYTES || tokens->partial->len ||
	    !timeline->timebase)
		return true;

	const Scanner scanner = { *codes,          values->wiring->signals, values->wiring->targets,
		                  timeline->state, bit_scanner(),           values->said.unknown };
	const char *at = tokens->at, *limit = tokens->end - LOOKAHEAD_BYTES;
	uint64_t line = tokens->line, now = timeline->now, done = timeline->done,
		 stop = timeline->window.stop;
	bool has_values = timeline->has_values, is_fine = true;

	while (at < limit && is_fine) {
		const char *end;
		uint64_t time;

		if (*at == '#') {
			end = read_time(at + 1, &time);
			if (!end || time <= now || time >= stop)
				break;
			if (time > done) {
				is_fine = run_batch_add(&timeline->batch, time - done,
				                        scanner.state, error);
				done = time;
			}
			now = time;
			has_values = false;
		} else if ((end = read_value(&scanner, at))) {
			has_values = true;
		} else if (vcd_is_space(*at)) {
			end = at;
		} else {
			break;
		}
		line += *end == '\n';
		at = end + 1;
	}
	tokens->at = at;
	tokens->line = line;
	timeline->now = now;
	timeline->done = done;
	timeline->has_values = has_values;
	return is_fine;
}
