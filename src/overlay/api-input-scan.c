/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers that detect an input's format. libsigrok's own walk a table that we cannot reach. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file-io.h"
#include "base/interrupt.h"
#include "input/import.h"
#include "overlay/api-input.h"
#include "overlay/clients/client-file.h"
#include "overlay/failure.h"
#include "overlay/modules.h"
#include "overlay/real.h"

enum { START_BYTES = 256 << 10 };

static const InputFormat *recognise(const GString *start)
{
	return import_recognise(module_inputs, start->str, start->len);
}

static GString *read_start(const char *filename)
{
	GString *start = g_string_new(NULL);
	struct stat status;

	/* Reading a pipe would take its data away from the client. */
	if (stat(filename, &status) || !S_ISREG(status.st_mode))
		return start;

	int fd = open(filename, O_RDONLY | O_CLOEXEC);

	g_string_set_size(start, (size_t)MIN(status.st_size, START_BYTES));
	if (fd < 0 || !read_fully_at(fd, start->str, start->len, 0))
		g_string_truncate(start, 0);
	if (fd >= 0)
		close(fd);
	return start;
}

static const InputFormat *format_by_extension(const char *filename)
{
	g_autofree char *name = g_ascii_strdown(filename, -1);

	if (g_str_has_suffix(name, ".gz"))
		name[strlen(name) - strlen(".gz")] = '\0';
	return strrchr(name, '.') && !access(filename, R_OK)
	               ? input_format_named(strrchr(name, '.') + 1)
	               : NULL;
}

/* A stock format that we do not replace has the first claim: its files may pass for tables too. */
static const InputFormat *choose(const struct sr_input **stock_choice, const InputFormat *ours)
{
	const InputFormat *replaced =
		*stock_choice
			? input_format_named(sr_input_id_get(sr_input_module_get(*stock_choice)))
			: NULL;

	if (*stock_choice && !replaced)
		return NULL;
	if (*stock_choice)
		sr_input_free(g_steal_pointer(stock_choice));
	return ours ? ours : replaced;
}

static int open_as(const InputFormat *format, const struct sr_input **in)
{
	*in = sr_input_new((const void *)format, NULL);
	return SR_OK;
}

SR_API int sr_input_scan_file(const char *filename, const struct sr_input **in)
{
	if (!filename || !in)
		return stock_status(REAL(sr_input_scan_file)(filename, in));

	g_autoptr(GString) start = read_start(filename);
	const InputFormat *by_content = recognise(start), *by_name = format_by_extension(filename);

	if (by_name)
		return open_as(by_content == module_inputs[0] ? by_content : by_name, in);

	int status = stock_status(REAL(sr_input_scan_file)(filename, in));
	const InputFormat *format = choose(in, by_content);

	return format ? open_as(format, in) : status;
}

/* sigrok-cli passes whatever its first read of a pipe gave, which may be a single byte. */
static bool read_more(ClientFile *file, GString *start)
{
	ReadStatus status = FILE_IS_SLOW;

	while (file && start->len < START_BYTES && status == FILE_IS_SLOW &&
	       !interrupt_is_requested())
		status = client_file_read(file, start, NULL);
	return status == FILE_GAVE_BYTES;
}

SR_API int sr_input_scan_buffer(GString *buf, const struct sr_input **in)
{
	g_autoptr(ClientFile) file = client_file_borrow_stdin();
	const InputFormat *format;
	int status = SR_OK;

	do {
		/* sigrok-cli leaves the text unterminated, and stock modules count on the zero. */
		g_string_set_size(buf, buf->len);
		format = recognise(buf);
		*in = NULL;
		if (format != module_inputs[0]) {
			status = stock_status(REAL(sr_input_scan_buffer)(buf, in));
			format = choose(in, format);
		}
	} while (!format && !*in && read_more(file, buf));
	if (!format)
		return status;
	open_as(format, in);
	if (!client_file_unread_stdin(g_steal_pointer(&file), buf))
		sr_input_send(*in, buf);
	return SR_OK;
}
