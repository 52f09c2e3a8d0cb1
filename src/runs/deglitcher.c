/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/deglitcher.h"

#include "base/error.h"

/* The queue takes up to twice as much, since it is compacted only when half of it has been given.
 */
enum { MOST_WAITING_BYTES = 64 << 20 };

/*
 * Two positions go through the runs. The front one notes where each channel last changed. The rear
 * one follows a width behind, and so finds an edge still the latest of its channel only if it
 * lasts.
 */
struct Deglitcher {
	size_t run_words, logic_words;
	uint64_t width;
	uint64_t front, rear;  /* sample numbers */
	uint64_t *last_change; /* for each channel */
	/* These four have the words of the logic channels. */
	uint64_t *chosen, *front_levels, *rear_levels, *clean_levels;
	uint64_t *queue;
	size_t given, settled, count, room; /* runs, from the start of the queue */
};

Deglitcher *deglitcher_new(const SampleShape *shape, uint64_t width, const GArray *channels)
{
	size_t words = shape_logic_words(shape);
	uint64_t *levels = g_new0(uint64_t, 4 * words + 1);
	Deglitcher deglitcher = { .run_words = shape_run_words(shape),
		                  .logic_words = words,
		                  .width = width,
		                  .last_change = g_new0(uint64_t, 64 * words),
		                  .chosen = levels,
		                  .front_levels = levels + words,
		                  .rear_levels = levels + 2 * words,
		                  .clean_levels = levels + 3 * words };

	for (size_t i = 0; i < (channels ? channels->len : shape->logic_channels); i++) {
		size_t channel = channels ? g_array_index(channels, size_t, i) : i;

		deglitcher.chosen[channel / 64] |= UINT64_C(1) << channel % 64;
	}
	return g_memdup2(&deglitcher, sizeof(deglitcher));
}

void deglitcher_free(Deglitcher *deglitcher)
{
	if (!deglitcher)
		return;
	g_free(deglitcher->last_change);
	g_free(deglitcher->chosen);
	g_free(deglitcher->queue);
	g_free(deglitcher);
}

RUN_LOOP void advance_front(Deglitcher *deglitcher, const uint64_t *run, size_t logic_words)
{
	for (size_t i = 0; i < logic_words; i++) {
		uint64_t edges =
			(run[RUN_STATE + i] ^ deglitcher->front_levels[i]) & deglitcher->chosen[i];

		for (; edges; edges &= edges - 1)
			deglitcher->last_change[64 * i + (size_t)__builtin_ctzll(edges)] =
				deglitcher->front;
		deglitcher->front_levels[i] = run[RUN_STATE + i];
	}
	deglitcher->front += run[RUN_LENGTH];
}

RUN_LOOP void advance_rear(Deglitcher *deglitcher, uint64_t *run, size_t logic_words)
{
	for (size_t i = 0; i < logic_words; i++) {
		uint64_t levels = run[RUN_STATE + i], chosen = deglitcher->chosen[i];
		uint64_t passing = deglitcher->rear ? ~chosen : UINT64_MAX;

		for (uint64_t edges = (levels ^ deglitcher->rear_levels[i]) & chosen; edges;
		     edges &= edges - 1) {
			size_t bit = (size_t)__builtin_ctzll(edges);

			passing |= (uint64_t)(deglitcher->last_change[64 * i + bit] ==
			                      deglitcher->rear)
			           << bit;
		}
		deglitcher->rear_levels[i] = levels;
		deglitcher->clean_levels[i] ^= (deglitcher->clean_levels[i] ^ levels) & passing;
		run[RUN_STATE + i] = deglitcher->clean_levels[i];
	}
	deglitcher->rear += run[RUN_LENGTH];
}

/* The loop works on a copy, which the compiler can keep in registers. */
RUN_LOOP void settle(Deglitcher *shared, size_t first_new, size_t run_words, size_t logic_words)
{
	Deglitcher own = *shared;

	for (size_t next = first_new; next < own.count;) {
		advance_front(&own, own.queue + next++ * run_words, logic_words);
		while (own.settled < next && own.front - own.rear >= own.width)
			advance_rear(&own, own.queue + own.settled++ * run_words, logic_words);
	}
	*shared = own;
}

static void enqueue(Deglitcher *deglitcher, const uint64_t *runs, size_t count)
{
	size_t words = deglitcher->run_words, waiting = deglitcher->count - deglitcher->given;

	if (deglitcher->given && deglitcher->given >= waiting) {
		memmove(deglitcher->queue, deglitcher->queue + deglitcher->given * words,
		        waiting * words * sizeof(*runs));
		deglitcher->count = waiting;
		deglitcher->given = deglitcher->settled = 0;
	}
	if (deglitcher->count + count > deglitcher->room) {
		deglitcher->room = 2 * (deglitcher->count + count);
		deglitcher->queue = g_renew(uint64_t, deglitcher->queue, deglitcher->room * words);
	}
	memcpy(deglitcher->queue + deglitcher->count * words, runs, count * words * sizeof(*runs));
	deglitcher->count += count;
}

static RunList give_settled(Deglitcher *deglitcher)
{
	size_t first = deglitcher->given, count = deglitcher->settled - first;

	deglitcher->given = deglitcher->settled;
	return (RunList){ count ? deglitcher->queue + first * deglitcher->run_words : NULL, count };
}

RunList deglitcher_take(Deglitcher *deglitcher, const uint64_t *runs, size_t count)
{
	if (!count)
		return (RunList){ 0 };
	enqueue(deglitcher, runs, count);
	if (deglitcher->run_words == NARROW_RUN_WORDS && deglitcher->logic_words)
		settle(deglitcher, deglitcher->count - count, NARROW_RUN_WORDS, 1);
	else
		settle(deglitcher, deglitcher->count - count, deglitcher->run_words,
		       deglitcher->logic_words);
	return give_settled(deglitcher);
}

bool deglitcher_check(const Deglitcher *deglitcher, GError **error)
{
	size_t most = MOST_WAITING_BYTES / sizeof(uint64_t) / deglitcher->run_words;

	return deglitcher->count - deglitcher->settled <= most ||
	       fail(error, ERROR_DATA,
	            "deglitch can hold %zu changes of these channels within its width, and there "
	            "are more; give a shorter width",
	            most);
}

RunList deglitcher_drain(Deglitcher *deglitcher)
{
	while (deglitcher->settled < deglitcher->count)
		advance_rear(deglitcher,
		             deglitcher->queue + deglitcher->settled++ * deglitcher->run_words,
		             deglitcher->logic_words);
	deglitcher->front = deglitcher->rear = 0;
	return give_settled(deglitcher);
}
