/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/decoding/annotation-buffer.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/error.h"

enum { MOST_HELD_BYTES = 64 << 10 };

/* While text is held, `stdout` is the collector. */
static FILE *_Atomic real_stdout;
static FILE *collector;
static GString *held;
static atomic_int write_errno;

/*
 * A decoder that has raised an exception lets the send return, and only then logs it and so
 * flushes from its own thread. The lock covers the end of that send, and no later one holds text.
 */
static GMutex flush_lock;
static bool has_send_failed;

/* A reader that has closed its pipe has had all the text that it wants. */
static void note_outcome(bool has_succeeded)
{
	if (!has_succeeded && errno != EPIPE)
		write_errno = errno;
}

static void pass_on(void)
{
	note_outcome(fwrite(held->str, 1, held->len, real_stdout) == held->len);
	g_string_truncate(held, 0);
}

static GString *text_with_room(void)
{
	if (held->len >= MOST_HELD_BYTES)
		pass_on();
	return held;
}

/* A text that would fill the buffer by itself is not copied, since it may be of any length. */
static void add_text(const char *text, size_t size)
{
	if (size < MOST_HELD_BYTES) {
		g_string_append_len(text_with_room(), text, (gssize)size);
		return;
	}
	pass_on();
	note_outcome(fwrite(text, 1, size, real_stdout) == size);
}

static ssize_t collect(G_GNUC_UNUSED void *unused, const char *text, size_t size)
{
	add_text(text, size);
	return (ssize_t)size;
}

void annotation_buffer_begin(void)
{
	if (!held) {
		held = g_string_new(NULL);
		real_stdout = stdout;
		collector = fopencookie(NULL, "w", (cookie_io_functions_t){ .write = collect });
	}
	if (collector && !has_send_failed)
		stdout = collector;
}

void annotation_buffer_end(bool has_failed)
{
	has_send_failed |= has_failed;
	g_mutex_lock(&flush_lock);
	note_outcome(!fflush(stdout));
	stdout = real_stdout;
	g_mutex_unlock(&flush_lock);
	annotation_buffer_flush();
}

GString *annotation_buffer_text(void)
{
	return stdout == collector ? text_with_room() : NULL;
}

void annotation_buffer_flush(void)
{
	if (!real_stdout)
		return;
	g_mutex_lock(&flush_lock);
	if (held->len)
		pass_on();
	note_outcome(!fflush(real_stdout));
	g_mutex_unlock(&flush_lock);
}

bool annotation_buffer_check(GError **error)
{
	annotation_buffer_flush();
	errno = write_errno;
	return !errno || fail_errno(error, "cannot write the decoded text");
}
