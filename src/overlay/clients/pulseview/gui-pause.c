/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/pulseview/gui-pause.h"

#include <glib.h>
#include <stdbool.h>
#include <unistd.h>

/* Each thread gives up after this, as the other may be waiting for it elsewhere. */
enum { PATIENCE_US = 2 * G_USEC_PER_SEC };

static GMutex lock; /* for all below */
static GCond changed;
static unsigned pauses; /* that have not been resumed */
static bool is_paused;

static gboolean wait_in_main_thread(G_GNUC_UNUSED void *unused)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
	gint64 deadline = g_get_monotonic_time() + PATIENCE_US;

	is_paused = true;
	g_cond_broadcast(&changed);
	while (pauses)
		if (!g_cond_wait_until(&changed, &lock, deadline))
			break;
	is_paused = false;
	return G_SOURCE_REMOVE;
}

void gui_pause(void)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
	gint64 deadline = g_get_monotonic_time() + PATIENCE_US;

	pauses++;
	if (gettid() == getpid())
		return;
	/* Qt's event loop runs GLib's default context. */
	g_idle_add_full(G_PRIORITY_HIGH, wait_in_main_thread, NULL, NULL);
	while (!is_paused)
		if (!g_cond_wait_until(&changed, &lock, deadline))
			break;
}

void gui_resume(void)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

	pauses--;
	g_cond_broadcast(&changed);
}
