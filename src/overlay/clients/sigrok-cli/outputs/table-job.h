/* SPDX-License-Identifier: GPL-3.0-or-later */
/* sigrok-cli's -P together with a format of rows: which decoders give rows, and from where. */
#pragma once

#include <libsigrokdecode/libsigrokdecode.h>

#include "overlay/outputs/output.h"

/* Makes the table and, with samples=, a second output. A refusal ends the client. */
Output *table_job_begin(const OutputFormat *format, GHashTable *options,
                        const struct sr_dev_inst *device, const char *filename);

/* Before the client frees any of its outputs. */
void table_job_end(const Output *output);

/* A callback for libsigrokdecode, in place of the one that prints annotations. */
void table_job_take_annotation(struct srd_proto_data *output, void *unused);

/* Whether there is a table, and our protocols give all of its rows. */
bool table_job_needs_no_decoders(void);

/* Whether there is a table, and it takes none of this decoder's annotations. */
bool table_job_ignores(const struct srd_decoder *decoder);
