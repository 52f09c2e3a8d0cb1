/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrapper of sr_session_load(). */
#include "base/client.h"
#include "base/command-line.h"
#include "input/srzip/srzip-input.h"
#include "overlay/clients/client-file.h"
#include "overlay/clients/pulseview-settings.h"
#include "overlay/failure.h"
#include "overlay/real.h"
#include "overlay/recognition.h"
#include "overlay/session-file.h"

/* sigrok-cli looks at -I only once the file has failed to load as a session. */
static bool cli_asks_for_srzip_input(void)
{
	if (client_kind() != CLIENT_SIGROK_CLI)
		return false;

	g_auto(GStrv) formats = command_line_values('I', "input-format");
	g_autofree char *id = *formats ? g_strndup(*formats, strcspn(*formats, ":")) : NULL;

	return !g_strcmp0(id, srzip_input.id);
}

static int load(struct sr_context *context, const char *filename, struct sr_session **session)
{
	g_autoptr(GError) error = NULL;
	int status = stock_status(sr_session_new(context, session));

	if (status != SR_OK)
		return status;
	if (session_file_load(*session, filename, &error)) {
		pulseview_settings_note_session_file(context, filename);
		return SR_OK;
	}
	sr_session_destroy(g_steal_pointer(session));
	return failure_status(error);
}

SR_API int sr_session_load(struct sr_context *ctx, const char *filename,
                           struct sr_session **session)
{
	g_autoptr(GError) error = NULL;

	client_file_note_name(filename);
	if (cli_asks_for_srzip_input())
		return stock_status(SR_ERR);
	if (filename && session && is_session_file(filename))
		return load(ctx, filename, session);
	/* PulseView comes here last, and this is the only failure that it shows. */
	if (filename && client_kind() == CLIENT_PULSEVIEW) {
		g_autoptr(GString) start = file_start_read(filename);

		if (!check_not_foreign(start, filename, &error))
			return failure_status(error);
	}
	/* libsigrok would complain of a pipe, though an input is about to read it. */
	if (filename && g_file_test(filename, G_FILE_TEST_EXISTS) &&
	    !g_file_test(filename, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
		return stock_status(SR_ERR);
	return stock_status(REAL(sr_session_load)(ctx, filename, session));
}
