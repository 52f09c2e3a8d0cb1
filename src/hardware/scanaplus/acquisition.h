/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One capture: the poll callback that turns the reader's bytes into runs for the bus. */
#pragma once

#include "hardware/scanaplus/link.h"
#include "hardware/scanaplus/settings.h"

typedef struct Acquisition Acquisition;

/* These are `start`, `stop` and `release` of Driver. The link must outlive the acquisition. */
Acquisition *acquisition_start(Link *link, const Settings *settings, const AcquisitionHost *host,
                               GError **error);
void acquisition_stop(Acquisition *acquisition);
void acquisition_free(Acquisition *acquisition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Acquisition, acquisition_free)
