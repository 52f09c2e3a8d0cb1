/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers of libsigrokdecode's functions. */
#include <libsigrok/libsigrok.h>

#include "overlay/clients/client.h"
#include "overlay/clients/sigrok-cli/decoder-channels.h"
#include "overlay/clients/sigrok-cli/frame-decoding.h"
#include "overlay/decoding/decode-library.h"
#include "overlay/decoding/decoding.h"
#include "overlay/library/failure.h"

SRD_API int srd_session_new(struct srd_session **sess)
{
	int status = REAL_DECODE(srd_session_new)(sess);

	if (status == SRD_OK) {
		decoding_add_session(*sess);
		frame_decoding_set_session(*sess);
	}
	return status;
}

SRD_API struct srd_decoder_inst *srd_inst_new(struct srd_session *sess, const char *id,
                                              GHashTable *options)
{
	struct srd_decoder_inst *instance =
		decoding_engine() ? decoding_engine()->new_instance(sess, id, options)
				  : REAL_DECODE(srd_inst_new)(sess, id, options);

	if (!instance)
		return NULL;
	if (client_profile()->does_one_job)
		decoder_channels_add_instance(instance);
	return instance;
}

SR_API GSList *sr_dev_inst_channels_get(const struct sr_dev_inst *sdi)
{
	GSList *channels = REAL(sr_dev_inst_channels_get)(sdi);

	decoder_channels_note_device(channels);
	return channels;
}

SRD_API int srd_inst_channel_set_all(struct srd_decoder_inst *di, GHashTable *channels)
{
	g_autoptr(GError) error = NULL;

	/* No samples have come yet, so there is no output to close first. */
	if (client_profile()->does_one_job && !decoder_channels_check(di, &error))
		failure_end_now(error);
	return REAL_DECODE(srd_inst_channel_set_all)(di, channels);
}

SRD_API int srd_pd_output_callback_add(struct srd_session *sess, int output_type,
                                       srd_pd_output_callback cb, void *cb_data)
{
	struct srd_pd_callback callback =
		frame_decoding_wrap_callback((struct srd_pd_callback){ output_type, cb, cb_data });
	int status =
		REAL_DECODE(srd_pd_output_callback_add)(sess, output_type, callback.cb, cb_data);

	if (status == SRD_OK && decoding_engine())
		decoding_engine()->add_callback(sess, &callback);
	return status;
}

SRD_API int srd_session_send(struct srd_session *sess, uint64_t abs_start_samplenum,
                             uint64_t abs_end_samplenum, const uint8_t *inbuf, uint64_t inbuflen,
                             uint64_t unitsize)
{
	if (frame_decoding_is_feeding())
		return SRD_OK;
	return decoding_send(sess, abs_start_samplenum, abs_end_samplenum, inbuf, inbuflen,
	                     unitsize);
}

SRD_API int srd_session_terminate_reset(struct srd_session *sess)
{
	return decoding_engine() ? decoding_engine()->terminate_reset(sess)
	                         : REAL_DECODE(srd_session_terminate_reset)(sess);
}

SRD_API int srd_session_destroy(struct srd_session *sess)
{
	return decoding_engine() ? decoding_engine()->destroy(sess)
	                         : REAL_DECODE(srd_session_destroy)(sess);
}

SRD_API int srd_exit(void)
{
	decoding_end();
	return REAL_DECODE(srd_exit)();
}
