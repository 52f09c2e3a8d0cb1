/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The one record of what a bus has said. Protocols fill it in; tables and triggers read it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Each of these three has its names below, as users see them. The lists end with NULL. */
typedef enum {
	FAULT_FRAMING,
	FAULT_PARITY,
	FAULT_BREAK,
	FAULT_ADDRESS_NACK,
	FAULT_DATA_NACK,
	FAULT_CRC,
	FAULT_STUFF,
	FAULT_NO_ACK,
	FAULT_FORM,
	FAULT_PARTIAL,
	FAULT_KINDS
} Fault;

typedef enum {
	NUMBER_ADDRESS,
	NUMBER_ID,
	NUMBER_LENGTH, /* that a remote frame asks for */
	NUMBER_EXTENDED,
	NUMBER_FD,
	NUMBER_BRS,
	NUMBER_ESI,
	NUMBER_FIELDS,
	FIRST_FLAG_FIELD = NUMBER_EXTENDED /* from here on they are 0 or 1 */
} NumberField;

typedef enum { WORDS_DATA, WORDS_MOSI, WORDS_MISO, WORDS_FIELDS } WordsField;

extern const char *const fault_names[], *const number_field_names[], *const words_field_names[];

#define BIT(place) (1U << (place))

/* The type of a transaction that broke off before it had one. */
#define TYPE_UNKNOWN "unknown"

/* Transactions overlap only if they are in different lanes, as a UART's two directions are. */
enum { MAX_LANES = 2 };

typedef struct {
	uint64_t start, end; /* its first sample, and the one after its last */
	const char *type;    /* outlives the transaction; NULL until it is known */
	unsigned lane;
	unsigned faults;        /* BIT(Fault) */
	unsigned known_numbers; /* BIT(NumberField) */
	uint32_t numbers[NUMBER_FIELDS];
	/* NULL if there is no such field. A word has whole bytes, the highest first. */
	const uint8_t *words[WORDS_FIELDS];
	size_t size; /* of each of those fields, in bytes */
	size_t word_bits;
	const char *text; /* UTF-8 that need not end with a zero; or NULL */
	size_t text_size;
	/* A very long transaction comes in several records. */
	bool is_continuation, goes_on;
} Transaction;

/* A record is valid only during the call. Either function may be NULL. */
typedef struct {
	/* More of a transaction has become known at this sample. Its end and text are not set. */
	void (*grow)(void *data, const Transaction *transaction, uint64_t at);
	void (*take)(void *data, const Transaction *transaction);
	void *data;
} TransactionSink;

static inline size_t word_bytes(size_t word_bits)
{
	return (word_bits + 7) / 8;
}

/* How many hex digits stand for a word. */
static inline size_t word_digits(size_t word_bits)
{
	return MAX(2, (word_bits + 3) / 4);
}

/* A copy with its words and text in one block, for g_free(). */
Transaction *transaction_copy(const Transaction *transaction);
