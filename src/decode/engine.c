/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decoding sessions: their instances, the chunks sent to them, and their resets. */
#include "decode/hand-over.h"
#include "decode/methods.h"

/* Counts references, since PulseView destroys a session while another thread is sending to it. */
typedef struct {
	InstanceContext context;
	GMutex lock;          /* for the rest, and held during a send */
	GPtrArray *instances; /* NULL once it is destroyed */
} Session;

static GMutex sessions_lock;
static GHashTable *sessions;

static void session_clear(void *session)
{
	g_mutex_clear(&((Session *)session)->lock);
}

static void session_unref(void *session)
{
	g_atomic_rc_box_release_full(session, session_clear);
}

static void unlock_session(Session *session)
{
	g_mutex_unlock(&session->lock);
	session_unref(session);
}

typedef Session LockedSession;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LockedSession, unlock_session)

typedef enum { AFTER_SEND, CANCEL_SEND } Urgency;

/* NULL if there is no such session. */
static LockedSession *lock_session(struct srd_session *handle, Urgency urgency)
{
	g_mutex_lock(&sessions_lock);

	Session *session = g_hash_table_lookup(sessions, handle);

	if (session)
		g_atomic_rc_box_acquire(session);
	g_mutex_unlock(&sessions_lock);
	if (!session)
		return NULL;
	session->context.cancels += urgency == CANCEL_SEND;
	g_mutex_lock(&session->lock);
	session->context.cancels -= urgency == CANCEL_SEND;
	if (!session->instances)
		g_clear_pointer(&session, unlock_session);
	return session;
}

static void add_session(struct srd_session *handle, const DecodeHost *host)
{
	Session *session = g_atomic_rc_box_new0(Session);

	session->context.host = host;
	session->instances = g_ptr_array_new_with_free_func((GDestroyNotify)instance_free);
	g_mutex_init(&session->lock);
	g_mutex_lock(&sessions_lock);
	if (!sessions)
		sessions = g_hash_table_new_full(NULL, NULL, NULL, session_unref);
	g_hash_table_insert(sessions, handle, session);
	g_mutex_unlock(&sessions_lock);
}

static struct srd_decoder_inst *new_instance(struct srd_session *handle, const char *id,
                                             GHashTable *options)
{
	g_autoptr(LockedSession) session = lock_session(handle, AFTER_SEND);

	if (!session || !Py_IsInitialized())
		return NULL;

	PyGILState_STATE state = PyGILState_Ensure();

	methods_install();

	struct srd_decoder_inst *stock = session->context.host->new_instance(handle, id, options);

	if (stock)
		g_ptr_array_add(session->instances, instance_new(stock, &session->context));
	PyGILState_Release(state);
	return stock;
}

static void add_callback(struct srd_session *handle, const struct srd_pd_callback *callback)
{
	g_autoptr(LockedSession) session = lock_session(handle, AFTER_SEND);
	size_t type = (size_t)callback->output_type;

	if (session && type < G_N_ELEMENTS(session->context.callbacks) &&
	    !session->context.callbacks[type].cb)
		session->context.callbacks[type] = *callback;
}

static Instance *instance_at(const Session *session, guint index)
{
	return session->instances->pdata[index];
}

/* Whether it reads samples, and not the output of another decoder. */
static bool is_bottom(const Session *session, const Instance *instance)
{
	for (guint i = 0; i < session->instances->len; i++)
		if (g_slist_find(instance_at(session, i)->stock->next_di, instance->stock))
			return false;
	return true;
}

/* Waking a thread costs as much as searching 200 KiB, so it is done only for a match. */
static bool skip_if_uneventful(const Session *session, const Chunk *chunk)
{
	bool is_uneventful = true;

	for (guint i = 0; i < session->instances->len; i++)
		if (is_bottom(session, instance_at(session, i)))
			is_uneventful &= hand_over_search_ahead(instance_at(session, i), chunk);
	for (guint i = 0; is_uneventful && i < session->instances->len; i++)
		if (is_bottom(session, instance_at(session, i)))
			hand_over_skip_chunk(instance_at(session, i));
	return is_uneventful;
}

static void note_exceptions(const Session *session)
{
	for (guint i = 0; i < session->instances->len; i++)
		if (hand_over_has_raised(instance_at(session, i)))
			session->context.host->note_exception(
				instance_at(session, i)->stock->inst_id);
}

static int send_chunk(struct srd_session *handle, uint64_t start, const Samples *samples)
{
	g_autoptr(LockedSession) session = lock_session(handle, AFTER_SEND);

	if (!session)
		return SRD_ERR_ARG;
	if (session->context.cancels)
		return SRD_ERR_TERM_REQ;

	const DecodeHost *host = session->context.host;
	uint64_t end = start + samples->count;

	if (skip_if_uneventful(session, &(Chunk){ start, end, samples->data, samples->size,
	                                          samples->run_count ? samples->run_ends : NULL }))
		return SRD_OK;

	int status = host->send(handle, start, end, samples->data, samples->count * samples->size,
	                        samples->size);

	if (status == SRD_ERR_TERM_REQ && !session->context.cancels)
		note_exceptions(session);
	return status;
}

/* The send is ended first: a reset clears the flags that it waits for, and it could hang. */
static int terminate_reset(struct srd_session *handle)
{
	g_autoptr(LockedSession) session = lock_session(handle, CANCEL_SEND);

	if (!session)
		return SRD_ERR_ARG;

	int status = session->context.host->terminate_reset(handle);

	for (guint i = 0; i < session->instances->len; i++)
		instance_reset(instance_at(session, i));
	return status;
}

static int destroy(struct srd_session *handle)
{
	g_autoptr(LockedSession) session = lock_session(handle, CANCEL_SEND);

	if (!session)
		return SRD_ERR_ARG;
	g_mutex_lock(&sessions_lock);
	g_hash_table_remove(sessions, handle);
	g_mutex_unlock(&sessions_lock);

	int status = session->context.host->destroy(handle);
	PyGILState_STATE state = PyGILState_Ensure();

	/* The library leaves an exception from metadata() pending, and mentions it nowhere. */
	if (PyErr_Occurred()) {
		PyErr_WriteUnraisable(NULL);
		session->context.host->note_exception("a decoder's metadata()");
	}
	g_clear_pointer(&session->instances, g_ptr_array_unref);
	PyGILState_Release(state);
	return status;
}

static void close_engine(void)
{
	g_mutex_lock(&sessions_lock);

	g_autoptr(GList) handles = g_hash_table_get_keys(sessions);

	g_mutex_unlock(&sessions_lock);
	for (GList *each = handles; each; each = each->next)
		destroy(each->data);
	if (!Py_IsInitialized())
		return;

	PyGILState_STATE state = PyGILState_Ensure();

	methods_restore();
	PyGILState_Release(state);
}

const DecodeEngine edgewise_decode_engine = {
	add_session, add_callback, new_instance, send_chunk, terminate_reset, destroy, close_engine,
};
