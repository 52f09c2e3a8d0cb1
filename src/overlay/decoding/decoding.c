/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/decoding/decoding.h"

#include "base/log.h"
#include "overlay/clients/client.h"
#include "overlay/clients/decoding-hooks.h"
#include "overlay/decoding/decode-library.h"
#include "overlay/sessions/delivered-note.h"

#define FORCING_VARIABLE "EDGEWISE_PYTHON_DECODERS"

static const DecodeEngine *_Atomic engine;

static uint64_t every_class(G_GNUC_UNUSED const struct srd_decoder *decoder,
                            G_GNUC_UNUSED int output_type)
{
	return UINT64_MAX;
}

/* The library's log has told of it. */
static void leave_exception(G_GNUC_UNUSED const char *instance_id)
{
}

/* `edgewise --doctor` looks for the word "runs". */
static void log_choice(const char *instance_id, DecoderChoice choice)
{
	static const char *const ways[] = {
		[RUNS_IN_C] = "in C",
		[PYTHON_IS_FORCED] = "as Python, since " FORCING_VARIABLE " is set",
		[PYTHON_IS_OTHER_VERSION] = "as Python, since its pd.py is not that of "
					    "libsigrokdecode " DECODE_KNOWN_VERSION,
		[PYTHON_TAKES_THE_SETTINGS] = "as Python after all, which its settings need",
	};

	log_info("%s runs %s", instance_id, ways[choice]);
}

static bool is_python_forced(void)
{
	const char *value = g_getenv(FORCING_VARIABLE);

	return value && *value && !g_str_equal(value, "0");
}

static void *make_host(G_GNUC_UNUSED void *unused)
{
	const DecodingHooks *hooks = client_profile()->decoding;
	static DecodeHost host;

	host = (DecodeHost){ .new_instance = REAL_DECODE(srd_inst_new),
		             .send = REAL_DECODE(srd_session_send),
		             .terminate_reset = REAL_DECODE(srd_session_terminate_reset),
		             .destroy = REAL_DECODE(srd_session_destroy),
		             .log_callback_get = REAL_DECODE(srd_log_callback_get),
		             .loglevel_get = REAL_DECODE(srd_log_loglevel_get),
		             .forces_python = is_python_forced(),
		             .tells_end = hooks,
		             .shown_classes = hooks ? hooks->shown_classes : every_class,
		             .note_choice = log_choice,
		             .note_exception = hooks ? hooks->note_exception : leave_exception };
	return &host;
}

void decoding_add_session(struct srd_session *session)
{
	static GOnce host = G_ONCE_INIT;
	const DecodeEngine *loaded = decode_engine_load();

	if (loaded)
		loaded->add_session(session, g_once(&host, make_host, NULL));
	engine = loaded;
}

const DecodeEngine *decoding_engine(void)
{
	return engine;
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
	const DecodingHooks *hooks = client_profile()->decoding;

	if (!hooks)
		return send(session, start, end, samples, size, unitsize);
	hooks->before_send();
	return hooks->after_send(send(session, start, end, samples, size, unitsize));
}

void decoding_end(void)
{
	const DecodingHooks *hooks = client_profile()->decoding;

	if (engine)
		engine->close();
	if (hooks)
		hooks->before_exit();
}
