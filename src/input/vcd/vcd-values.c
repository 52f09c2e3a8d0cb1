/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-values.h"

#include <math.h>

#include "base/error.h"
#include "base/log.h"
#include "input/stages/state-bits.h"
#include "input/vcd/bit-scan.h"

const uint8_t vcd_states[256] = {
	['0'] = STATE_LOW,     ['L'] = STATE_LOW,     ['l'] = STATE_LOW,     ['1'] = STATE_HIGH,
	['H'] = STATE_HIGH,    ['h'] = STATE_HIGH,    ['X'] = STATE_UNKNOWN, ['x'] = STATE_UNKNOWN,
	['Z'] = STATE_UNKNOWN, ['z'] = STATE_UNKNOWN, ['U'] = STATE_UNKNOWN, ['u'] = STATE_UNKNOWN,
	['W'] = STATE_UNKNOWN, ['w'] = STATE_UNKNOWN, ['-'] = STATE_UNKNOWN,
};

/* Extended VCD: as an input (D, U), as an output (L, H), or either way (0, 1). */
static const uint8_t port_states[256] = {
	['D'] = STATE_LOW,     ['d'] = STATE_LOW,     ['L'] = STATE_LOW,     ['l'] = STATE_LOW,
	['0'] = STATE_LOW,     ['U'] = STATE_HIGH,    ['u'] = STATE_HIGH,    ['H'] = STATE_HIGH,
	['h'] = STATE_HIGH,    ['1'] = STATE_HIGH,    ['N'] = STATE_UNKNOWN, ['n'] = STATE_UNKNOWN,
	['Z'] = STATE_UNKNOWN, ['X'] = STATE_UNKNOWN, ['T'] = STATE_UNKNOWN, ['?'] = STATE_UNKNOWN,
	['F'] = STATE_UNKNOWN, ['f'] = STATE_UNKNOWN, ['A'] = STATE_UNKNOWN, ['a'] = STATE_UNKNOWN,
	['B'] = STATE_UNKNOWN, ['b'] = STATE_UNKNOWN, ['C'] = STATE_UNKNOWN, ['c'] = STATE_UNKNOWN,
};

void vcd_values_init(VcdValues *values, const VcdWiring *wiring, VcdTimeline *timeline)
{
	*values = (VcdValues){ .wiring = wiring,
		               .timeline = timeline,
		               .words = g_array_new(FALSE, TRUE, sizeof(uint64_t)),
		               .fired_at = g_new0(uint64_t, wiring->target_count) };
}

void vcd_values_clear(VcdValues *values)
{
	g_clear_pointer(&values->words, g_array_unref);
	g_clear_pointer(&values->fired_at, g_free);
}

static bool fail_value(const VcdValue *value, GError **error)
{
	return fail_at(error, value->line, "%s is not a %s", excerpt(value->text, value->size).text,
	               value->kind == VALUE_REAL ? "real number" : "value of 0, 1, x and z");
}

/* The rightmost letter is bit 0. Letters missing on the left are low. */
static bool read_states(VcdValues *values, const VcdValue *value, WideValue *bits,
                        bool *has_unknown)
{
	const uint8_t *states = value->kind == VALUE_PORT_STATES ? port_states : vcd_states;
	size_t word_count = (value->size + 63) / 64;

	if (values->words->len < word_count)
		g_array_set_size(values->words, (guint)word_count);

	uint64_t *words = (uint64_t *)values->words->data;

	for (size_t i = 0; i < word_count; i++) {
		const char *end = value->text + value->size - 64 * i;
		const char *at = end - MIN(64, end - value->text);
		uint64_t word = 0;

		for (; end - at >= 8 && leading_bits(load_word(at)) == 8; at += 8)
			word = word << 8 | bits_value(load_word(at));
		for (; at < end; at++) {
			VcdState state = states[(uint8_t)*at];

			if (state == NO_STATE)
				return false;
			*has_unknown |= state == STATE_UNKNOWN;
			word = word << 1 | (state == STATE_HIGH);
		}
		words[i] = word;
	}
	*bits = (WideValue){ words, word_count };
	return true;
}

