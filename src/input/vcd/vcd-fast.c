/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-fast.h"

#include "input/variables/bit-scan-avx2.h"
#include "input/vcd/time-shape.h"
#include "runs/state-bits.h"

/* More than one change can take, so that none of the loads below needs a bounds check. */
enum { LOOKAHEAD_BYTES = BIT_SCAN_BYTES + 32 };

#define INLINE static inline __attribute__((always_inline))

typedef struct {
	VcdCodes codes;
	const Code *wired;
	const Target *targets;
	uint64_t *state;
	BitScanner *scan_bits;
	bool takes_unknown; /* not until the general path has noted one */
	bool floats_high;
} Scanner;

/* Each of the readers returns the end of its last word, or NULL to leave the change alone. */

INLINE const char *read_code(const Scanner *scanner, const char *at, const Code **code)
{
	uint64_t word = load_word(at);
	/* The top bit of the first byte that is a space or below it; later bytes do not matter. */
	uint64_t ends = (word - EVERY_BYTE('!')) & ~word & EVERY_BYTE(0x80);

	if (G_UNLIKELY(!ends))
		return NULL;
	at += (unsigned)__builtin_ctzll(ends) / 8;
	*code = &scanner->wired[vcd_codes_find_key(&scanner->codes,
	                                           word & (ends ^ (ends - 1)) >> 8)];
	return G_LIKELY((*code)->is_plain && vcd_is_space(*at)) ? at : NULL;
}

INLINE void set_aliases(const Scanner *scanner, const Code *code, uint64_t value)
{
	const Target *targets = scanner->targets + code->first_target;

	for (uint32_t i = 1; G_UNLIKELY(i < code->target_count); i++)
		state_put_bits(scanner->state, targets[i].position, targets[i].mask, value);
}

INLINE void set_wire(const Scanner *scanner, const Code *code, uint64_t level)
{
	uint64_t *word = scanner->state + code->position / 64;

	*word ^= (*word ^ -level) & code->mask << code->position % 64;
	set_aliases(scanner, code, level);
}

INLINE const char *read_scalar(const Scanner *scanner, const char *at, uint64_t level)
{
	const Code *code;
	const char *end = read_code(scanner, at + 1, &code);

	if (G_UNLIKELY(!end || code->width != 1 || !open_drain_ignores(code, level)))
		return NULL;
	set_wire(scanner, code, level);
	return end;
}

INLINE const char *read_vector(const Scanner *scanner, const char *at)
{
	ScannedBits bits = scanner->scan_bits(at + 1);
	const Code *code;

	at += 1 + bits.digits;

	const char *end = G_LIKELY(*at == ' ') ? read_code(scanner, at + 1, &code) : NULL;

	if (G_UNLIKELY(!end || bits.digits > code->width || code->drain != DRAIN_UNWATCHED))
		return NULL;
	state_put_bits(scanner->state, code->position, code->mask, bits.value);
	set_aliases(scanner, code, bits.value);
	return end;
}

/* The general path needs a wire's first times at z, for its notice and to find open drain. */
INLINE const char *read_floating(const Scanner *scanner, const char *at)
{
	const Code *code;
	const char *end = read_code(scanner, at + 1, &code);

	if (!end || code->width != 1)
		return NULL;

	bool is_high = scanner->floats_high || code->drain == DRAIN_RELEASED;

	if (!is_high && code->target_count &&
	    (code->times_floating < FLOATS_AGAIN || code->drain != DRAIN_UNWATCHED))
		return NULL;
	set_wire(scanner, code, is_high);
	return end;
}

INLINE const char *read_value(const Scanner *scanner, const char *at)
{
	if ((*at | 1) == '1')
		return read_scalar(scanner, at, *at & 1);
	if (G_LIKELY(*at == 'b'))
		return read_vector(scanner, at);
	if (scanner->takes_unknown && letter_states[(uint8_t)*at] == STATE_UNKNOWN)
		return read_scalar(scanner, at, 0);
	if (letter_states[(uint8_t)*at] == STATE_FLOATING)
		return read_floating(scanner, at);
	return NULL;
}

bool vcd_fast_read(VcdTokens *tokens, const VcdCodes *codes, const Values *values,
                   Timeline *timeline, GError **error)
{
	if (tokens->end - tokens->at <= LOOKAHEAD_BYTES || tokens->partial->len ||
	    !timeline->has_begun)
		return true;

	/* Copies in local variables, which the compiler can keep in registers. */
	const Scanner scanner = {
		*codes,        values->wiring->codes, values->wiring->targets, timeline->state,
		bit_scanner(), values->has_unknown,   values->floats_high
	};
	const char *at = tokens->at, *limit = tokens->end - LOOKAHEAD_BYTES;
	uint64_t line = tokens->line, now = timeline->now, time;
	bool has_values = timeline->has_values, is_fine = true;
	TimeShape shape = NO_TIME_SHAPE;

	for (const char *end; at < limit && is_fine; line += *end == '\n', at = end + 1) {
		if (*at == '#') {
			end = time_shape_read(&shape, at + 1, &time);
			if (G_UNLIKELY(!end || time <= now || time >= timeline->stop))
				break;
			is_fine = timeline_run_to(timeline, time, error);
			now = time;
			has_values = false;
		} else if (G_LIKELY((end = read_value(&scanner, at)) != NULL)) {
			has_values = true;
		} else if (vcd_is_space(*at)) {
			end = at;
		} else {
			break;
		}
	}
	tokens->at = at;
	tokens->line = line;
	timeline->now = now;
	timeline->has_values = has_values;
	return is_fine;
}
