/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A client's output, of our formats or of stock's: who writes its file, and how it fails. */
#pragma once

#include "output/writer.h"

typedef struct Output Output;

/* Whether we write the file in place of the client. `format` is NULL for a stock one. */
bool output_writes_its_file(const OutputFormat *format);

/*
 * These two give NULL if the options are wrong, or the format would get nothing. A file that cannot
 * be written fails the first packet. `table` is for a format of rows.
 */
Output *output_new(const OutputFormat *format, GHashTable *options,
                   const struct sr_dev_inst *device, const TablePlan *table, const char *filename);

/* It takes over `real`, an output of `module`. */
Output *output_new_stock(const struct sr_output_module *module, const struct sr_output *real,
                         const struct sr_dev_inst *device, const char *filename);

/* These return libsigrok's codes. `text` is what the client is to write itself, or NULL. */
int output_send(Output *output, const struct sr_datafeed_packet *packet, GString **text);
int output_free(Output *output);

/* For a format of rows. */
void output_annotate(Output *output, const TableAnnotation *annotation);

/*
 * Follows output_files_await_outcome(), once a source has ended with `status`. Returns that, or
 * the code of an output that has not replaced its input.
 */
int outputs_take_outcome(int status);
