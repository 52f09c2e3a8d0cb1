/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/block-runs.h"

#include "base/words.h"
#include "runs/change-scan.h"
#include "runs/run-batch.h"

enum { STRETCH_SAMPLES = 4096 };

typedef struct {
	const SampleShape *shape;
	const uint8_t *logic;
	float *const *analog;
	size_t count;
	ChangeScan logic_scan, analog_scan;
	size_t changes[STRETCH_SAMPLES];
} Block;

/* Lists the samples of a stretch in which any channel changes, and returns their number. */
static size_t find_changes(Block *block, size_t first, size_t end)
{
	size_t *changes = block->changes, count = 0;

	if (block->shape->logic_channels)
		count = block->logic_scan.find(&block->logic_scan, block->logic, first, end,
		                               changes, STRETCH_SAMPLES);
	if (!block->shape->analog_channels)
		return count;

	bool has_change[STRETCH_SAMPLES] = { false };

	for (size_t channel = 0;; channel++) {
		for (size_t i = 0; i < count; i++)
			has_change[changes[i] - first] = true;
		if (channel == block->shape->analog_channels)
			break;
		count = block->analog_scan.find(&block->analog_scan,
		                                (const uint8_t *)block->analog[channel], first, end,
		                                changes, STRETCH_SAMPLES);
	}
	count = 0;
	for (size_t at = first; at < end; at++) {
		changes[count] = at;
		count += has_change[at - first];
	}
	return count;
}

static inline bool add_run(const Block *block, RunBatch *batch, size_t start, size_t end,
                           GError **error)
{
	const SampleShape *shape = block->shape;
	size_t unitsize = shape_unitsize(shape);
	uint64_t *run = batch->next;

	run[RUN_LENGTH] = end - start;
	if (unitsize && unitsize <= sizeof(*run) && start + sizeof(*run) <= block->count)
		run[RUN_STATE] =
			load_word(block->logic + start * unitsize) & low_bits(8 * unitsize);
	else if (unitsize)
		memcpy(memset(run + RUN_STATE, 0, shape_logic_words(shape) * sizeof(*run)),
		       block->logic + start * unitsize, unitsize);
	for (size_t i = 0; i < shape->analog_channels; i++)
		state_set_analog(run + RUN_STATE, shape_analog_offset(shape, i),
		                 block->analog[i][start]);
	return run_batch_commit(batch, error);
}

static bool add_runs(Block *block, RunBatch *batch, GError **error)
{
	size_t start = 0;

	for (size_t first = 1; first < block->count; first += STRETCH_SAMPLES) {
		size_t count =
			find_changes(block, first, MIN(block->count, first + STRETCH_SAMPLES));

		for (size_t i = 0; i < count; start = block->changes[i++])
			if (!add_run(block, batch, start, block->changes[i], error))
				return false;
	}
	return !block->count || add_run(block, batch, start, block->count, error);
}

bool block_send_as_runs(const SampleShape *shape, const uint8_t *logic, float *const *analog,
                        size_t count, RunSink sink, GError **error)
{
	Block block = { .shape = shape, .logic = logic, .analog = analog, .count = count };
	g_auto(RunBatch) batch = { 0 };

	run_batch_init(&batch, shape, sink);
	change_scan_reset(&block.logic_scan, MAX(1, shape_unitsize(shape)));
	change_scan_reset(&block.analog_scan, sizeof(float));
	change_scan_choose_all(&block.logic_scan);
	change_scan_choose_all(&block.analog_scan);

	bool is_fine = add_runs(&block, &batch, error) && run_batch_flush(&batch, error);

	change_scan_clear(&block.logic_scan);
	change_scan_clear(&block.analog_scan);
	return is_fine;
}
