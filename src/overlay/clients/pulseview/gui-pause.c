/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/pulseview/gui-pause.h"

#include <glib.h>
#include <unistd.h>

/* Each thread gives up after this, as the other may be waiting for it elsewhere. */
enum { PATIENCE_US = 2 * G_USEC_PER_SEC };

/* Each queue gets one item, which only says that the moment has come. */
typedef struct {
	GAsyncQueue *paused, *resumed;
} Pause;

static void clear_pause(void *data)
{
	Pause *pause = data;

	g_async_queue_unref(pause->paused);
	g_async_queue_unref(pause->resumed);
}

static void release(void *pause)
{
	g_atomic_rc_box_release_full(pause, clear_pause);
}

static gboolean wait_in_main_thread(void *data)
{
	Pause *pause = data;

	g_async_queue_push(pause->paused, pause);
	g_async_queue_timeout_pop(pause->resumed, PATIENCE_US);
	return G_SOURCE_REMOVE;
}

void *gui_pause(void)
{
	if (gettid() == getpid())
		return NULL;

	Pause *pause = g_atomic_rc_box_new(Pause);

	*pause = (Pause){ g_async_queue_new(), g_async_queue_new() };
	/* Qt's event loop runs GLib's default context. */
	g_idle_add_full(G_PRIORITY_HIGH, wait_in_main_thread, g_atomic_rc_box_acquire(pause),
	                release);
	g_async_queue_timeout_pop(pause->paused, PATIENCE_US);
	return pause;
}

void gui_resume(void *pause)
{
	if (!pause)
		return;
	g_async_queue_push(((Pause *)pause)->resumed, pause);
	release(pause);
}
