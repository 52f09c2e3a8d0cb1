/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/inputs/recognition.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/file-io.h"
#include "input/foreign/foreign-file.h"
#include "input/import.h"
#include "overlay/modules.h"

enum { PEEK_PAUSE_US = 10000, MOST_PEEKS = 200 };

/* Copies what a pipe holds, which stays in it. Waits if that is nothing. */
static void peek_once(int fd, GString *start)
{
	int copy[2];

	if (pipe2(copy, O_CLOEXEC))
		return;

	ssize_t size = TEMP_FAILURE_RETRY(tee(fd, copy[1], FILE_START_BYTES, 0));

	g_string_set_size(start, (size_t)MAX(0, size));
	if (start->len && read(copy[0], start->str, start->len) != size)
		g_string_truncate(start, 0);
	close(copy[0]);
	close(copy[1]);
}

/* The writer gets two seconds to show a format. */
static void peek_at_pipe(int fd, GString *start)
{
	for (int peeks = 0, has_ended = 0; peeks < MOST_PEEKS && !has_ended; peeks++) {
		has_ended = poll(&(struct pollfd){ .fd = fd }, 1, 0);
		peek_once(fd, start);
		if (format_by_signature(start) || format_by_guess(start))
			return;
		g_usleep(PEEK_PAUSE_US);
	}
}

GString *file_start_read(const char *filename)
{
	GString *start = g_string_new(NULL);
	struct stat status;
	struct statfs system;

	if (stat(filename, &status) || statfs(filename, &system))
		return start;

	/* As in <(command). A pipe with a name is left alone: its writer would notice us go. */
	bool is_pipe = system.f_type == PIPEFS_MAGIC;
	int fd = is_pipe || S_ISREG(status.st_mode) ? open(filename, O_RDONLY | O_CLOEXEC) : -1;

	if (fd < 0)
		return start;
	if (is_pipe) {
		peek_at_pipe(fd, start);
	} else {
		g_string_set_size(start, (size_t)MIN(status.st_size, FILE_START_BYTES));
		if (!read_fully_at(fd, start->str, start->len, 0))
			g_string_truncate(start, 0);
	}
	close(fd);
	return start;
}

static const InputFormat *format_by_content(const GString *start, bool is_guess)
{
	g_autoptr(GPtrArray) formats = g_ptr_array_new();

	for (const InputFormat *const *format = module_inputs; *format; format++)
		if ((*format)->has_no_signature == is_guess)
			g_ptr_array_add(formats, (void *)*format);
	g_ptr_array_add(formats, NULL);
	return import_recognise((const InputFormat *const *)formats->pdata, start->str, start->len);
}

const InputFormat *format_by_signature(const GString *start)
{
	return format_by_content(start, false);
}

const InputFormat *format_by_guess(const GString *start)
{
	return format_by_content(start, true);
}

static bool has_extension(const char *filename, const char *extension, const char *tail)
{
	g_autofree char *name = g_ascii_strdown(filename, -1);
	g_autofree char *ending = g_strconcat(".", extension, tail, NULL);

	return g_str_has_suffix(name, ending);
}

const InputFormat *format_by_id_in_name(const char *filename)
{
	const InputFormat *const *format = module_inputs;

	while (*format && !has_extension(filename, (*format)->id, "") &&
	       !((*format)->need == READS_TEXT && has_extension(filename, (*format)->id, ".gz")))
		format++;
	return *format;
}

const InputFormat *format_by_extension(const char *filename)
{
	for (const InputFormat *const *format = module_inputs; *format; format++)
		for (const char *const *extension = (*format)->extensions; *extension; extension++)
			if (has_extension(filename, *extension, ""))
				return *format;
	return NULL;
}

bool check_not_foreign(const GString *start, const char *filename, GError **error)
{
	return foreign_check_content(start->str, start->len, error) &&
	       (!filename || !start->len || foreign_check_name(filename, error));
}
