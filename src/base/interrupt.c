/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/interrupt.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

#include "base/client.h"

static atomic_bool is_requested;
static atomic_int wakeup_fd = -1;

static void on_signal(int number)
{
	int saved_errno = errno;

	if (atomic_exchange(&is_requested, true)) {
		signal(number, SIG_DFL);
		raise(number);
	}
	eventfd_write(wakeup_fd, 1);
	errno = saved_errno;
}

static void catch_signal(int number)
{
	struct sigaction old;

	/* A shell starts its background jobs with SIGINT ignored, and they must stay so. */
	if (!sigaction(number, NULL, &old) && old.sa_handler == SIG_DFL)
		sigaction(number,
		          &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_RESTART },
		          NULL);
}

static void *start_watching(G_GNUC_UNUSED void *unused)
{
	if (client_kind() == CLIENT_SIGROK_CLI && (wakeup_fd = eventfd(0, EFD_CLOEXEC)) >= 0) {
		catch_signal(SIGINT);
		catch_signal(SIGTERM);
	}
	return NULL;
}

int interrupt_watch(void)
{
	static GOnce once = G_ONCE_INIT;

	g_once(&once, start_watching, NULL);
	return wakeup_fd;
}

bool interrupt_is_requested(void)
{
	return is_requested;
}
