/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/matcher.h"

typedef struct {
	uint8_t recent[WORDS_FIELDS][MAX_NEEDLE_BYTES]; /* rings of the latest bytes */
	uint64_t total;        /* of a field's bytes, in all transactions */
	uint64_t total_before; /* the present transaction */
	size_t read;           /* of the present record's bytes */
	unsigned faults;       /* of the transaction's earlier records */
	unsigned found;        /* a bit for each needle */
	bool has_matched;
} Lane;

struct Matcher {
	Conditions conditions;
	size_t alignment; /* at which a needle may end */
	Lane lanes[MAX_LANES];
	GArray *matches;
};

Matcher *matcher_new(const Conditions *conditions)
{
	Matcher *matcher = g_new0(Matcher, 1);

	matcher->conditions = *conditions;
	matcher->alignment = conditions->word_bits % 8 ? word_bytes(conditions->word_bits) : 1;
	matcher->matches = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	return matcher;
}

void matcher_free(Matcher *matcher)
{
	if (matcher)
		g_array_unref(matcher->matches);
	g_free(matcher);
}

static bool ends_with(const uint8_t *ring, uint64_t total, const Needle *needle)
{
	for (size_t i = needle->size; i--;)
		if ((ring[--total % MAX_NEEDLE_BYTES] & needle->masks[i]) != needle->bytes[i])
			return false;
	return true;
}

static void look_for_needles(const Conditions *conditions, Lane *lane, const Transaction *record)
{
	for (size_t i = 0; i < conditions->needle_count; i++) {
		const Needle *needle = &conditions->needles[i];
		bool may_span = needle->is_text && conditions->protocol->is_stream;

		if (lane->total - (may_span ? 0 : lane->total_before) < needle->size)
			continue;
		for (WordsField field = 0; field < WORDS_FIELDS; field++)
			if (needle->fields & BIT(field) && record->words[field] &&
			    ends_with(lane->recent[field], lane->total, needle))
				lane->found |= BIT(i);
	}
}

static void read_new_bytes(const Matcher *matcher, Lane *lane, const Transaction *record)
{
	while (lane->read < record->size) {
		for (size_t i = 0; i < matcher->alignment; i++, lane->read++, lane->total++)
			for (WordsField field = 0; field < WORDS_FIELDS; field++)
				if (record->words[field])
					lane->recent[field][lane->total % MAX_NEEDLE_BYTES] =
						record->words[field][lane->read];
		look_for_needles(&matcher->conditions, lane, record);
	}
}

static bool all_hold(const Conditions *conditions, const Lane *lane, const Transaction *record)
{
	unsigned faults = lane->faults | record->faults;

	if (lane->found != BIT(conditions->needle_count) - 1 ||
	    (conditions->wants_any_fault && !faults) || conditions->faults & ~faults ||
	    conditions->number_fields & ~record->known_numbers ||
	    (conditions->type && conditions->type != record->type))
		return false;
	for (NumberField field = 0; field < NUMBER_FIELDS; field++)
		if (conditions->number_fields & BIT(field) &&
		    conditions->numbers[field] != record->numbers[field])
			return false;
	return true;
}

static void grow(void *data, const Transaction *record, uint64_t at)
{
	Matcher *matcher = data;
	Lane *lane = &matcher->lanes[record->lane];

	if (matcher->conditions.needle_count)
		read_new_bytes(matcher, lane, record);
	if (lane->has_matched || !all_hold(&matcher->conditions, lane, record))
		return;
	lane->has_matched = true;
	g_array_append_val(matcher->matches, at);
}

static void take(void *data, const Transaction *record)
{
	Lane *lane = &((Matcher *)data)->lanes[record->lane];

	lane->read = 0;
	lane->faults |= record->faults;
	if (record->goes_on)
		return;
	lane->total_before = lane->total;
	lane->faults = lane->found = 0;
	lane->has_matched = false;
}

TransactionSink matcher_sink(Matcher *matcher)
{
	return (TransactionSink){ grow, take, matcher };
}

static int compare_samples(const void *first, const void *second)
{
	uint64_t one = *(const uint64_t *)first, other = *(const uint64_t *)second;

	return (one > other) - (one < other);
}

void matcher_take_matches(Matcher *matcher, GArray *samples)
{
	/* What a pause shows is noticed late, perhaps after something in another lane. */
	g_array_sort(matcher->matches, compare_samples);
	g_array_append_vals(samples, matcher->matches->data, matcher->matches->len);
	g_array_set_size(matcher->matches, 0);
}
