/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/pulseview/profile.h"

#include <unistd.h>

#include "overlay/clients/pulseview/first-session.h"
#include "overlay/clients/pulseview/gui-pause.h"
#include "overlay/clients/pulseview/kept-capture.h"
#include "overlay/clients/pulseview/limits.h"
#include "overlay/clients/pulseview/notifications.h"
#include "overlay/clients/pulseview/saved-tabs.h"
#include "overlay/clients/pulseview/whole-save.h"

/* Its decoders read the samples that it has stored, so the tail has to be among those. */
static PacketStyle packet_style(void)
{
	return (PacketStyle){ .takes_tail = true };
}

/*
 * Version 0.4.2 opens its error dialog on the thread that got the error, and only the main thread
 * can draw one without a crash. The cause reaches the screen as a notification in any case.
 */
static int status_for(int status)
{
	return gettid() == getpid() ? status : SR_OK;
}

static void prepare(void)
{
	/* Exit handlers run in reverse, and the tabs' handler may still have a notice. */
	notifications_prepare();
	saved_tabs_prepare();
}

static void before_devices_are_removed(struct sr_session *session)
{
	/* On closing, it removes its devices right after it has saved its tabs. */
	saved_tabs_hide();
	kept_captures_forget(session);
}

const ClientProfile pulseview_profile = {
	.limits = pulseview_limits,
	.packet_style = packet_style,
	.ignores_write_errors = true,
	.checks_only_sample_packets = true,
	.shows_only_load_errors = true,
	.needs_menus = true,
	.wants_channels_early = true,
	.has_gui_loop = true,
	.status_for = status_for,
	.after_init = prepare,
	.after_session_load = saved_tabs_note_session_file,
	.before_first_packet = gui_pause,
	.after_first_packet = gui_resume,
	.before_decoding_session = first_session_occupy,
	.before_devices_are_removed = before_devices_are_removed,
	.outputs = &pulseview_output_hooks,
	.first_callbacks = (const sr_datafeed_callback[]){ kept_capture_receive, NULL },
};
