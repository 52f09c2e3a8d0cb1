/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/transaction.h"

#include <string.h>

const char *const fault_names[] = { "framing",   "parity",  "break", "address-nack",
	                            "data-nack", "crc",     "stuff", "no-ack",
	                            "form",      "partial", NULL };
const char *const number_field_names[] = { "address", "id",  "length", "extended",
	                                   "fd",      "brs", "esi",    NULL };
const char *const words_field_names[] = { "data", "mosi", "miso", NULL };

Transaction *transaction_copy(const Transaction *transaction)
{
	size_t size = sizeof(*transaction) + transaction->text_size;

	for (WordsField field = 0; field < WORDS_FIELDS; field++)
		size += transaction->words[field] ? transaction->size : 0;

	Transaction *copy = g_malloc(size);
	uint8_t *rest = (uint8_t *)(copy + 1);

	*copy = *transaction;
	for (WordsField field = 0; field < WORDS_FIELDS; field++) {
		if (!transaction->words[field])
			continue;
		copy->words[field] = memcpy(rest, transaction->words[field], transaction->size);
		rest += transaction->size;
	}
	if (transaction->text)
		copy->text = memcpy(rest, transaction->text, transaction->text_size);
	return copy;
}
