/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/draft.h"

/* As hex, this many still fit into a spreadsheet's cell. */
enum { MAX_RECORD_BYTES = 8192 };

void draft_init(Draft *draft, unsigned lane, unsigned fields, size_t word_bits,
                const TransactionSink *sink)
{
	*draft = (Draft){ .record = { .lane = lane, .word_bits = word_bits },
		          .sink = *sink,
		          .capacity = MAX(MAX_RECORD_BYTES, word_bytes(word_bits)) };
	for (WordsField field = 0; field < WORDS_FIELDS; field++)
		if (fields & BIT(field))
			draft->record.words[field] = draft->buffers[field] =
				g_malloc(draft->capacity);
}

void draft_clear(Draft *draft)
{
	for (WordsField field = 0; field < WORDS_FIELDS; field++)
		g_free(draft->buffers[field]);
}

static void begin_record(Transaction *record, uint64_t start, bool is_continuation)
{
	record->start = record->end = start;
	record->faults = 0;
	record->size = 0;
	record->is_continuation = is_continuation;
	record->goes_on = false;
}

void draft_open(Draft *draft, uint64_t start, const char *type)
{
	begin_record(&draft->record, start, false);
	draft->record.type = type;
	draft->record.known_numbers = 0;
	draft->is_open = true;
}

static void pass_on(const Draft *draft)
{
	if (draft->sink.take)
		draft->sink.take(draft->sink.data, &draft->record);
}

size_t draft_add_word(Draft *draft, uint64_t start, uint64_t end)
{
	Transaction *record = &draft->record;
	size_t size = word_bytes(record->word_bits);

	if (record->size + size > draft->capacity) {
		record->goes_on = true;
		record->end = MIN(record->end, start);
		pass_on(draft);
		begin_record(record, start, true);
	}
	record->end = end;
	record->size += size;
	return record->size - size;
}

void draft_close(Draft *draft)
{
	if (!draft->record.type)
		draft->record.type = TYPE_UNKNOWN;
	pass_on(draft);
	draft->is_open = false;
}
