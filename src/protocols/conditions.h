/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a trigger asks of a transaction, read from words such as address=0x50 or error. */
#pragma once

#include "protocols/needle.h"
#include "protocols/protocol.h"

enum { MAX_NEEDLES = 8 };

/* Starts with the first two members set. */
typedef struct {
	const Protocol *protocol;
	size_t word_bits; /* while it is 0, hex is checked only for its digits */

	const char *type; /* one of the protocol's, or NULL */
	bool wants_any_fault;
	unsigned faults, number_fields;
	uint32_t numbers[NUMBER_FIELDS];
	Needle needles[MAX_NEEDLES];
	size_t needle_count;
} Conditions;

/* `value` is NULL for a bare word, and has its escapes still. The error names the word at fault. */
bool conditions_add(Conditions *conditions, const char *key, const char *value, GError **error);

/* Once all have been added: refuses those that no transaction can meet together. */
bool conditions_check(const Conditions *conditions, GError **error);
