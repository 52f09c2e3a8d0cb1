/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/text-out.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file-io.h"
#include "base/output-file.h"

enum { FILE_BUFFER_BYTES = 255 << 10 };

TextOut *text_out_new(const char *path, int fd)
{
	TextOut *out = g_new(TextOut, 1);

	*out = (TextOut){ g_string_sized_new(path || fd >= 0 ? FILE_BUFFER_BYTES : 0),
		          g_strdup(path), fd, NULL };
	return out;
}

void text_out_free(TextOut *out)
{
	if (!out)
		return;
	text_out_close(out, NULL);
	g_string_free(out->buffer, TRUE);
	g_free(out->path);
	g_clear_error(&out->error);
	g_free(out);
}

static bool has_file(const TextOut *out)
{
	return out->path || out->fd >= 0;
}

static void note_failure(TextOut *out)
{
	if (!out->error)
		fail_errno(&out->error, "cannot write %s", out->path ? out->path : "the output");
}

static void write_to_file(TextOut *out, const char *text, size_t size)
{
	if (!out->error && out->fd < 0)
		out->fd = output_file_open(out->path, O_WRONLY, &out->error);
	if (!out->error && !write_fully(out->fd, text, size))
		note_failure(out);
}

bool text_out_flush(TextOut *out, GError **error)
{
	if (has_file(out) && out->buffer->len)
		write_to_file(out, out->buffer->str, out->buffer->len);
	if (has_file(out))
		g_string_truncate(out->buffer, 0);
	if (out->error)
		g_propagate_error(error, g_error_copy(out->error));
	return !out->error;
}

void text_out_write(TextOut *out, const char *text, size_t size)
{
	text_out_flush(out, NULL);
	write_to_file(out, text, size);
}

bool text_out_close(TextOut *out, GError **error)
{
	text_out_flush(out, NULL);
	if (out->path && out->fd >= 0) {
		if (close(out->fd))
			note_failure(out);
		out->fd = -1;
	}
	return text_out_flush(out, error);
}

GString *text_out_take(TextOut *out)
{
	GString *text = g_string_new(NULL);

	if (has_file(out))
		return text;

	GString *full = out->buffer;

	out->buffer = text;
	return full;
}

void text_out_make_room(TextOut *out, size_t size)
{
	text_out_flush(out, NULL);

	size_t length = out->buffer->len;

	g_string_truncate(g_string_set_size(out->buffer, length + size), length);
}

void text_out_printf(TextOut *out, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_string_append_vprintf(out->buffer, format, args);
	va_end(args);
	if (out->buffer->len > FILE_BUFFER_BYTES)
		text_out_flush(out, NULL);
}
