/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/pulseview/notifications.h"

#include <stdlib.h>

#include "base/log.h"
#include "overlay/clients/pulseview/desktop-service.h"

enum {
	/* Messages are gathered for this long, which bounds how often the desktop is called. */
	GATHER_US = 300000,
	/* A message this soon after the last one is added to its notification. */
	JOIN_US = 10 * G_USEC_PER_SEC,
	MAX_MESSAGES = 5,
	EXIT_WAIT_US = G_USEC_PER_SEC,
};

/* The messages of one notification. Errors have their own, so that no notices crowd them out. */
typedef struct {
	DesktopNotification notification;
	char *messages[MAX_MESSAGES + 1]; /* ends with NULL */
	bool has_more, has_news;
	gint64 last_time;
} Digest;

static GMutex lock; /* for all below */
static GCond changed;
static Digest errors = { .notification = { .summary = "PulseView: error", .is_urgent = true } };
static Digest notices = { .notification = { .summary = "PulseView: notice" } };
static GThread *sender;
static bool is_sending;

static bool has_news(void)
{
	return errors.has_news || notices.has_news;
}

static void start_afresh(Digest *digest)
{
	for (char **message = digest->messages; *message; message++)
		g_clear_pointer(message, g_free);
	digest->has_more = false;
	digest->notification.id = 0;
}

static void add_message(Digest *digest, const char *message)
{
	g_autofree char *text = g_utf8_make_valid(message, -1);
	gint64 now = g_get_monotonic_time();

	if (now - digest->last_time > JOIN_US && !digest->has_news && !is_sending)
		start_afresh(digest);
	digest->last_time = now;
	digest->has_news = true;
	if (g_strv_contains((const char *const *)digest->messages, text))
		return;
	/* The newest are kept, as they are about what the user has just done. */
	if (digest->messages[MAX_MESSAGES - 1]) {
		g_free(digest->messages[0]);
		memmove(digest->messages, digest->messages + 1, MAX_MESSAGES * sizeof(char *));
		digest->has_more = true;
	}
	digest->messages[g_strv_length(digest->messages)] = g_steal_pointer(&text);
}

/* Gives up the lock while it waits for the desktop. */
static void send_news(Digest *digest)
{
	if (!digest->has_news)
		return;

	g_autofree char *lines = g_strjoinv("\n", digest->messages);
	g_autofree char *body = g_strconcat(
		lines, digest->has_more ? "\nThere are more under Settings, Logging." : "", NULL);
	DesktopNotification notification = digest->notification;
	g_autoptr(GError) error = NULL;

	notification.body = body;
	digest->has_news = false;
	g_mutex_unlock(&lock);
	if (!desktop_service_notify(&notification, &error))
		log_info("no desktop notification can be shown: %s", error->message);
	g_mutex_lock(&lock);
	digest->notification.id = notification.id;
}

static G_NORETURN void *keep_sending(G_GNUC_UNUSED void *unused)
{
	for (;;) {
		g_usleep(GATHER_US);
		g_mutex_lock(&lock);
		is_sending = true;
		send_news(&errors);
		send_news(&notices);
		is_sending = false;
		g_cond_broadcast(&changed);
		while (!has_news())
			g_cond_wait(&changed, &lock);
		g_mutex_unlock(&lock);
	}
}

static void take_message(bool is_error, const char *message)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

	add_message(is_error ? &errors : &notices, message);
	if (!sender)
		sender = g_thread_new("notifications", keep_sending, NULL);
	g_cond_broadcast(&changed);
}

/* PulseView exits at once when the file of a saved tab cannot be imported. */
static void wait_for_sender(void)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
	gint64 deadline = g_get_monotonic_time() + EXIT_WAIT_US;

	while ((has_news() || is_sending) && g_cond_wait_until(&changed, &lock, deadline))
		;
}

void notifications_prepare(void)
{
	log_set_listener(take_message);
	atexit(wait_for_sender);
}
