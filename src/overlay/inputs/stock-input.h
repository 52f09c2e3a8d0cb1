/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Watches the file behind an input of a stock format, which takes any end for the true one. */
#pragma once

#include <libsigrok/libsigrok.h>
#include <stdbool.h>

void stock_input_note_chunk(const struct sr_input *input, const GString *chunk);

/* At the input's end: fails if the client has not sent all of the file, because that shrank. */
bool stock_input_check_whole(const struct sr_input *input, GError **error);

void stock_input_forget(const struct sr_input *input);
