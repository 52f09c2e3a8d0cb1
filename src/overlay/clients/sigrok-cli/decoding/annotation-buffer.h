/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * sigrok-cli flushes its standard output after every annotation, which can take as long as the
 * decoding. While a packet is decoded those flushes are held back, and one follows at its end.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

void annotation_buffer_begin(void);
void annotation_buffer_end(bool has_failed);

/* Between those two, the text that is held back, to which the caller may add. Otherwise NULL. */
GString *annotation_buffer_text(void);

/* Before a message on standard error, so that it comes after the annotations before it. */
void annotation_buffer_flush(void);

/* Fails if any text could not be written, which sigrok-cli does not notice. */
bool annotation_buffer_check(GError **error);
