/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where a text format's output goes: into a file, or back to the client. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
	GString *buffer;
	char *path; /* if set, it is created with the first text */
	int fd;     /* -1: none, or none yet */
	GError *error;
} TextOut;

/* With neither a path nor an `fd`, the client takes the text. */
TextOut *text_out_new(const char *path, int fd);
void text_out_free(TextOut *out);

/* Writes what is buffered, if there is a file. Fails if any write so far has. */
bool text_out_flush(TextOut *out, GError **error);

/* The same, and closes the file. */
bool text_out_close(TextOut *out, GError **error);

/* Writes past the buffer, into the file that there must be. A failure shows at the next flush. */
void text_out_write(TextOut *out, const char *text, size_t size);

/* The text so far, which is empty if there is a file. */
GString *text_out_take(TextOut *out);

void text_out_make_room(TextOut *out, size_t size);

/* Room for `size` bytes. Say with text_out_commit() where the text then ends. */
static inline char *text_out_reserve(TextOut *out, size_t size)
{
	if (out->buffer->len + size >= out->buffer->allocated_len)
		text_out_make_room(out, size);
	return out->buffer->str + out->buffer->len;
}

static inline void text_out_commit(TextOut *out, char *end)
{
	*end = '\0';
	out->buffer->len = (size_t)(end - out->buffer->str);
}

void text_out_printf(TextOut *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
