/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Python's lock, for a thread of the client. libsigrokdecode may have left an exception pending
 * there, which is set aside while the lock is held.
 */
#pragma once

#include "decode/python.h"

#include <glib.h>

/* Starts as all zeros. Each step does nothing if it has been done already. */
typedef struct {
	bool is_entered;
	PyThreadState *paused;
	PyGILState_STATE state;
	PyObject *type, *value, *traceback;
} PythonLock;

static inline void python_lock_take(PythonLock *lock)
{
	if (lock->paused) {
		PyEval_RestoreThread(g_steal_pointer(&lock->paused));
	} else if (!lock->is_entered) {
		lock->is_entered = true;
		lock->state = PyGILState_Ensure();
		PyErr_Fetch(&lock->type, &lock->value, &lock->traceback);
	}
}

/* Lets other threads have it, but keeps this thread's state in Python, which is slow to make. */
static inline void python_lock_pause(PythonLock *lock)
{
	if (lock->is_entered && !lock->paused)
		lock->paused = PyEval_SaveThread();
}

static inline void python_lock_release(PythonLock *lock)
{
	if (!lock->is_entered)
		return;
	python_lock_take(lock);
	lock->is_entered = false;
	PyErr_Restore(lock->type, lock->value, lock->traceback);
	PyGILState_Release(lock->state);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PythonLock, python_lock_release)