static void say_wrong_kind(VcdValues *values, const VcdValue *value)
{
	log_once_at(&values->said.wrong_kind, value->line,
	            "the value %s is of another kind than its variable, and is skipped",
	            excerpt(value->text, value->size).text);
}

/* Firing twice at one time must not hide the event. */
static void fire(VcdValues *values, const VcdTarget *target)
{
	uint64_t *fired_at = &values->fired_at[target - values->wiring->targets];

	if (values->listed_at == values->timeline->now + 1)
		return;
	if (*fired_at != values->timeline->now + 1)
		values->timeline->state[target->position / 64] ^= UINT64_C(1)
		                                                  << target->position % 64;
	*fired_at = values->timeline->now + 1;
}

static float signed_value(uint64_t bits, const VcdTarget *target)
{
	uint64_t sign = UINT64_C(1) << (target->width - 1);

	return (float)(int64_t)(((bits & target->mask) ^ sign) - sign);
}

static bool apply_states(VcdValues *values, const VcdValue *value, const VcdSignal *signal,
                         GError **error)
{
	const VcdTarget *target = values->wiring->targets + signal->first_target;
	uint64_t *state = values->timeline->state;
	bool has_unknown = false;
	WideValue bits;

	if (!read_states(values, value, &bits, &has_unknown))
		return fail_value(value, error);
	if (has_unknown && signal->target_count)
		log_once_at(&values->said.unknown, value->line,
		            "sigrok has only two levels, so x, z and other unknown states are read "
		            "as low");
	if (signal->target_count && value->size > signal->width &&
	    !wide_value_fits(bits, signal->width))
		log_once_at(
			&values->said.too_wide, value->line,
			"the value %s is wider than its variable; its leftmost bits are dropped",
			excerpt(value->text, value->size).text);
	for (uint32_t left = signal->target_count; left; left--, target++) {
		if (target->kind == TARGET_BITS)
			state_put_wide(state, target->position, target->width, bits,
			               target->first_bit);
		else if (target->kind == TARGET_INTEGER)
			state_set_analog(state, target->position,
			                 signed_value(wide_value_bits(bits, 0), target));
		else if (target->kind == TARGET_EVENT && wide_value_bits(bits, 0))
			fire(values, target);
		else if (target->kind == TARGET_REAL)
			say_wrong_kind(values, value);
	}
	return true;
}

static bool apply_real(VcdValues *values, const VcdValue *value, const VcdSignal *signal,
                       GError **error)
{
	const VcdTarget *target = values->wiring->targets + signal->first_target;
	/* Some writers print in their user's locale. */
	NumberStyle style = { memchr(value->text, ',', value->size) ? ',' : '.', 0 };
	Decimal number;
	float real;

	if (value->size && decimal_read(value->text, value->size, style, &number) == value->size) {
		real = decimal_to_float(&number, 0, value->text, value->size);
		if (isinf(real) && signal->target_count)
			log_once_at(&values->said.too_large, value->line,
			            "%s is too large for sigrok's samples, and is read as infinite",
			            excerpt(value->text, value->size).text);
	} else if (!read_non_finite(value->text, value->size, &real)) {
		return fail_value(value, error);
	}
	for (uint32_t left = signal->target_count; left; left--, target++) {
		if (target->kind == TARGET_REAL || target->kind == TARGET_INTEGER)
			state_set_analog(values->timeline->state, target->position, real);
		else
			say_wrong_kind(values, value);
	}
	return true;
}

bool vcd_values_apply(VcdValues *values, const VcdValue *value, uint32_t code, GError **error)
{
	const VcdSignal *signal = &values->wiring->signals[code];

	if (value->kind == VALUE_STRING && signal->target_count)
		log_once_at(&values->said.string, value->line,
		            "sigrok cannot show text, so string values such as %s are skipped, and "
		            "leave their channels flat",
		            excerpt(value->text, value->size).text);
	if (value->kind == VALUE_REAL && !apply_real(values, value, signal, error))
		return false;
	if ((value->kind == VALUE_STATES || value->kind == VALUE_PORT_STATES) &&
	    !apply_states(values, value, signal, error))
		return false;
	return vcd_timeline_note_value(values->timeline, error);
}
