/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A spool of numbers in which small ones take little room. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct VarintSpool VarintSpool;

VarintSpool *varint_spool_new(void);
void varint_spool_free(VarintSpool *spool);

/* A failure of the temporary file shows at the next rewind or check, to keep this simple. */
void varint_spool_put(VarintSpool *spool, uint64_t number);

/* Ends the writing, and starts to read from the first number. */
void varint_spool_rewind(VarintSpool *spool);

/* Gives 0 after a failure. */
uint64_t varint_spool_get(VarintSpool *spool);

bool varint_spool_check(const VarintSpool *spool, GError **error);
uint64_t varint_spool_bytes(const VarintSpool *spool);
