/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/outputs/standard-output.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"
#include "overlay/clients/sigrok-cli/decoding/annotation-buffer.h"
#include "overlay/library/failure.h"
#include "overlay/sessions/session.h"

static bool is_secondary;

void standard_output_is_secondary(void)
{
	is_secondary = true;
	/* Ctrl-C also ends a tee or grep that reads the text, and that must not cost the file. */
	signal(SIGPIPE, SIG_IGN);
}

static bool has_reader_left(void)
{
	struct pollfd output = { STDOUT_FILENO, POLLOUT, 0 };

	return poll(&output, 1, 0) > 0 && output.revents & (POLLERR | POLLHUP);
}

/* stdio keeps only the fact that a write has failed, and not its cause. Decoding keeps that. */
static void fail_run(void)
{
	g_autoptr(GError) error = NULL;

	if (annotation_buffer_check(&error))
		fail(&error, ERROR_IO, "cannot write to standard output: %s",
		     has_reader_left() ? "its reader has closed it"
		                       : "a write has failed, as on a full disk");
	failure_must_show(error);
}

void standard_output_watch(G_GNUC_UNUSED const struct sr_dev_inst *device,
                           G_GNUC_UNUSED const struct sr_datafeed_packet *packet,
                           G_GNUC_UNUSED void *unused)
{
	if (is_secondary || failure_is_pending() || !ferror(stdout))
		return;
	fail_run();
	session_stop_all();
}

void standard_output_finish(void)
{
	if ((fflush(stdout) || ferror(stdout)) && !failure_is_pending() &&
	    !(is_secondary && has_reader_left()))
		fail_run();
}
