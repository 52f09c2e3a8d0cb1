/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/library/failure.h"

#include <libsigrok/libsigrok.h>
#include <stdatomic.h>

#include "base/error.h"
#include "base/log.h"
#include "base/progress.h"

enum { MAX_CAUSE_BYTES = 2048 };

static _Thread_local struct {
	int status;
	char cause[MAX_CAUSE_BYTES];
} latest;

static atomic_bool is_kept_for_exit;
static char *_Atomic pending;

void failure_keep_for_exit(void)
{
	is_kept_for_exit = true;
}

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
	if (!is_kept_for_exit || pending)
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

const char *failure_cause(int status)
{
	return status != SR_OK && status == latest.status ? latest.cause : NULL;
}
