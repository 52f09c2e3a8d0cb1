/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/interrupt.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

/* timeout(1) signals its child and then the child's group, so one request can arrive twice. */
enum { ECHO_US = 80000 };

static _Atomic gint64 first_time;
static atomic_int first_signal;
static atomic_bool is_allowed, is_normal_end;
static atomic_int wakeup_fd = -1;
static char *empty_file;

static void die_of(int number)
{
	signal(number, SIG_DFL);
	raise(number);
}

static void on_signal(int number)
{
	int saved_errno = errno;
	gint64 now = g_get_monotonic_time(), earlier = 0;

	if (atomic_compare_exchange_strong(&first_time, &earlier, now)) {
		first_signal = number;
		eventfd_write(wakeup_fd, 1);
	} else if (now - earlier > ECHO_US && number != SIGHUP) {
		/* A closing terminal sends SIGHUP more than once, which is no sign of impatience.
		 */
		die_of(number);
	}
	errno = saved_errno;
}

static void remove_file_and_die(int number)
{
	struct stat file;

	if (!stat(empty_file, &file) && !file.st_size)
		unlink(empty_file);
	die_of(number);
}

static void catch_signal(int number, void (*handler)(int))
{
	struct sigaction old, ours = { .sa_handler = handler, .sa_flags = SA_RESTART };

	/* A signal that is ignored stays so: SIGINT in a background job, SIGHUP under nohup. */
	if (!sigaction(number, NULL, &old) &&
	    (old.sa_handler == SIG_DFL || old.sa_handler == remove_file_and_die))
		sigaction(number, &ours, NULL);
}

void interrupt_removes_empty_file(const char *path)
{
	empty_file = g_strdup(path);
	catch_signal(SIGHUP, remove_file_and_die);
	catch_signal(SIGINT, remove_file_and_die);
	catch_signal(SIGTERM, remove_file_and_die);
}

void interrupt_allow(void)
{
	is_allowed = true;
}

static void *start_watching(G_GNUC_UNUSED void *unused)
{
	if (is_allowed)
		wakeup_fd = eventfd(0, EFD_CLOEXEC);
	if (wakeup_fd >= 0) {
		catch_signal(SIGHUP, on_signal);
		catch_signal(SIGINT, on_signal);
		catch_signal(SIGTERM, on_signal);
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
	return first_signal;
}

void interrupt_expect(void)
{
	is_normal_end = true;
}

void interrupt_pass_on(void)
{
	if (!first_signal || is_normal_end)
		return;
	fflush(NULL);
	die_of(first_signal);
}
