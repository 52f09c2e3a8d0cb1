/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One of libsigrok's own outputs, made to work with our devices and to write into our files. */
#pragma once

#include <libsigrok/libsigrok.h>
#include <stdbool.h>

typedef struct StockOutput StockOutput;

/*
 * Takes over `real`. With `adds_analog`, it does what a client does for the files that it writes
 * itself: a packet for which the output has no text is shown through the analog output.
 */
StockOutput *stock_output_new(const struct sr_output *real, const char *id,
                              const struct sr_dev_inst *device, bool adds_analog);

/* These return libsigrok's codes. The text may be NULL. */
int stock_output_send(StockOutput *output, const struct sr_datafeed_packet *packet, GString **text);
int stock_output_free(StockOutput *output);
