/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/log.h"

#include <libsigrok/libsigrok.h>

#include "base/progress.h"

static LogListener *_Atomic listener;

G_GNUC_PRINTF(2, 3) static void call_client(int level, const char *format, ...)
{
	sr_log_callback callback;
	void *data;
	va_list args;

	if (sr_log_callback_get(&callback, &data) != SR_OK || !callback)
		return;
	va_start(args, format);
	callback(data, level, format, args);
	va_end(args);
}

G_GNUC_PRINTF(3, 0) static void say(int level, LogListener *also, const char *format, va_list args)
{
	g_autofree char *message = g_strdup_vprintf(format, args);

	if (also)
		also(level == SR_LOG_ERR, message);
	if (level > sr_log_loglevel_get())
		return;
	progress_clear();
	call_client(level, "edgewise: %s", message);
}

void log_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(SR_LOG_ERR, listener, format, args);
	va_end(args);
}

void log_notice(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(SR_LOG_WARN, listener, format, args);
	va_end(args);
}

void log_result(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(SR_LOG_WARN, NULL, format, args);
	va_end(args);
}

void log_info(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(SR_LOG_INFO, NULL, format, args);
	va_end(args);
}

void log_once_at(bool *said, guint64 line, const char *format, ...)
{
	va_list args;

	if (*said)
		return;
	*said = true;
	va_start(args, format);
	g_autofree char *message = g_strdup_vprintf(format, args);
	va_end(args);
	log_notice("line %" G_GUINT64_FORMAT ": %s", line, message);
}

bool log_shows_notices(void)
{
	return sr_log_loglevel_get() >= SR_LOG_WARN;
}

void log_set_listener(LogListener *new_listener)
{
	listener = new_listener;
}
