/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/library/failure.h"

#include <libsigrok/libsigrok.h>

#include "base/error.h"
#include "base/log.h"
#include "base/progress.h"
#include "overlay/clients/client.h"
#include "overlay/library/real.h"

enum { MAX_CAUSE_BYTES = 2048 };

static _Thread_local struct {
	int status;
	char cause[MAX_CAUSE_BYTES];
} latest;

static char *_Atomic pending;

int failure_repeat(const GError *error)
{
	latest.status = error->code == ERROR_ARGUMENT ? SR_ERR_ARG
	                : error->code == ERROR_DATA   ? SR_ERR_DATA
	                                              : SR_ERR_IO;
	g_strlcpy(latest.cause, error->message, sizeof(latest.cause));
	return latest.status;
}

int failure_status(const GError *error)
{
	log_error("%s", error->message);
	return failure_repeat(error);
}

int failure_must_show(const GError *error)
{
	if (!client_profile()->does_one_job || pending)
		return failure_status(error);
	pending = g_strdup(error->message);
	return failure_repeat(error);
}

bool failure_is_pending(void)
{
	return pending;
}

void failure_raise_pending(void)
{
	progress_clear();
	/* sigrok-cli's log handler prints this and exits. By now it has restored the terminal. */
	if (pending)
		g_critical("edgewise: %s", pending);
}

void failure_end_now(const GError *error)
{
	failure_must_show(error);
	failure_raise_pending();
}

int stock_status(int status)
{
	if (status < 0)
		latest.status = SR_OK;
	return status;
}

/* PulseView's error dialogs show nothing but this. */
SR_API const char *sr_strerror(int error_code)
{
	return error_code != SR_OK && error_code == latest.status ? latest.cause
	                                                          : REAL(sr_strerror)(error_code);
}
