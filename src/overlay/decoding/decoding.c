/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/decoding/decoding.h"

#include "base/error.h"
#include "overlay/clients/client.h"
#include "overlay/clients/sigrok-cli/annotation-buffer.h"
#include "overlay/clients/sigrok-cli/job.h"
#include "overlay/decoding/decode-library.h"
#include "overlay/library/failure.h"
#include "overlay/sessions/delivered-note.h"
#include "overlay/sessions/session.h"

#define UNNAMED_DECODER "one of the decoders"

static const DecodeEngine *_Atomic engine;
static srd_log_callback client_log;

/* Not yet a pending failure, which would stop the input: other decoders may go on. */
static char *_Atomic first_to_raise;

static void note_exception(const char *instance_id)
{
	char *none = NULL, *id = g_strdup(instance_id);

	if (!atomic_compare_exchange_strong(&first_to_raise, &none, id))
		g_free(id);
}

static void *make_host(G_GNUC_UNUSED void *unused)
{
	static DecodeHost host;

	host = (DecodeHost){ REAL_DECODE(srd_inst_new),
		             REAL_DECODE(srd_session_send),
		             REAL_DECODE(srd_session_terminate_reset),
		             REAL_DECODE(srd_session_destroy),
		             REAL_DECODE(srd_log_callback_get),
		             REAL_DECODE(srd_log_loglevel_get),

		             note_exception };
	return &host;
}

G_GNUC_PRINTF(3, 0) static int watch_log(void *data, int level, const char *format, va_list args)
{
	va_list copy;

	va_copy(copy, args);

	g_autofree char *message = g_strdup_vprintf(format, copy);

	va_end(copy);
	/* The library's own put() tells only the log of an exception in a stacked decoder. */
	if (!engine && level == SRD_LOG_ERR && strstr(message, " decode() failed"))
		note_exception(UNNAMED_DECODER);
	annotation_buffer_flush();
	return client_log(data, level, format, args);
}

static void watch_log_of_cli(void)
{
	void *data;

	if (client_profile()->does_one_job && !client_log &&
	    REAL_DECODE(srd_log_callback_get)(&client_log, &data) == SRD_OK)
		REAL_DECODE(srd_log_callback_set)(watch_log, data);
}

void decoding_add_session(struct srd_session *session)
{
	static GOnce host = G_ONCE_INIT;
	const DecodeEngine *loaded = decode_engine_load();

	if (loaded)
		loaded->add_session(session, g_once(&host, make_host, NULL));

	engine = loaded;
	watch_log_of_cli();
}

const DecodeEngine *decoding_engine(void)
{
	return engine;
}

/* sigrok-cli stops a file at the first error, but not a capture, which then shows nothing more. */
static int after_error_in_cli(int status)
{
	if (status == SRD_ERR_TERM_REQ && !engine)
		note_exception(UNNAMED_DECODER);
	if (cli_job()->output_file)
		return SRD_OK;
	if (status == SRD_ERR_TERM_REQ)
		session_stop_all();
	return status;
}

static int send(struct srd_session *session, uint64_t start, uint64_t end, const uint8_t *data,
                uint64_t size, uint64_t unitsize)
{
	if (!engine || !data || !size || !unitsize || end < start)
		return REAL_DECODE(srd_session_send)(session, start, end, data, size, unitsize);

	Samples samples = noted_samples(delivered_note(), data, unitsize, end - start);

	return engine->send(session, start, &samples);
}

int decoding_send(struct srd_session *session, uint64_t start, uint64_t end, const uint8_t *samples,
                  uint64_t size, uint64_t unitsize)
{
	if (!client_profile()->does_one_job)
		return send(session, start, end, samples, size, unitsize);
	annotation_buffer_begin();

	int status = send(session, start, end, samples, size, unitsize);

	annotation_buffer_end();
	return status == SRD_OK ? status : after_error_in_cli(status);
}

static void report_lost_text(void)
{
	g_autoptr(GError) error = NULL;

	if (!annotation_buffer_check(&error))
		failure_must_show(error);
}

void decoding_end(void)
{
	report_lost_text();
	if (engine)
		engine->close();

	g_autofree char *id = atomic_exchange(&first_to_raise, NULL);
	g_autoptr(GError) error = NULL;

	if (!id || !client_profile()->does_one_job)
		return;
	fail(&error, ERROR_DATA, "%s raised an exception, so the decoding is not complete", id);
	failure_must_show(error);
}
