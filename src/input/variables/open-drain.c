/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/variables/open-drain.h"

#include "base/log.h"

void open_drain_begin(OpenDrain *drain, Wiring *wiring, size_t code_count, Provisional *provisional)
{
	*drain = (OpenDrain){ wiring, code_count, provisional, 0 };
	for (Code *code = wiring->codes + 1; code <= wiring->codes + code_count; code++)
		if (code->width == 1 && code->is_plain && code->target_count)
			code->drain = DRAIN_NEVER_HIGH;
}

static void step_to(OpenDrain *drain, Code *code, DrainStage stage)
{
	code->drain = stage;
	drain->steps++;
}

/* The wire is not open drain, so any z before `time` was low. */
static void rule_out(OpenDrain *drain, Code *code, uint64_t time)
{
	const Target *targets = drain->wiring->targets + code->first_target;

	if (code->drain != DRAIN_NEVER_HIGH) {
		for (uint32_t i = 0; i < code->target_count; i++)
			provisional_lower(drain->provisional, targets[i].position, time);
		provisional_release(drain->provisional);
	}
	step_to(drain, code, DRAIN_UNWATCHED);
}

void open_drain_note(OpenDrain *drain, Code *code, LetterState state, uint64_t time)
{
	if (state == STATE_HIGH) {
		rule_out(drain, code, time);
	} else if (state == STATE_FLOATING && code->drain == DRAIN_NEVER_HIGH) {
		provisional_hold(drain->provisional);
		step_to(drain, code, DRAIN_FLOATED);
	} else if (state == STATE_LOW && code->drain == DRAIN_FLOATED) {
		step_to(drain, code, DRAIN_PULLED_LOW);
	} else if (state == STATE_FLOATING && code->drain == DRAIN_PULLED_LOW) {
		step_to(drain, code, DRAIN_RELEASED);
	}
}

void open_drain_end(OpenDrain *drain, const Hierarchy *hierarchy)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	for (size_t number = 1; number <= drain->code_count; number++) {
		Code *code = &drain->wiring->codes[number];

		if (code->drain == DRAIN_RELEASED)
			g_ptr_array_add(names,
			                (char *)wiring_name_of(drain->wiring, hierarchy, code));
		else if (code->drain != DRAIN_UNWATCHED)
			rule_out(drain, code, UINT64_MAX);
	}

	g_autofree char *list = names->len ? channel_names_list(names) : NULL;

	if (list)
		log_notice("wires that only go between 0 and z are taken for open drain, so their "
		           "z is read as high: %s (z_level=low reads it as low)",
		           list);
}
