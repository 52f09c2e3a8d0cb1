/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Mistakes on sigrok-cli's command line that show before any file or device is opened. */
#pragma once

#include "overlay/clients/sigrok-cli/job.h"

bool job_check(const CliJob *job, GError **error);
