/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrapper of sr_session_load(). */
#include <libsigrok/libsigrok.h>

#include "overlay/clients/client-file.h"
#include "overlay/failure.h"
#include "overlay/real.h"

SR_API int sr_session_load(struct sr_context *ctx, const char *filename,
                           struct sr_session **session)
{
	client_file_note_name(filename);
	return stock_status(REAL(sr_session_load)(ctx, filename, session));
}
