/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The way from a packet to its edges: gives the runs of some logic channels, whether the packet
 * came with the ends of its runs or has to be scanned.
 */
#pragma once

#include "runs/change-scan.h"
#include "runs/channel-pick.h"
#include "runs/samples.h"

/* Starts as { .pick = pick }. */
typedef struct {
	ChannelPick pick;
	ChangeScan scan;
	Samples samples;
	size_t position; /* the first sample that has not been read */
	size_t clear;    /* the run at `position` does not end before this sample */
	size_t next_run; /* of the packet's own */
} EdgeReader;

void edge_reader_clear(EdgeReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EdgeReader, edge_reader_clear)

/* Starts on a packet, whose memory must stay until it has been read. */
void edge_reader_enter(EdgeReader *reader, const Samples *samples);

/*
 * Writes the packet's next runs, `room` at most, and returns their number: 0 at its end. Their
 * levels hold only the picked channels. Within a packet, each differs from the one before.
 */
size_t edge_reader_read(EdgeReader *reader, NarrowRun *runs, size_t room);
