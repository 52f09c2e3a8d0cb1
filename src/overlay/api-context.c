/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers of sr_init() and sr_exit(). */
#include "base/client.h"
#include "base/command-line.h"
#include "base/interrupt.h"
#include "base/output-file.h"
#include "base/packet-runs.h"
#include "overlay/clients/pulseview-settings.h"
#include "overlay/driver-list.h"
#include "overlay/failure.h"
#include "overlay/output.h"
#include "overlay/real.h"

/* An import may send nothing until its input ends, and no other run may take its file till then. */
static void reserve_output_file(void)
{
	g_auto(GStrv) paths = command_line_values('o', "output-file");
	g_auto(GStrv) inputs = command_line_values('i', "input-file");
	const char *path = *paths ? paths[g_strv_length(paths) - 1] : "";
	bool has_input =
		*inputs && (g_str_equal(*inputs, "-") || g_file_test(*inputs, G_FILE_TEST_EXISTS));
	g_autoptr(GError) error = NULL;

	if (!*path || !has_input || command_line_has_flag("show") ||
	    output_file_reserve(path, &error))
		return;
	failure_must_show(error);
	failure_raise_pending();
}

SR_API int sr_init(struct sr_context **ctx)
{
	real_library_is_calling = true;
	int status = stock_status(REAL(sr_init)(ctx));

	real_library_is_calling = false;
	if (status != SR_OK)
		return status;
	driver_list_add_context(*ctx);
	pulseview_settings_prepare();
	/* sigrok-cli changes no packet, and leaves the samples to an output or the decoders. */
	packet_runs_allow(client_kind() == CLIENT_SIGROK_CLI);
	/* sigrok-cli does one job, whose outcome is known only at the end. */
	if (client_kind() == CLIENT_SIGROK_CLI) {
		output_files_await_outcome();
		reserve_output_file();
	}
	return status;
}

SR_API int sr_exit(struct sr_context *ctx)
{
	if (ctx)
		driver_list_remove_context(ctx);
	real_library_is_calling = true;
	int status = stock_status(REAL(sr_exit)(ctx));

	real_library_is_calling = false;
	if (ctx && client_kind() == CLIENT_SIGROK_CLI)
		outputs_take_outcome(failure_is_pending() || interrupt_is_requested() ? SR_ERR
		                                                                      : SR_OK);
	failure_raise_pending();
	interrupt_pass_on();
	return status;
}
