/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/pulseview/profile.h"

#include "overlay/clients/pulseview/limits.h"
#include "overlay/clients/pulseview/saved-tabs.h"

/* Its decoders read the samples that it has stored, so the tail has to be among those. */
static PacketStyle packet_style(void)
{
	return (PacketStyle){ .takes_tail = true };
}

const ClientProfile pulseview_profile = {
	.limits = pulseview_limits,
	.packet_style = packet_style,
	.ignores_write_errors = true,
	.checks_only_sample_packets = true,
	.shows_only_load_errors = true,
	.needs_menus = true,
	.wants_channels_early = true,
	.after_init = saved_tabs_prepare,
	.after_session_load = saved_tabs_note_session_file,
	/* On closing, it removes its devices right after it has saved its tabs. */
	.before_devices_are_removed = saved_tabs_hide,
};
