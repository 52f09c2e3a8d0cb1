/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/variables/provisional.h"

#include "runs/change-log.h"
#include "runs/run-batch.h"

typedef struct {
	uint64_t until;
	size_t channel;
} Lowering;

struct Provisional {
	SampleShape shape;
	RunSink next;
	size_t holds;
	ChangeLog *held;   /* or NULL */
	uint64_t time;     /* of the next run to go on, while runs are held or lowered */
	GArray *lowerings; /* Lowering; sorted so that the first to end comes last */
	bool is_sorted;
	uint64_t *lowered; /* a bit for the channel of each */
};

Provisional *provisional_new(const SampleShape *shape, RunSink next)
{
	Provisional *provisional = g_new(Provisional, 1);

	*provisional = (Provisional){ .shape = *shape,
		                      .next = next,
		                      .lowerings = g_array_new(FALSE, FALSE, sizeof(Lowering)),
		                      .lowered = g_new0(uint64_t, shape_logic_words(shape)) };
	return provisional;
}

void provisional_free(Provisional *provisional)
{
	if (!provisional)
		return;
	change_log_free(provisional->held);
	g_array_unref(provisional->lowerings);
	g_free(provisional->lowered);
	g_free(provisional);
}

void provisional_hold(Provisional *provisional)
{
	provisional->holds++;
}

void provisional_release(Provisional *provisional)
{
	provisional->holds--;
}

void provisional_lower(Provisional *provisional, size_t channel, uint64_t until)
{
	g_array_append_vals(provisional->lowerings, &(Lowering){ until, channel }, 1);
	provisional->is_sorted = false;
	provisional->lowered[channel / 64] |= UINT64_C(1) << channel % 64;
}

static int compare_lowerings(const void *a, const void *b)
{
	uint64_t first = ((const Lowering *)a)->until, second = ((const Lowering *)b)->until;

	return (first < second) - (first > second);
}

/* Forgets the lowerings that are over by `time`, and returns when the next one ends. */
static uint64_t end_lowerings(Provisional *provisional, uint64_t time)
{
	GArray *lowerings = provisional->lowerings;

	if (!provisional->is_sorted)
		g_array_sort(lowerings, compare_lowerings);
	provisional->is_sorted = true;
	while (lowerings->len) {
		Lowering first = g_array_index(lowerings, Lowering, lowerings->len - 1);

		if (first.until > time)
			return first.until;
		provisional->lowered[first.channel / 64] &= ~(UINT64_C(1) << first.channel % 64);
		g_array_set_size(lowerings, lowerings->len - 1);
	}
	return UINT64_MAX;
}

static void lower_state(const Provisional *provisional, uint64_t *state, size_t logic_words)
{
	for (size_t i = 0; i < logic_words; i++)
		state[i] &= ~provisional->lowered[i];
}

static bool correct_and_send(void *data, uint64_t *runs, size_t count, GError **error)
{
	Provisional *provisional = data;
	size_t run_words = shape_run_words(&provisional->shape);
	size_t logic_words = shape_logic_words(&provisional->shape);
	uint64_t time = provisional->time, next_end = 0;

	for (uint64_t *run = runs; provisional->lowerings->len && run < runs + count * run_words;
	     run += run_words) {
		if (time >= next_end)
			next_end = end_lowerings(provisional, time);
		lower_state(provisional, run + RUN_STATE, logic_words);
		time += run[RUN_LENGTH];
	}
	provisional->time = time;
	return provisional->next.take(provisional->next.data, runs, count, error);
}

static bool send_held(Provisional *provisional, GError **error)
{
	g_autoptr(ChangeLog) held = g_steal_pointer(&provisional->held);

	return !held || change_log_replay(held, &provisional->shape,
	                                  (RunSink){ correct_and_send, provisional }, error);
}

static uint64_t total_length(const uint64_t *runs, size_t count, size_t run_words)
{
	uint64_t total = 0;

	for (size_t i = 0; i < count; i++)
		total += runs[i * run_words + RUN_LENGTH];
	return total;
}

bool provisional_take(Provisional *provisional, uint64_t *runs, size_t count, uint64_t end,
                      GError **error)
{
	size_t run_words = shape_run_words(&provisional->shape);

	if (!provisional->held && (provisional->holds || provisional->lowerings->len))
		provisional->time = end - total_length(runs, count, run_words);
	if (!provisional->holds)
		return send_held(provisional, error) &&
		       correct_and_send(provisional, runs, count, error);
	if (!provisional->held) {
		provisional->held = change_log_new(&provisional->shape);
		/* A provisional level may end where nothing seems to change. */
		change_log_keep_repeats(provisional->held);
	}
	for (; count; count--, runs += run_words)
		change_log_add(provisional->held, runs + RUN_STATE, runs[RUN_LENGTH]);
	return change_log_check(provisional->held, error);
}

bool provisional_finish(Provisional *provisional, uint64_t *last_state, uint64_t end,
                        GError **error)
{
	if (!send_held(provisional, error))
		return false;
	end_lowerings(provisional, end);
	lower_state(provisional, last_state, shape_logic_words(&provisional->shape));
	return true;
}
