/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A transaction in the making, as each protocol keeps one for each lane. */
#pragma once

#include "protocols/transaction.h"

typedef struct {
	Transaction record;
	bool is_open;
	TransactionSink sink;
	uint8_t *buffers[WORDS_FIELDS];
	size_t capacity;
} Draft;

/* `fields` has BIT(WordsField) for each that its transactions have. */
void draft_init(Draft *draft, unsigned lane, unsigned fields, size_t word_bits,
                const TransactionSink *sink);
void draft_clear(Draft *draft);

/* `type` is NULL if it is not known yet. */
void draft_open(Draft *draft, uint64_t start, const char *type);

static inline void draft_set_number(Draft *draft, NumberField field, uint32_t value)
{
	draft->record.numbers[field] = value;
	draft->record.known_numbers |= BIT(field);
}

/*
 * Adds a word that lasts from `start` to `end`, and returns its offset in each buffer, for the
 * caller to fill in. A full record is passed on first, and the word begins a further one.
 */
size_t draft_add_word(Draft *draft, uint64_t start, uint64_t end);

/* Tells the sink what is known at this sample. */
static inline void draft_report(const Draft *draft, uint64_t at)
{
	if (draft->sink.grow)
		draft->sink.grow(draft->sink.data, &draft->record, at);
}

/* Passes the record on, with the end that it has. */
void draft_close(Draft *draft);

/* The start of the open transaction, or else `otherwise`. */
static inline uint64_t draft_start_or(const Draft *draft, uint64_t otherwise)
{
	return draft->is_open ? draft->record.start : otherwise;
}
