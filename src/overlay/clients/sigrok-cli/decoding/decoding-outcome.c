/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/decoding/decoding-outcome.h"

#include "base/error.h"
#include "overlay/clients/sigrok-cli/decoding/annotation-buffer.h"
#include "overlay/clients/sigrok-cli/job.h"
#include "overlay/decoding/decode-library.h"
#include "overlay/decoding/decoding.h"
#include "overlay/library/failure.h"
#include "overlay/sessions/session.h"

#define UNNAMED_DECODER "one of the decoders"

static srd_log_callback client_log;

/* Not yet a pending failure, which would stop the input: other decoders may go on. */
static char *_Atomic first_to_raise;

void decoding_outcome_note_exception(const char *instance_id)
{
	char *none = NULL, *id = g_strdup(instance_id);

	if (!atomic_compare_exchange_strong(&first_to_raise, &none, id))
		g_free(id);
}

G_GNUC_PRINTF(3, 0) static int watch_log(void *data, int level, const char *format, va_list args)
{
	va_list copy;

	va_copy(copy, args);

	g_autofree char *message = g_strdup_vprintf(format, copy);

	va_end(copy);
	/* The library's own put() tells only the log of an exception in a stacked decoder. */
	if (!decoding_engine() && level == SRD_LOG_ERR && strstr(message, " decode() failed"))
		decoding_outcome_note_exception(UNNAMED_DECODER);
	annotation_buffer_flush();
	return client_log(data, level, format, args);
}

void decoding_outcome_watch_log(void)
{
	void *data;

	if (!client_log && REAL_DECODE(srd_log_callback_get)(&client_log, &data) == SRD_OK)
		REAL_DECODE(srd_log_callback_set)(watch_log, data);
}

/* sigrok-cli stops a file at the first error, but not a capture, which then shows nothing more. */
int decoding_outcome_of_send(int status)
{
	if (status == SRD_ERR_TERM_REQ && !decoding_engine())
		decoding_outcome_note_exception(UNNAMED_DECODER);
	if (cli_job()->output_file)
		return SRD_OK;
	if (status == SRD_ERR_TERM_REQ)
		session_stop_all();
	return status;
}

static void report_lost_text(void)
{
	g_autoptr(GError) error = NULL;

	if (!annotation_buffer_check(&error) && !failure_is_pending())
		failure_must_show(error);
}

void decoding_outcome_report(void)
{
	g_autofree char *id = atomic_exchange(&first_to_raise, NULL);
	g_autoptr(GError) error = NULL;

	report_lost_text();
	if (!id)
		return;
	fail(&error, ERROR_DATA, "%s raised an exception, so the decoding is not complete", id);
	failure_must_show(error);
}
