/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers of sr_session_*. */
#include <glib-unix.h>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/output-file.h"
#include "overlay/clients/client.h"
#include "overlay/inputs/session-file.h"
#include "overlay/library/failure.h"
#include "overlay/library/real.h"
#include "overlay/sessions/session.h"

SR_API int sr_session_destroy(struct sr_session *session)
{
	session_forget(session);
	session_file_forget(session);
	return stock_status(REAL(sr_session_destroy)(session));
}

SR_API int sr_session_dev_add(struct sr_session *session, struct sr_dev_inst *sdi)
{
	Device *device = device_find(sdi);
	g_autoptr(GError) error = NULL;

	if (!device || !session)
		return stock_status(REAL(sr_session_dev_add)(session, sdi));
	if (device->session) {
		fail(&error, ERROR_ARGUMENT, "the device is in a session already");
		return failure_status(error);
	}
	session_add_device(session_of(session), device);
	return SR_OK;
}

SR_API int sr_session_dev_remove(struct sr_session *session, struct sr_dev_inst *sdi)
{
	Device *device = device_find(sdi);

	if (!device || !device->session || device->session != session_find(session))
		return stock_status(REAL(sr_session_dev_remove)(session, sdi));
	session_remove_device(device);
	return SR_OK;
}

SR_API int sr_session_dev_remove_all(struct sr_session *session)
{
	Session *ours = session_find(session);

	if (client_profile()->before_devices_are_removed)
		client_profile()->before_devices_are_removed(session);
	while (ours && session_devices(ours))
		session_remove_device(session_devices(ours)->data);
	return stock_status(REAL(sr_session_dev_remove_all)(session));
}

SR_API int sr_session_dev_list(struct sr_session *session, GSList **devlist)
{
	int status = stock_status(REAL(sr_session_dev_list)(session, devlist));
	Session *ours = status == SR_OK ? session_find(session) : NULL;

	for (const GSList *each = ours ? session_devices(ours) : NULL; each; each = each->next)
		*devlist = g_slist_append(*devlist, ((Device *)each->data)->handle);
	return status;
}

static int add_callback(struct sr_session *session, sr_datafeed_callback callback, void *data)
{
	int status = stock_status(REAL(sr_session_datafeed_callback_add)(session, callback, data));

	if (status == SR_OK)
		session_add_callback(session_of(session), callback, data);
	return status;
}

SR_API int sr_session_datafeed_callback_add(struct sr_session *session, sr_datafeed_callback cb,
                                            void *cb_data)
{
	for (const sr_datafeed_callback *first = client_profile()->first_callbacks; first && *first;
	     first++)
		add_callback(session, *first, NULL);
	return add_callback(session, cb, cb_data);
}

SR_API int sr_session_datafeed_callback_remove_all(struct sr_session *session)
{
	Session *ours = session_find(session);

	if (ours)
		session_remove_callbacks(ours);
	return stock_status(REAL(sr_session_datafeed_callback_remove_all)(session));
}

SR_API int sr_session_stopped_callback_set(struct sr_session *session,
                                           sr_session_stopped_callback cb, void *cb_data)
{
	if (session)
		session_set_stopped_callback(session_of(session), cb, cb_data);
	/* While we run it, the real session reports to us. */
	if (session && session_is_running(session_of(session)) &&
	    REAL(sr_session_is_running)(session) > 0)
		return SR_OK;
	return stock_status(REAL(sr_session_stopped_callback_set)(session, cb, cb_data));
}

static gboolean on_interrupt(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition,
                             G_GNUC_UNUSED void *unused)
{
	session_stop_all();
	return G_SOURCE_REMOVE;
}

/* Only sigrok-cli has a descriptor to watch. It runs its one session in the default context. */
static void stop_on_interrupt(void)
{
	int fd = interrupt_watch();

	if (fd >= 0)
		g_unix_fd_add_full(G_PRIORITY_HIGH, fd, G_IO_IN, on_interrupt, NULL, NULL);
}

static void tell_client_profile(struct sr_session *session)
{
	g_autoptr(GSList) devices = NULL;

	if (session && sr_session_dev_list(session, &devices) == SR_OK)
		for (GSList *each = devices; each; each = each->next)
			client_before_samples(each->data);
}

SR_API int sr_session_start(struct sr_session *session)
{
	Session *ours = session_find(session);

	tell_client_profile(session);
	stop_on_interrupt();
	return ours && session_devices(ours) ? client_status_for(session_start(ours))
	                                     : stock_status(REAL(sr_session_start)(session));
}

SR_API int sr_session_run(struct sr_session *session)
{
	Session *ours = session_find(session);

	/* A client that was not told of a failed start comes here too. */
	if (ours && (session_is_running(ours) || session_has_failed_to_start(ours)))
		return client_status_for(session_run(ours));
	return stock_status(REAL(sr_session_run)(session));
}

SR_API int sr_session_stop(struct sr_session *session)
{
	Session *ours = session_find(session);

	/* sigrok-cli breaks off the replay of a file when a decoder fails. */
	if (client_profile()->does_one_job && session && sr_session_is_running(session) > 0)
		output_files_note_failure();
	if (ours)
		session_stop(ours);
	return stock_status(REAL(sr_session_stop)(session));
}

SR_API int sr_session_is_running(struct sr_session *session)
{
	Session *ours = session_find(session);

	return ours && session_is_running(ours) ? TRUE : REAL(sr_session_is_running)(session);
}
