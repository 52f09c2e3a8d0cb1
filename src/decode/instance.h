/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What we keep beside each of libsigrokdecode's decoder instances. */
#pragma once

#include "decode/python-lock.h"

#include <stdatomic.h>

#include "decode/host.h"
#include "decode/search.h"

enum { OUTPUT_TYPES = SRD_OUTPUT_META + 1 };

/* What the instances of one session share. */
typedef struct {
	const DecodeHost *host;
	struct srd_pd_callback callbacks[OUTPUT_TYPES]; /* the first of each type */
	atomic_int cancels; /* how many threads are waiting to reset or destroy the session */
} InstanceContext;

enum { KEPT_TUPLES = 512 };

typedef struct {
	struct srd_decoder_inst *stock;
	PyObject *object;
	const InstanceContext *context;
	PyObject *samplenum_name, *matched_name, *decode_name;
	/* Results of wait() that it has given before, by their bits. */
	PyObject *level_tuples[KEPT_TUPLES], *match_tuples[KEPT_TUPLES];
	uint64_t tuples_connected; /* the channels that `level_tuples` are made for */
	bool has_waited, said_bad_letter;
	/* A stand-in decodes for it. Its Python, if it runs, waits for ever and puts nothing. */
	bool is_replaced;

	/* While the decoder's thread sleeps, the sender may use these under the data mutex. */
	Search search;
	bool takes_any_sample; /* its conditions are all empty */
	bool is_asleep, has_chunk, has_match;
} Instance;

/* These need Python's lock. */
Instance *instance_new(struct srd_decoder_inst *stock, const InstanceContext *context);
void instance_free(Instance *instance);
Instance *instance_of(PyObject *object); /* NULL if it is none of ours */

/* After libsigrokdecode has ended the decoder's thread. */
void instance_reset(Instance *instance);

/* Through libsigrokdecode's log. */
void instance_log_error(const Instance *instance, const char *format, ...) G_GNUC_PRINTF(2, 3);
