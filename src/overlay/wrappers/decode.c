/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers of libsigrokdecode's functions. */
#include <libsigrok/libsigrok.h>

#include "overlay/clients/client.h"
#include "overlay/clients/decoding-hooks.h"
#include "overlay/decoding/decode-library.h"
#include "overlay/decoding/decoding.h"

static const DecodingHooks *hooks(void)
{
	return client_profile()->decoding;
}

SRD_API int srd_session_new(struct srd_session **sess)
{
	/* The library adds to its list of sessions without a lock. */
	static GMutex lock;
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

	if (client_profile()->before_decoding_session)
		client_profile()->before_decoding_session();

	int status = REAL_DECODE(srd_session_new)(sess);

	if (status != SRD_OK)
		return status;
	decoding_add_session(*sess);
	if (hooks())
		hooks()->after_session_new(*sess);
	return status;
}

SRD_API struct srd_decoder_inst *srd_inst_new(struct srd_session *sess, const char *id,
                                              GHashTable *options)
{
	InstanceMaker *make =
		decoding_engine() ? decoding_engine()->new_instance : REAL_DECODE(srd_inst_new);

	return hooks() ? hooks()->new_instance(make, sess, id, options) : make(sess, id, options);
}

SR_API GSList *sr_dev_inst_channels_get(const struct sr_dev_inst *sdi)
{
	if (hooks())
		hooks()->before_channels_get(sdi);
	return REAL(sr_dev_inst_channels_get)(sdi);
}

SRD_API int srd_inst_channel_set_all(struct srd_decoder_inst *di, GHashTable *channels)
{
	if (!hooks())
		return REAL_DECODE(srd_inst_channel_set_all)(di, channels);
	hooks()->connect(di);
	return SRD_OK;
}

SRD_API int srd_pd_output_callback_add(struct srd_session *sess, int output_type,
                                       srd_pd_output_callback cb, void *cb_data)
{
	struct srd_pd_callback callback = { output_type, cb, cb_data };

	if (hooks())
		callback = hooks()->wrap_callback(callback);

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
	if (hooks() && hooks()->drops_samples())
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
