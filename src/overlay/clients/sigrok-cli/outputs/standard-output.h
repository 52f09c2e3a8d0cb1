/* SPDX-License-Identifier: GPL-3.0-or-later */
/* sigrok-cli prints to standard output, and never asks whether that has worked. */
#pragma once

#include <libsigrok/libsigrok.h>

/* A file is being saved as well, so that the run must go on whatever becomes of the text. */
void standard_output_is_secondary(void);

/* A datafeed callback that stops the run once text is being lost. */
void standard_output_watch(const struct sr_dev_inst *device,
                           const struct sr_datafeed_packet *packet, void *unused);

/* Writes what is buffered, and keeps a failure for the exit. */
void standard_output_finish(void);
