/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/sessions/session.h"

#include "base/error.h"
#include "bus/transform.h"
#include "overlay/clients/client.h"
#include "overlay/library/failure.h"
#include "overlay/library/real.h"
#include "overlay/library/registry.h"
#include "overlay/sessions/delivered-note.h"

typedef struct {
	sr_datafeed_callback function;
	void *data;
} Callback;

struct Session {
	struct sr_session *handle;
	GArray *callbacks;
	sr_session_stopped_callback on_stopped;
	void *on_stopped_data;

	GMutex lock; /* for the devices and their acquisitions: a stop comes from any thread */
	GSList *devices;
	GMainContext *context;
	atomic_int running_parts; /* each acquisition, and all stock devices together */
	atomic_bool is_stopping;
	GError *error;
	bool has_failed_to_start; /* with `error` */
};

static Registry sessions;
static _Thread_local struct sr_session *latest_with_callback;

Session *session_find(struct sr_session *handle)
{
	return registry_find(&sessions, handle);
}

Session *session_of(struct sr_session *handle)
{
	Session *session = session_find(handle);

	if (session)
		return session;
	session = g_new0(Session, 1);
	session->handle = handle;
	session->callbacks = g_array_new(FALSE, FALSE, sizeof(Callback));
	g_mutex_init(&session->lock);
	registry_add(&sessions, handle, session);
	return session;
}

void session_forget(struct sr_session *handle)
{
	Session *session = registry_remove(&sessions, handle);

	if (!session)
		return;
	/* The client may have torn down what its callbacks use. */
	session_remove_callbacks(session);
	session->on_stopped = NULL;
	while (session->devices)
		session_remove_device(session->devices->data);
	g_array_unref(session->callbacks);
	g_clear_pointer(&session->context, g_main_context_unref);
	g_clear_error(&session->error);
	g_mutex_clear(&session->lock);
	g_free(session);
}

void session_add_callback(Session *session, sr_datafeed_callback callback, void *data)
{
	g_array_append_vals(session->callbacks, &(Callback){ callback, data }, 1);
	latest_with_callback = session->handle;
}

void session_remove_callbacks(Session *session)
{
	g_array_set_size(session->callbacks, 0);
}

void session_set_stopped_callback(Session *session, sr_session_stopped_callback callback,
                                  void *data)
{
	session->on_stopped = callback;
	session->on_stopped_data = data;
}

void session_add_device(Session *session, Device *device)
{
	g_mutex_lock(&session->lock);
	session->devices = g_slist_append(session->devices, device);
	device->session = session;
	g_mutex_unlock(&session->lock);
}

const GSList *session_devices(const Session *session)
{
	return session->devices;
}

static bool has_stock_devices(const Session *session)
{
	g_autoptr(GSList) devices = NULL;

	return REAL(sr_session_dev_list)(session->handle, &devices) == SR_OK && devices;
}

Session *session_waiting_for_device(void)
{
	Session *session = session_find(latest_with_callback);

	return session && session->callbacks->len && !session->devices &&
	                       !has_stock_devices(session)
	               ? session
	               : NULL;
}

static void call_callbacks(Device *device, const struct sr_datafeed_packet *packet)
{
	/* A callback may end the feed, or take the device out of the session. */
	for (guint i = 0; (packet->type == SR_DF_END || device->is_feeding) && device->session &&
	                  i < device->session->callbacks->len;
	     i++) {
		Callback callback = g_array_index(device->session->callbacks, Callback, i);

		callback.function(device->handle, packet, callback.data);
	}
}

/* Returns whether it is the first of its run with logic samples, or with analog ones. */
static bool note_packet(Device *device, const struct sr_datafeed_packet *packet)
{
	bool is_logic = packet->type == SR_DF_LOGIC, is_analog = packet->type == SR_DF_ANALOG;
	bool is_first =
		(is_logic && !device->has_sent_logic) || (is_analog && !device->has_sent_analog);

	device->is_feeding = packet->type != SR_DF_END;
	device->has_sent_logic = device->is_feeding && (device->has_sent_logic || is_logic);
	device->has_sent_analog = device->is_feeding && (device->has_sent_analog || is_analog);
	return is_first;
}

void session_deliver(void *data, const struct sr_datafeed_packet *packet, const PacketNote *note)
{
	const PacketNote *outer_note = delivered_note_exchange(note);
	Device *device = data;
	const ClientProfile *client = client_profile();
	bool is_guarded = note_packet(device, packet) && client->before_first_packet &&
	                  device->session && !device->session->is_stopping;

	if (packet->type == SR_DF_META) {
		const struct sr_config *rate =
			((const struct sr_datafeed_meta *)packet->payload)->config->data;

		device->samplerate = g_variant_get_uint64(rate->data);
	}
	for (GSList *each = device->transforms; each; each = each->next)
		transform_apply(each->data, packet, note);
	if (is_guarded)
		client->before_first_packet();
	call_callbacks(device, packet);
	if (is_guarded)
		client->after_first_packet();
	delivered_note_exchange(outer_note);
}

/* The client's callback may destroy the session, so it comes last. */
static void end_part(Session *session)
{
	if (--session->running_parts)
		return;
	g_main_context_wakeup(session->context);
	if (session->on_stopped)
		session->on_stopped(session->on_stopped_data);
}

