/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/decoding/frame-decoding.h"

#include "base/error.h"
#include "overlay/clients/sigrok-cli/job.h"
#include "overlay/clients/sigrok-cli/outputs/table-job.h"
#include "overlay/decoding/decode-library.h"
#include "overlay/decoding/decoding.h"
#include "overlay/library/failure.h"
#include "overlay/sessions/delivered-note.h"
#include "overlay/sessions/session.h"

/* sigrok-cli has one capture and one decoding session, and shows one type of output. */
static struct {
	struct srd_session *session;
	struct srd_pd_callback client_callback;
	bool is_feeding, has_had_trigger;
	uint64_t next_true_sample; /* at which a frame would adjoin the latest */
	uint64_t samples_before_restart, samples_since_restart;
} cli;

void frame_decoding_set_session(struct srd_session *session)
{
	cli.session = session;
}

static void show_output(struct srd_proto_data *output, void *data)
{
	if (!cli.samples_before_restart) {
		cli.client_callback.cb(output, data);
		return;
	}

	struct srd_proto_data shifted = *output;

	shifted.start_sample += cli.samples_before_restart;
	shifted.end_sample += cli.samples_before_restart;
	cli.client_callback.cb(&shifted, data);
}

struct srd_pd_callback frame_decoding_wrap_callback(struct srd_pd_callback callback)
{
	if (cli.session && callback.cb && !cli.client_callback.cb) {
		cli.client_callback = callback;
		callback.cb = show_output;
	}
	return callback;
}

static void finish_decoders(void)
{
	if (cli.session && decoding_engine())
		decoding_engine()->finish(cli.session);
}

static void restart_decoders(uint64_t samplerate)
{
	g_autoptr(GError) error = NULL;

	finish_decoders();
	if (srd_session_terminate_reset(cli.session) != SRD_OK ||
	    REAL_DECODE(srd_session_metadata_set)(cli.session, SRD_CONF_SAMPLERATE,
	                                          g_variant_new_uint64(samplerate)) != SRD_OK ||
	    REAL_DECODE(srd_session_start)(cli.session) != SRD_OK) {
		fail(&error, ERROR_DATA, "the decoders cannot start again for the next frame");
		failure_must_show(error);
		session_stop_all();
		cli.session = NULL;
	}
	cli.samples_before_restart += cli.samples_since_restart;
	cli.samples_since_restart = 0;
}

static void decode(const struct sr_datafeed_logic *logic)
{
	uint64_t start = cli.samples_since_restart;
	uint64_t count = logic->length / logic->unitsize;

	cli.next_true_sample += count;
	if (cli_job()->waits_for_trigger && !cli.has_had_trigger)
		return;
	cli.samples_since_restart += count;
	decoding_send(cli.session, start, cli.samples_since_restart, logic->data, logic->length,
	              logic->unitsize);
}

void frame_decoding_receive(const struct sr_dev_inst *handle,
                            const struct sr_datafeed_packet *packet, G_GNUC_UNUSED void *unused)
{
	const Device *device = cli.session ? device_find(handle) : NULL;

	if (table_job_needs_no_decoders())
		return;
	if (packet->type == SR_DF_END)
		finish_decoders();
	if (!device)
		return;
	if (packet->type == SR_DF_FRAME_BEGIN) {
		uint64_t true_start = delivered_note()->clock.frame_start;

		if (cli.samples_since_restart && true_start != cli.next_true_sample)
			restart_decoders(device->samplerate);
		cli.is_feeding = true;
		cli.next_true_sample = true_start;
	} else if (packet->type == SR_DF_TRIGGER) {
		cli.has_had_trigger = true;
	} else if (packet->type == SR_DF_LOGIC && cli.is_feeding) {
		decode(packet->payload);
	}
}

bool frame_decoding_is_feeding(void)
{
	return cli.is_feeding;
}
