/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/packet-runs.h"

#include <stdatomic.h>

static atomic_bool are_allowed;
static _Thread_local const PacketRuns *posted;

bool packet_runs_are_allowed(void)
{
	return are_allowed;
}

void packet_runs_allow(bool is_allowed)
{
	are_allowed = is_allowed;
}

void packet_runs_post(const PacketRuns *runs)
{
	posted = runs;
}

const PacketRuns *packet_runs_of(const void *samples)
{
	return posted && posted->samples == samples ? posted : NULL;
}
