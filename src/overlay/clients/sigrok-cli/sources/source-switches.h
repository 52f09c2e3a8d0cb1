/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The switches that choose and change samples: --samples, --time, --frames, -t, --config and -T.
 * sigrok-cli applies them to a device and ignores them for a file, so there we apply them.
 * A switch that cannot be obeyed ends the run.
 */
#pragma once

#include <libsigrok/libsigrok.h>

#include "base/client-limits.h"

/* Before the file is read: all that can be checked without its channels and its rate. */
void source_switches_read(void);

KeptPart source_switches_kept_part(void);

/* As `before_samples` of the profile. Only the first call counts. */
void source_switches_apply(struct sr_dev_inst *handle);
