/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/variables/values.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/log.h"
#include "input/variables/bit-scan.h"

const uint8_t letter_states[256] = {
	['0'] = STATE_LOW,      ['L'] = STATE_LOW,     ['l'] = STATE_LOW,
	['1'] = STATE_HIGH,     ['H'] = STATE_HIGH,    ['h'] = STATE_HIGH,
	['X'] = STATE_UNKNOWN,  ['x'] = STATE_UNKNOWN, ['Z'] = STATE_FLOATING,
	['z'] = STATE_FLOATING, ['U'] = STATE_UNKNOWN, ['u'] = STATE_UNKNOWN,
	['W'] = STATE_UNKNOWN,  ['w'] = STATE_UNKNOWN, ['-'] = STATE_UNKNOWN,
};

/* As an input (D, U, Z), as an output (L, H, T), or either way (0, 1, F). */
const uint8_t port_letter_states[256] = {
	['D'] = STATE_LOW,      ['d'] = STATE_LOW,      ['L'] = STATE_LOW,
	['l'] = STATE_LOW,      ['0'] = STATE_LOW,      ['U'] = STATE_HIGH,
	['u'] = STATE_HIGH,     ['H'] = STATE_HIGH,     ['h'] = STATE_HIGH,
	['1'] = STATE_HIGH,     ['N'] = STATE_UNKNOWN,  ['n'] = STATE_UNKNOWN,
	['Z'] = STATE_FLOATING, ['X'] = STATE_UNKNOWN,  ['T'] = STATE_FLOATING,
	['?'] = STATE_UNKNOWN,  ['F'] = STATE_FLOATING, ['f'] = STATE_FLOATING,
	['A'] = STATE_UNKNOWN,  ['a'] = STATE_UNKNOWN,  ['B'] = STATE_UNKNOWN,
	['b'] = STATE_UNKNOWN,  ['C'] = STATE_UNKNOWN,  ['c'] = STATE_UNKNOWN,
};

typedef struct {
	const Code *code;
	uint64_t place;
} FirstFloat;

void values_init(Values *values, const Hierarchy *hierarchy, Wiring *wiring, uint64_t *state,
                 bool floats_high)
{
	*values = (Values){ .hierarchy = hierarchy,
		            .wiring = wiring,
		            .state = state,
		            .floats_high = floats_high,
		            .words = g_array_new(FALSE, TRUE, sizeof(uint64_t)),
		            .fired_at = g_new0(uint64_t, wiring->target_count),
		            .floating = g_array_new(FALSE, FALSE, sizeof(FirstFloat)) };
}

void values_clear(Values *values)
{
	g_clear_pointer(&values->words, g_array_unref);
	g_clear_pointer(&values->fired_at, g_free);
	g_clear_pointer(&values->floating, g_array_unref);
}

static uint64_t present_place(const Values *values)
{
	return values->line ? values->line : values->now;
}

static char *spell_place(const Values *values, uint64_t place)
{
	return g_strdup_printf("%s %" PRIu64, values->line ? "line" : "tick", place);
}

static const char *name_of(const Values *values, const Code *code)
{
	return wiring_name_of(values->wiring, values->hierarchy, code);
}

/* The notice is `before`, the value at hand, and `after`. */
static void warn_once(const Values *values, bool *is_said, const Code *code, const char *before,
                      const char *after)
{
	if (*is_said || !code->target_count)
		return;

	g_autofree char *place = spell_place(values, present_place(values));
	ValueText spelling = values->spelling;

	*is_said = true;
	log_notice("%s: %s%s%s %s", place, before, spelling.text ? "" : "a value of ",
	           (spelling.text ? excerpt(spelling.text, spelling.size)
	                          : excerpt_of(name_of(values, code)))
	                   .text,
	           after);
}

static void warn_of_wrong_kind(Values *values, const Code *code)
{
	warn_once(values, &values->said.wrong_kind, code, "",
	          "is of another kind than its variable, and is skipped");
}

/* Firing twice at one time must not hide the event. */
static void fire(Values *values, const Target *target)
{
	uint64_t *fired_at = &values->fired_at[target - values->wiring->targets];

	if (values->listed_at == values->now + 1)
		return;
	if (*fired_at != values->now + 1)
		values->state[target->position / 64] ^= UINT64_C(1) << target->position % 64;
	*fired_at = values->now + 1;
}

static float signed_value(uint64_t bits, const Target *target)
{
	uint64_t sign = UINT64_C(1) << (target->width - 1);

	return (float)(int64_t)(((bits & target->mask) ^ sign) - sign);
}

void values_put_bits(Values *values, uint32_t number, WideValue bits)
{
	const Code *code = &values->wiring->codes[number];
	const Target *target = values->wiring->targets + code->first_target;
	uint64_t *state = values->state;

	for (uint32_t left = code->target_count; left; left--, target++) {
		if (target->kind == TARGET_BITS)
			state_put_wide(state, target->position, target->width, bits,
			               target->first_bit);
		else if (target->kind == TARGET_INTEGER)
			state_set_analog(state, target->position,
			                 signed_value(wide_value_bits(bits, 0), target));
		else if (target->kind == TARGET_EVENT && wide_value_bits(bits, 0))
			fire(values, target);
		else if (target->kind == TARGET_REAL)
			warn_of_wrong_kind(values, code);
	}
}