/* Returns whether there was one. */
static bool release_acquisition(Device *device)
{
	g_mutex_lock(&device->session->lock);
	void *acquisition = g_steal_pointer(&device->acquisition);

	g_mutex_unlock(&device->session->lock);
	if (!acquisition)
		return false;
	device->driver->release(acquisition);
	/*
	 * When a callback has asked for this, the driver is in
	 * mid-packet and cannot send the end.
	 */
	if (device->is_feeding)
		session_deliver(device, &(struct sr_datafeed_packet){ .type = SR_DF_END },
		                &(PacketNote){ 0 });
	return true;
}

void session_abandon_capture(Device *device)
{
	if (device->session && release_acquisition(device))
		end_part(device->session);
}

void session_remove_device(Device *device)
{
	Session *session = device->session;

	if (!session)
		return;

	bool was_running = release_acquisition(device);

	g_mutex_lock(&session->lock);
	session->devices = g_slist_remove(session->devices, device);
	device->session = NULL;
	g_mutex_unlock(&session->lock);
	/* In libsigrok a transform belongs to the session. */
	g_clear_pointer(&device->transforms, g_slist_free);
	if (was_running)
		end_part(session);
}

static void on_finished(void *data, const GError *error)
{
	Device *device = data;

	if (error)
		failure_must_show(error);
	if (error && !device->session->error)
		device->session->error = g_error_copy(error);
	session_abandon_capture(device);
}

static void on_stock_devices_stopped(void *data)
{
	Session *session = data;

	REAL(sr_session_stopped_callback_set)
	(session->handle, session->on_stopped, session->on_stopped_data);
	end_part(session);
}

/* As in libsigrok: this thread's default context, unless another thread runs that or will. */
static GMainContext *choose_context(void)
{
	g_autoptr(GMainContext) context = g_main_context_ref_thread_default();

	if (client_profile()->has_gui_loop || !g_main_context_acquire(context))
		return g_main_context_new();
	g_main_context_release(context);
	return g_steal_pointer(&context);
}

static bool has_enabled_channel(const Device *device)
{
	for (GSList *each = sr_dev_inst_channels_get(device->handle); each; each = each->next)
		if (((struct sr_channel *)each->data)->enabled)
			return true;
	return false;
}

static bool start_device(Session *session, Device *device, GError **error)
{
	device_update_request(device);

	AcquisitionHost host = {
		session->context,
		{ .deliver = session_deliver, .data = device, .style = client_packet_style() },
		on_finished,
		device->request
	};

	host.request.trigger = sr_session_trigger_get(session->handle);

	if (!device->driver)
		return fail(error, ERROR_ARGUMENT,
		            "an input's session is not started: sr_input_send() drives it");
	if (!device->is_open)
		return fail(error, ERROR_ARGUMENT, "the %s is not open", device->driver->model);
	if (!has_enabled_channel(device))
		return fail(error, ERROR_ARGUMENT, "the %s has no enabled channels",
		            device->driver->model);

	void *acquisition = device->driver->start(device->unit, &host, error);

	g_mutex_lock(&session->lock);
	device->acquisition = acquisition;
	g_mutex_unlock(&session->lock);
	session->running_parts += acquisition != NULL;
	return acquisition;
}

static int start_stock_devices(Session *session)
{
	/* The real session takes the thread's default context, and so shares ours. */
	g_main_context_push_thread_default(session->context);
	int status = stock_status(REAL(sr_session_start)(session->handle));

	g_main_context_pop_thread_default(session->context);
	if (status == SR_OK) {
		REAL(sr_session_stopped_callback_set)
		(session->handle, on_stock_devices_stopped, session);
		session->running_parts++;
	}
	return status;
}

int session_start(Session *session)
{
	g_autoptr(GError) error = NULL;

	if (session_is_running(session)) {
		fail(&error, ERROR_ARGUMENT, "the session is running already");
		return failure_status(error);
	}
	session->is_stopping = false;
	g_clear_error(&session->error);
	g_clear_pointer(&session->context, g_main_context_unref);
	session->context = choose_context();
	for (GSList *each = session->devices; each && start_device(session, each->data, &error);)
		each = each->next;

	int status = error                        ? failure_status(error)
	             : has_stock_devices(session) ? start_stock_devices(session)
	                                          : SR_OK;

	for (GSList *each = session->devices; each && status != SR_OK; each = each->next)
		session->running_parts -= release_acquisition(each->data);
	session->has_failed_to_start = error;
	session->error = g_steal_pointer(&error);
	return status;
}

int session_run(Session *session)
{
	g_autoptr(GMainContext) context = g_main_context_ref(session->context);

	while (session_is_running(session))
		g_main_context_iteration(context, TRUE);
	return session->error ? failure_repeat(session->error) : SR_OK;
}

void session_stop(Session *session)
{
	session->is_stopping = session_is_running(session);
	g_mutex_lock(&session->lock);
	for (GSList *each = session->devices; each; each = each->next) {
		Device *device = each->data;

		if (device->acquisition)
			device->driver->stop(device->acquisition);
	}
	g_mutex_unlock(&session->lock);
}

bool session_is_running(const Session *session)
{
	return session->running_parts;
}

bool session_has_failed_to_start(const Session *session)
{
	return session->has_failed_to_start && session->devices;
}

static gboolean stop_if_still_there(void *handle)
{
	if (session_find(handle))
		sr_session_stop(handle);
	return G_SOURCE_REMOVE;
}

void session_stop_all(void)
{
	g_autoptr(GList) handles = registry_handles(&sessions);

	/* Not at once: a stock driver would send its end packet from inside the present one. */
	for (GList *each = handles; each; each = each->next)
		g_idle_add_full(G_PRIORITY_HIGH, stop_if_still_there, each->data, NULL);
}
