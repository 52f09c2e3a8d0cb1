/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Prints annotations and binary output in sigrok-cli's stead, which takes longer over a line than
 * decoding it does. The first of each class goes through the client. Only if that gives the very
 * bytes that we would print are the others ours, so every switch and version keeps its format.
 */
#pragma once

#include <libsigrokdecode/libsigrokdecode.h>

/* Gives the callback to register in place of the client's. */
struct srd_pd_callback annotation_printer_wrap(struct srd_pd_callback callback);