uint64_t *values_room(Values *values, size_t word_count)
{
	if (values->words->len < word_count)
		g_array_set_size(values->words, (guint)word_count);
	return (uint64_t *)values->words->data;
}

/* Returns the set of states that it has met, a bit for each. */
static unsigned read_word(const uint8_t *states, const char *at, const char *end,
                          unsigned high_states, uint64_t *word)
{
	unsigned met = 0;

	for (*word = 0; end - at >= 8 && leading_bits(load_word(at)) == 8; at += 8)
		*word = *word << 8 | bits_value(load_word(at));
	for (; at < end; at++) {
		unsigned state = states[(uint8_t)*at];

		met |= 1U << state;
		*word = *word << 1 | (high_states >> state & 1);
	}
	return met;
}

static void note_states(Values *values, uint32_t number, unsigned met)
{
	Code *code = &values->wiring->codes[number];
	bool floats = met & 1U << STATE_FLOATING && !values->floats_high;

	if (!code->target_count)
		return;
	if (met & 1U << STATE_UNKNOWN && !values->has_unknown) {
		values->has_unknown = true;
		values->first_unknown = present_place(values);
	}
	if (floats && !code->times_floating)
		g_array_append_vals(values->floating, &(FirstFloat){ code, present_place(values) },
		                    1);
	code->times_floating += floats && code->times_floating < FLOATS_AGAIN;
}

bool values_put_letters(Values *values, uint32_t number, const uint8_t *states, ValueText letters)
{
	Code *code = &values->wiring->codes[number];
	bool floats_high = values->floats_high || code->drain != DRAIN_UNWATCHED;
	unsigned high_states = 1U << STATE_HIGH | (unsigned)floats_high << STATE_FLOATING;
	/* Letters that are missing on the left are low, unless the leftmost one floats. */
	bool fills_high = values->floats_high && letters.size &&
	                  states[(uint8_t)*letters.text] == STATE_FLOATING;
	size_t width = fills_high ? MAX(letters.size, code->width) : letters.size;
	size_t word_count = (width + 63) / 64;
	uint64_t *words = values_room(values, word_count);
	unsigned met = 0;

	for (size_t i = 0; i < word_count; i++) {
		size_t left = letters.size - MIN(letters.size, 64 * i), count = MIN(64, left);

		met |= read_word(states, letters.text + left - count, letters.text + left,
		                 high_states, &words[i]);
		if (fills_high && count < 64)
			words[i] |= UINT64_MAX << count & low_bits(width - 64 * i);
	}
	if (met & 1U << NO_STATE)
		return false;
	note_states(values, number, met);
	if (code->drain != DRAIN_UNWATCHED)
		open_drain_note(&values->open_drain, code,
		                letters.size ? states[(uint8_t)letters.text[letters.size - 1]]
		                             : STATE_LOW,
		                values->now);
	if (letters.size > code->width &&
	    !wide_value_fits((WideValue){ words, word_count }, code->width))
		warn_once(values, &values->said.too_wide, code, "",
		          "is wider than its variable; its leftmost bits are dropped");
	values_put_bits(values, number, (WideValue){ words, word_count });
	return true;
}

void values_put_real(Values *values, uint32_t number, float real, bool overflows)
{
	const Code *code = &values->wiring->codes[number];
	const Target *target = values->wiring->targets + code->first_target;

	if (overflows)
		warn_once(values, &values->said.too_large, code, "",
		          "is too large for sigrok's samples, and is read as infinite");
	for (uint32_t left = code->target_count; left; left--, target++) {
		if (target->kind == TARGET_REAL || target->kind == TARGET_INTEGER)
			state_set_analog(values->state, target->position, real);
		else
			warn_of_wrong_kind(values, code);
	}
}

void values_put_string(Values *values, uint32_t number)
{
	warn_once(values, &values->said.string, &values->wiring->codes[number],
	          "sigrok cannot show text, so string values such as ",
	          "are skipped, and leave their channels flat");
}

/*
 * Names the wires whose z was read as low, or returns NULL, and moves `*place` up to the first z.
 * Many wires float until they are first driven, so those that float again are named first.
 */
static char *list_floating(const Values *values, uint64_t *place)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	for (unsigned times = FLOATS_AGAIN; times; times--) {
		for (guint i = 0; i < values->floating->len; i++) {
			FirstFloat first = g_array_index(values->floating, FirstFloat, i);

			if (first.code->times_floating != times ||
			    first.code->drain == DRAIN_RELEASED)
				continue;
			g_ptr_array_add(names, (char *)name_of(values, first.code));
			*place = MIN(*place, first.place);
		}
	}
	return names->len ? channel_names_list(names) : NULL;
}

void values_end(Values *values)
{
	open_drain_end(&values->open_drain, values->hierarchy);

	uint64_t first = values->has_unknown ? values->first_unknown : UINT64_MAX;
	g_autofree char *floating = list_floating(values, &first);
	g_autofree char *place = spell_place(values, first);

	if (floating)
		log_notice(
			"%s: sigrok has only two levels, so %sfloating wires (z) are read as low: "
			"%s. If they have pull-ups, as on I2C, use z_level=high",
			place, values->has_unknown ? "unknown states (x) and " : "", floating);
	else if (values->has_unknown)
		log_notice("%s: sigrok has only two levels, so x and other unknown states are read "
		           "as low",
		           place);
}
