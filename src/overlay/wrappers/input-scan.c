/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers that detect an input's format. libsigrok's own walk a table that we cannot reach. */
#include <unistd.h>

#include "base/interrupt.h"
#include "input/srzip/srzip-input.h"
#include "overlay/clients/client.h"
#include "overlay/inputs/client-file.h"
#include "overlay/inputs/recognition.h"
#include "overlay/inputs/session-file.h"
#include "overlay/library/failure.h"
#include "overlay/library/real.h"
#include "overlay/modules.h"

/*
 * A stock format that we do not replace has the first claim, and stays in `*stock_choice`: its
 * files may pass for tables too. So may some of the files that we cannot open.
 */
static const InputFormat *choose(const struct sr_input **stock_choice, const GString *start)
{
	const InputFormat *replaced =
		*stock_choice
			? input_format_named(sr_input_id_get(sr_input_module_get(*stock_choice)))
			: NULL;

	if (*stock_choice && !replaced)
		return NULL;
	if (*stock_choice) {
		/* Or libsigrok would warn of the bytes that it still holds. */
		REAL(sr_input_reset)(*stock_choice);
		sr_input_free(g_steal_pointer(stock_choice));
	}

	const InputFormat *format = format_by_signature(start);

	if (format || !check_not_foreign(start, NULL, NULL))
		return format;
	format = format_by_guess(start);
	return format ? format : replaced;
}

static int open_as(const InputFormat *format, const struct sr_input **in)
{
	*in = sr_input_new((const void *)format, NULL);
	return SR_OK;
}

/* sigrok-cli would go on to say only that it has found no input module. */
static int refuse(const GString *start, const char *filename, int status)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *name = g_filename_display_name(filename ? filename : "standard input");

	if (!client_profile()->does_one_job || check_not_foreign(start, filename, &error))
		return stock_status(status);
	g_prefix_error(&error, "%s: ", name);
	failure_end_now(error);
	return stock_status(status);
}

/* libsigrok fails on a pipe, and on one with a name it ends the writer too. */
static int scan_with_stock(const char *filename, const GString *start, const struct sr_input **in)
{
	if (g_file_test(filename, G_FILE_TEST_IS_REGULAR) ||
	    !g_file_test(filename, G_FILE_TEST_EXISTS))
		return REAL(sr_input_scan_file)(filename, in);
	if (start->len && REAL(sr_input_scan_buffer)((GString *)start, in) == SR_OK) {
		/* That input holds the start already, which the client is going to send. */
		const struct sr_input_module *module = sr_input_module_get(*in);

		sr_input_free(*in);
		*in = REAL(sr_input_new)(module, NULL);
	}
	return *in ? SR_OK : SR_ERR;
}

SR_API int sr_input_scan_file(const char *filename, const struct sr_input **in)
{
	if (!filename || !in || access(filename, R_OK))
		return stock_status(REAL(sr_input_scan_file)(filename, in));

	g_autoptr(GString) start = file_start_read(filename);
	const InputFormat *named = format_by_id_in_name(filename), *format = NULL;
	int status = SR_ERR;

	*in = NULL;
	/* The text formats' names stand above a guess, ours or libsigrok's. */
	if (named && named->need == READS_TEXT) {
		format = format_by_signature(start);
	} else {
		status = scan_with_stock(filename, start, in);
		format = choose(in, start);
	}
	if (!format && !*in && check_not_foreign(start, NULL, NULL))
		format = named ? named : format_by_extension(filename);
	/* As without us, a session is left to sr_session_load(), which the clients call then. */
	if (format == &srzip_input && is_session_file(filename))
		return stock_status(SR_ERR);
	if (format)
		return open_as(format, in);
	return *in ? SR_OK : refuse(start, filename, status == SR_OK ? SR_ERR : status);
}

/* sigrok-cli passes whatever its first read of a pipe gave, which may be a single byte. */
static bool read_more(ClientFile *file, GString *start)
{
	ReadStatus status = FILE_IS_SLOW;

	while (file && start->len < FILE_START_BYTES && status == FILE_IS_SLOW &&
	       !interrupt_is_requested())
		status = client_file_read(file, start, NULL);
	return status == FILE_GAVE_BYTES;
}

SR_API int sr_input_scan_buffer(GString *buf, const struct sr_input **in)
{
	const InputTakeover *takeover = client_profile()->input_takeover;
	g_autoptr(ClientFile) file = takeover ? takeover->borrow_stdin() : NULL;
	const InputFormat *format;

	do {
		/* sigrok-cli leaves the text unterminated, and stock modules count on the zero. */
		g_string_set_size(buf, buf->len);
		format = format_by_signature(buf);
		*in = NULL;
		if (!format) {
			REAL(sr_input_scan_buffer)(buf, in);
			format = choose(in, buf);
		}
	} while (!format && !*in && read_more(file, buf));
	if (!format)
		return *in ? SR_OK : refuse(buf, NULL, SR_ERR);
	open_as(format, in);
	if (!takeover || !takeover->unread_stdin(g_steal_pointer(&file), buf))
		sr_input_send(*in, buf);
	return SR_OK;
}
