/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/pulseview/first-session.h"

#include "overlay/decoding/decode-library.h"

static void *make_session(G_GNUC_UNUSED void *unused)
{
	struct srd_session *session;

	if (REAL_DECODE(srd_session_new)(&session) != SRD_OK)
		return NULL;
	for (const GSList *each = REAL_DECODE(srd_decoder_list)(); each; each = each->next)
		if (REAL_DECODE(srd_inst_new)(session, ((struct srd_decoder *)each->data)->id,
		                              NULL))
			return session;
	REAL_DECODE(srd_session_destroy)(session);
	return NULL;
}

void first_session_occupy(void)
{
	static GOnce once = G_ONCE_INIT;

	g_once(&once, make_session, NULL);
}
