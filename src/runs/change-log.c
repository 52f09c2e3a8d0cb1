/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/change-log.h"

#include "base/words.h"
#include "runs/run-batch.h"
#include "runs/varint-spool.h"

struct ChangeLog {
	size_t state_words;
	ChangeFigures figures;
	VarintSpool *gaps;
	/*
	 * For each state: (1 + word index, flipped bits) pairs, then 0. A state of one word, which
	 * is the usual case, has only its flipped bits.
	 */
	VarintSpool *flips;
	bool has_state, keeps_repeats;
	uint64_t *state;
	uint64_t time;
};

ChangeLog *change_log_new(const SampleShape *shape)
{
	ChangeLog *log = g_new0(ChangeLog, 1);

	log->state_words = shape_state_words(shape);
	log->gaps = varint_spool_new();
	log->flips = varint_spool_new();
	log->state = g_new0(uint64_t, log->state_words);
	return log;
}

void change_log_free(ChangeLog *log)
{
	if (!log)
		return;
	varint_spool_free(log->gaps);
	varint_spool_free(log->flips);
	g_free(log->state);
	g_free(log);
}

void change_log_keep_repeats(ChangeLog *log)
{
	log->keeps_repeats = true;
}

static void note_change(ChangeLog *log)
{
	ChangeFigures *figures = &log->figures;
	uint64_t gap = figures->duration - figures->last_change;

	varint_spool_put(log->gaps, gap);
	if (figures->changes++) {
		if (figures->gap_divisor != 1)
			figures->gap_divisor = common_divisor(figures->gap_divisor, gap);
		figures->least_gap = figures->least_gap ? MIN(figures->least_gap, gap) : gap;
	} else {
		figures->first_change = gap;
	}
	figures->last_change = figures->duration;
}

/* These two log the state if it differs or `must` is set, and return whether they did. */
static bool put_one_word(ChangeLog *log, uint64_t state, bool must)
{
	uint64_t flipped = state ^ *log->state;

	*log->state = state;
	if (flipped || must)
		varint_spool_put(log->flips, flipped);
	return flipped || must;
}

static bool put_words(ChangeLog *log, const uint64_t *state, bool must)
{
	for (size_t i = 0; i < log->state_words; i++) {
		if (state[i] == log->state[i])
			continue;
		varint_spool_put(log->flips, 1 + i);
		varint_spool_put(log->flips, state[i] ^ log->state[i]);
		log->state[i] = state[i];
		must = true;
	}
	if (must)
		varint_spool_put(log->flips, 0);
	return must;
}

void change_log_add(ChangeLog *log, const uint64_t *state, uint64_t length)
{
	bool must = log->keeps_repeats || !log->has_state;
	bool changed = log->state_words == 1 ? put_one_word(log, *state, must)
	                                     : put_words(log, state, must);

	if (changed && log->has_state)
		note_change(log);
	log->has_state = true;
	log->figures.duration += length;
}

const ChangeFigures *change_log_figures(const ChangeLog *log)
{
	return &log->figures;
}

size_t change_log_state_words(const ChangeLog *log)
{
	return log->state_words;
}

uint64_t change_log_bytes(const ChangeLog *log)
{
	return varint_spool_bytes(log->gaps) + varint_spool_bytes(log->flips);
}

const uint64_t *change_log_rewind(ChangeLog *log)
{
	varint_spool_rewind(log->gaps);
	varint_spool_rewind(log->flips);
	log->time = 0;
	memset(log->state, 0, log->state_words * sizeof(*log->state));
	change_log_next_state(log);
	return log->state;
}

uint64_t change_log_next_time(ChangeLog *log)
{
	return log->time += varint_spool_get(log->gaps);
}

void change_log_next_state(ChangeLog *log)
{
	if (log->state_words == 1) {
		*log->state ^= varint_spool_get(log->flips);
		return;
	}
	for (uint64_t word; (word = varint_spool_get(log->flips));)
		log->state[word - 1] ^= varint_spool_get(log->flips);
}

bool change_log_replay(ChangeLog *log, const SampleShape *shape, RunSink sink, GError **error)
{
	const uint64_t *state = change_log_rewind(log);
	g_auto(RunBatch) batch = { 0 };

	run_batch_init(&batch, shape, sink);
	for (uint64_t i = 0; i < log->figures.changes; i++) {
		uint64_t length = varint_spool_get(log->gaps);

		/* A failed read gives 0. */
		if ((!length && !change_log_check(log, error)) ||
		    !run_batch_add(&batch, length, state, error))
			return false;
		change_log_next_state(log);
	}
	return change_log_check(log, error) &&
	       run_batch_add(&batch, log->figures.duration - log->figures.last_change, state,
	                     error) &&
	       run_batch_flush(&batch, error);
}

bool change_log_check(const ChangeLog *log, GError **error)
{
	return varint_spool_check(log->gaps, error) && varint_spool_check(log->flips, error);
}
