/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/search.h"

#define NEVER UINT64_MAX

void search_init(Search *search)
{
	*search = (Search){ 0 };
}

void search_clear(Search *search)
{
	g_clear_pointer(&search->clauses, g_free);
	change_scan_clear(&search->scan);
}

Clause *search_add_clause(Search *search)
{
	if (search->clause_count == search->clause_room) {
		search->clause_room = 2 * search->clause_room + 8;
		search->clauses = g_renew(Clause, search->clauses, search->clause_room);
	}
	search->clauses[search->clause_count] = (Clause){ 0 };
	return &search->clauses[search->clause_count++];
}

void search_enter(Search *search, const Chunk *chunk, const int *bit_of_channel, size_t channels)
{
	search->chunk = *chunk;
	search->run = 0;
	search->bit_of_channel = bit_of_channel;
	search->connected = search->readable = search->scanned = 0;
	for (size_t i = 0; i < channels; i++) {
		search->connected |= (uint64_t)(bit_of_channel[i] != -1) << i;
		search->readable |= (uint64_t)((size_t)bit_of_channel[i] < 8 * chunk->unitsize)
		                    << i;
	}
}

static inline uint64_t levels_at(const Search *search, uint64_t number, uint64_t channels)
{
	const Chunk *chunk = &search->chunk;
	const uint8_t *sample = chunk->samples + (number - chunk->start) * chunk->unitsize;
	uint64_t levels = 0;

	for (; channels; channels &= channels - 1) {
		int channel = __builtin_ctzll(channels);
		size_t bit = (size_t)search->bit_of_channel[channel];

		levels |= (uint64_t)(sample[bit / 8] >> bit % 8 & 1) << channel;
	}
	return levels;
}

uint64_t search_read_levels(const Search *search)
{
	return levels_at(search, search->position, search->readable);
}

/* What the terms ask about, at one sample. */
typedef struct {
	uint64_t high, edge, no_edge;
} Moment;

static inline Moment moment_of(const Search *search, uint64_t levels)
{
	return (Moment){ levels, (search->was_low & levels) | (search->was_high & ~levels),
		         (search->was_low & ~levels) | (search->was_high & levels) };
}

static inline bool fits(const Clause *clause, Moment moment)
{
	return !((clause->high & ~moment.high) | (clause->low & moment.high) |
	         (clause->edge & ~moment.edge) | (clause->no_edge & ~moment.no_edge) |
	         clause->is_never);
}

/* Lets `count` equal samples pass, within which no skip runs out. Returns whether they match. */
static inline bool pass_samples(Search *search, Moment moment, uint64_t count)
{
	Clause *end = search->clauses + search->clause_count;
	bool holds = true, has_match = false;

	for (Clause *clause = search->clauses; clause < end; clause++) {
		holds = holds && fits(clause, moment);
		if (holds && clause->skip) {
			clause->skip -= count;
			holds = false;
		}
		clause->has_matched = holds;
		has_match |= holds && clause->is_last;
		holds |= clause->is_last;
	}
	return has_match;
}

/* How many equal samples can pass before one matches or a skip has run out. */
static inline uint64_t uneventful_samples(const Search *search, Moment moment)
{
	const Clause *end = search->clauses + search->clause_count;
	uint64_t count = NEVER;
	bool holds = true;

	for (const Clause *clause = search->clauses; clause < end; clause++) {
		holds = holds && fits(clause, moment);
		if (holds && (clause->skip || clause->is_last))
			count = MIN(count, clause->skip);
		holds = (holds && !clause->skip) || clause->is_last;
	}
	return count;
}

static uint64_t watched_channels(const Search *search)
{
	uint64_t watched = 0;

	for (size_t i = 0; i < search->clause_count; i++) {
		const Clause *clause = &search->clauses[i];

		watched |= clause->high | clause->low | clause->edge | clause->no_edge;
	}
	return watched & search->readable;
}

static uint64_t end_of_run(Search *search, uint64_t number)
{
	const uint32_t *ends = search->chunk.run_ends;

	while (search->chunk.start + ends[search->run] <= number)
		search->run++;
	return search->chunk.start + ends[search->run];
}

static uint64_t scan_for_change(Search *search, uint64_t watched, uint64_t limit)
{
	const Chunk *chunk = &search->chunk;

	if (search->scanned != watched) {
		search->scanned = watched;
		change_scan_reset(&search->scan, chunk->unitsize);
		for (; watched; watched &= watched - 1)
			change_scan_choose(
				&search->scan,
				(size_t)search->bit_of_channel[__builtin_ctzll(watched)]);
	}

	return chunk->start + change_scan_next(&search->scan, chunk->samples,
	                                       search->position - chunk->start,
	                                       limit - chunk->start);
}

/*
 * The first sample from `position` on, and before `limit`, in which a watched channel is not as in
 * `levels`, those of the sample before; or `limit`.
 */
static uint64_t next_change(Search *search, uint64_t watched, uint64_t levels, uint64_t limit)
{
	const Chunk *chunk = &search->chunk;
	uint64_t number = search->position;

	if (!watched)
		return limit;
	if (!chunk->run_ends)
		return scan_for_change(search, watched, limit);
	while (number < limit && levels_at(search, number, watched) == (levels & watched))
		number = end_of_run(search, number);
	return MIN(number, limit);
}

bool search_find(Search *search)
{
	uint64_t watched = watched_channels(search), end = search->chunk.end;

	while (search->position < end) {
		uint64_t levels = search_read_levels(search), connected = search->connected;
		uint64_t unknown = connected & ~(search->was_high | search->was_low);

		search->was_high |= levels & unknown;
		search->was_low |= ~levels & unknown;

		bool has_match = pass_samples(search, moment_of(search, levels), 1);

		search->levels = levels;
		search->was_high = (search->was_high & ~connected) | levels;
		search->was_low = (search->was_low & ~connected) | (~levels & connected);
		if (has_match)
			return true;
		search->position++;

		Moment steady = moment_of(search, levels);
		uint64_t most = MIN(uneventful_samples(search, steady), end - search->position);
		uint64_t next = next_change(search, watched, levels, search->position + most);

		pass_samples(search, steady, next - search->position);
		search->position = next;
	}
	return false;
}
