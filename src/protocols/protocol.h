/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a protocol offers to tables and triggers. A new one gets a row in protocol-settings.c. */
#pragma once

#include "protocols/transaction.h"
#include "runs/run.h"

enum { MAX_PROTOCOL_INPUTS = 4, MAX_PROTOCOL_OPTIONS = 12 };

/* Inputs and options have the ids, the order and the defaults of sigrok's decoder. */
typedef struct {
	const char *id;
	bool is_required;
} ProtocolInput;

typedef struct {
	const char *id;
	double fallback;
	const char *const
		*choices; /* if set, the value is a place in this list, which ends with NULL */
	double least, most;
	bool is_whole;
} ProtocolOption;

/* All that a protocol needs to listen to a bus. */
typedef struct {
	const uint64_t *masks; /* for each input, its bit in the levels; 0 if not connected */
	const double *values;  /* for each option */
	uint64_t samplerate;
	TransactionSink sink;
} ProtocolSetup;

typedef struct {
	const char *id;
	/* Both end with an empty one, if they are not full. */
	ProtocolInput inputs[MAX_PROTOCOL_INPUTS];
	ProtocolOption options[MAX_PROTOCOL_OPTIONS];

	/* What its transactions can have. */
	const char *const *types;                     /* ends with NULL */
	unsigned faults, number_fields, words_fields; /* masks of BIT() */
	bool is_stream; /* a text may go on in the lane's next transaction */
	const char *trigger_example;

	/* Samples count from the first run. An error's text follows the protocol's id. */
	void *(*open)(const ProtocolSetup *setup, GError **error);
	void (*close)(void *state);
	void (*feed)(void *state, const NarrowRun *runs, size_t count);
	/* The samples are over: passes on what they have cut off. */
	void (*finish)(void *state);
	/* No transaction that is still to come in this lane starts before this sample. */
	uint64_t (*next_start)(const void *state, unsigned lane);
	/* The bits in a word. NULL means 8. */
	size_t (*word_bits)(const double *values);
} Protocol;
