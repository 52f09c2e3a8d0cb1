/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Our steps beside a client's calls that set up and feed its decoders. A client has all or none. */
#pragma once

#include <libsigrok/libsigrok.h>
#include <libsigrokdecode/libsigrokdecode.h>
#include <stdbool.h>

typedef struct srd_decoder_inst *InstanceMaker(struct srd_session *session, const char *id,
                                               GHashTable *options);

struct DecodingHooks {
	void (*after_session_new)(struct srd_session *session);
	struct srd_decoder_inst *(*new_instance)(InstanceMaker *make, struct srd_session *session,
	                                         const char *id, GHashTable *options);
	void (*before_channels_get)(const struct sr_dev_inst *device);
	/* In place of srd_inst_channel_set_all(). */
	void (*connect)(struct srd_decoder_inst *instance);
	/* Gives the callback to register in place of the client's. */
	struct srd_pd_callback (*wrap_callback)(struct srd_pd_callback callback);
	/* Whether its calls of srd_session_send() are to be dropped. */
	bool (*drops_samples)(void);

	/* Around every send. The second gives the status for the client. */
	void (*before_send)(void);
	int (*after_send)(int status);
	/* As in DecodeHost. Such a client also tells the engine when the samples end. */
	uint64_t (*shown_classes)(const struct srd_decoder *decoder, int output_type);
	void (*note_exception)(const char *instance_id);
	/* In srd_exit(), once the sessions are gone. */
	void (*before_exit)(void);
};
