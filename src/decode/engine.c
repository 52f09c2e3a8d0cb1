/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decoding sessions: their instances, the chunks sent to them, and their resets. */
#include "decode/stacks.h"

#include "decode/engine.h"
#include "decode/methods.h"

/* Counts references, since PulseView destroys a session while another thread is sending to it. */
typedef struct {
	InstanceContext context;
	GMutex lock;    /* for the rest, and held during a send */
	Stacks *stacks; /* NULL once it is destroyed */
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
	if (!session->stacks)
		g_clear_pointer(&session, unlock_session);
	return session;
}

static void add_session(struct srd_session *handle, const DecodeHost *host)
{
	Session *session = g_atomic_rc_box_new0(Session);

	session->context.host = host;
	session->stacks = stacks_new(&session->context);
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
		stacks_add(session->stacks, stock);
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

static int send_chunk(struct srd_session *handle, uint64_t start, const Samples *samples)
{
	g_autoptr(LockedSession) session = lock_session(handle, AFTER_SEND);

	if (!session)
		return SRD_ERR_ARG;
	if (session->context.cancels)
		return SRD_ERR_TERM_REQ;
	return stacks_send(session->stacks, handle, start, samples);
}

static void finish(struct srd_session *handle)
{
	g_autoptr(LockedSession) session = lock_session(handle, AFTER_SEND);

	if (session)
		stacks_finish(session->stacks);
}

/* The send is ended first: a reset clears the flags that it waits for, and it could hang. */
static int terminate_reset(struct srd_session *handle)
{
	g_autoptr(LockedSession) session = lock_session(handle, CANCEL_SEND);

	if (!session)
		return SRD_ERR_ARG;

	int status = session->context.host->terminate_reset(handle);

	stacks_reset(session->stacks);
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
	g_clear_pointer(&session->stacks, stacks_free);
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
	add_session,     add_callback, new_instance, send_chunk,
	terminate_reset, destroy,      finish,       close_engine,
};
