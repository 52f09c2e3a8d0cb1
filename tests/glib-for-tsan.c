/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Preloaded in ThreadSanitizer runs. GLib builds its locks on futexes, in code that is not
 * instrumented, so the sanitizer has to be told about the order that they give.
 */
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

void g_mutex_lock(GMutex *mutex)
{
	REAL(g_mutex_lock)(mutex);
	__tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex)
{
	__tsan_release(mutex);
	REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
	__tsan_release(mutex);
	REAL(g_cond_wait)(cond, mutex);
	__tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time)
{
	__tsan_release(mutex);

	gboolean is_signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);

	__tsan_acquire(mutex);
	return is_signalled;
}

void g_async_queue_push(GAsyncQueue *queue, gpointer data)
{
	__tsan_release(data);
	REAL(g_async_queue_push)(queue, data);
}

gpointer g_async_queue_pop(GAsyncQueue *queue)
{
	gpointer data = REAL(g_async_queue_pop)(queue);

	__tsan_acquire(data);
	return data;
}

gpointer g_once_impl(GOnce *once, GThreadFunc func, gpointer arg)
{
	gpointer result = REAL(g_once_impl)(once, func, arg);

	__tsan_release((void *)&once->status);
	__tsan_acquire((void *)&once->status);
	return result;
}
