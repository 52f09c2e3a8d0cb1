/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs a drawn wave through a protocol's listener, or through a trigger on its content. */
#pragma once

#include "traffic.h"

enum { BUS_CASE_RATE = 1000000 };

/* Such as "10-50 write address=80 data=0102 data-nack", with a newline. */
void describe_transaction(GString *text, const Transaction *transaction);

/*
 * `bus` is such as "i2c scl=0 sda=1", for the channels 0 to 7. The result has a line for each
 * transaction, by lane. The caller frees it.
 */
char *transactions_of(const Wave *wave, const char *bus, GRand *random);

/* The samples on which a pattern fires, each followed by a blank; or else its refusal. */
char *firings_of(const Wave *wave, const char *pattern, const char *const *decoders, GRand *random);
