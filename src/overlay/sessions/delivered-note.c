/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/sessions/delivered-note.h"

static _Thread_local const PacketNote *delivered;

const PacketNote *delivered_note(void)
{
	return delivered;
}

const PacketNote *delivered_note_exchange(const PacketNote *note)
{
	const PacketNote *before = delivered;

	delivered = note;
	return before;
}
