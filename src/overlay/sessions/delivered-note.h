/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The note of the packet that this thread is delivering. The client's callback passes the packet on
 * to an output or to the decoders, and has no argument that could carry the note there.
 */
#pragma once

#include "runs/packet-note.h"

/* NULL unless a packet of one of our devices is being delivered. */
const PacketNote *delivered_note(void);

/* Returns the note before, which the caller puts back after the delivery. */
const PacketNote *delivered_note_exchange(const PacketNote *note);
