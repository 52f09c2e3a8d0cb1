/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-narrow.h"

#include "input/vcd/time-shape.h"

enum { LOOKAHEAD_BYTES = 2 * TIME_SHAPE_DIGITS };

static void choose_levels(VcdNarrow *narrow)
{
	narrow->drain_steps = narrow->open_drain->steps;
	for (size_t letter = 0; letter < G_N_ELEMENTS(narrow->wires); letter++)
		for (int level = 0; level <= 1 && narrow->wires[letter]; level++)
			narrow->takes[level][letter] =
				open_drain_ignores(narrow->wires[letter], level);
}

void vcd_narrow_init(VcdNarrow *narrow, const VcdCodes *codes, const Dump *dump)
{
	const SampleShape *shape = pipeline_shape(dump->pipeline);
	const Wiring *wiring = &dump->wiring;
	uint32_t wires = 0;

	*narrow = (VcdNarrow){ .open_drain = &dump->values.open_drain };
	if (shape->analog_channels || shape->logic_channels > 64)
		return;
	for (size_t letter = 0; letter < G_N_ELEMENTS(narrow->masks); letter++) {
		const Code *code = &wiring->codes[vcd_codes_find_key(codes, letter)];

		if (!code->is_plain || code->width != 1)
			continue;
		narrow->wires[letter] = code;
		wires++;
		for (uint32_t i = 0; i < code->target_count; i++)
			narrow->masks[letter] |=
				UINT64_C(1) << wiring->targets[code->first_target + i].position;
	}
	narrow->applies = wires + (dump->hierarchy.frame_code != VCD_NO_CODE) == codes->count;
	choose_levels(narrow);
}

/* Reads until the batch is full, or up to something that it leaves to the general path. */
static void fill_batch(const VcdNarrow *narrow, VcdTokens *tokens, Timeline *timeline)
{
	const char *at = tokens->at, *limit = tokens->end - LOOKAHEAD_BYTES;
	uint64_t *run = timeline->batch.next, *last = timeline->batch.end;
	uint64_t levels = *timeline->state, now = timeline->now, stop = timeline->stop,
		 line = tokens->line, time;
	bool has_values = timeline->has_values;
	TimeShape shape = NO_TIME_SHAPE;

	while (at < limit && run < last) {
		if (*at == '#') {
			const char *end = time_shape_read(&shape, at + 1, &time);

			if (G_UNLIKELY(!end || time <= now || time >= stop))
				break;
			run[RUN_LENGTH] = time - now;
			run[RUN_STATE] = levels;
			run += NARROW_RUN_WORDS;
			now = time;
			has_values = false;
			line += *end == '\n';
			at = end + 1;
		}
		if (G_LIKELY((*at | 1) == '1' && narrow->takes[*at & 1][(uint8_t)at[1]] &&
		             vcd_is_space(at[2]))) {
			levels ^= (levels ^ -(uint64_t)(*at & 1)) & narrow->masks[(uint8_t)at[1]];
			has_values = true;
			line += at[2] == '\n';
			at += 3;
		} else if (vcd_is_space(*at)) {
			line += *at++ == '\n';
		} else if (*at != '#') {
			break;
		}
	}
	tokens->at = at;
	tokens->line = line;
	timeline->batch.next = run;
	*timeline->state = levels;
	timeline->done = timeline->now = now;
	timeline->has_values = has_values;
}

bool vcd_narrow_read(VcdNarrow *narrow, VcdTokens *tokens, Timeline *timeline, GError **error)
{
	if (narrow->drain_steps != narrow->open_drain->steps)
		choose_levels(narrow);
	while (tokens->end - tokens->at > LOOKAHEAD_BYTES && !tokens->partial->len &&
	       timeline->has_begun && timeline->done == timeline->now) {
		fill_batch(narrow, tokens, timeline);
		if (timeline->batch.next < timeline->batch.end)
			break;
		if (!run_batch_flush(&timeline->batch, error))
			return false;
	}
	return true;
}
