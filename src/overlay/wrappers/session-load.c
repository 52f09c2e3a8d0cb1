/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrapper of sr_session_load(). */
#include "overlay/clients/client.h"
#include "overlay/inputs/recognition.h"
#include "overlay/inputs/session-file.h"
#include "overlay/library/failure.h"
#include "overlay/library/real.h"

static int load(struct sr_context *context, const char *filename, struct sr_session **session)
{
	g_autoptr(GError) error = NULL;
	bool is_too_large;
	int status = stock_status(sr_session_new(context, session));

	if (status != SR_OK)
		return status;
	if (session_file_load(*session, filename, &is_too_large, &error)) {
		if (client_profile()->after_session_load)
			client_profile()->after_session_load(context, filename, is_too_large);
		return SR_OK;
	}
	sr_session_destroy(g_steal_pointer(session));
	return failure_status(error);
}

SR_API int sr_session_load(struct sr_context *ctx, const char *filename,
                           struct sr_session **session)
{
	g_autoptr(GError) error = NULL;

	if (client_profile()->imports_session_files && client_profile()->imports_session_files())
		return stock_status(SR_ERR);
	if (filename && session && is_session_file(filename))
		return load(ctx, filename, session);
	if (filename && client_profile()->shows_only_load_errors) {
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
