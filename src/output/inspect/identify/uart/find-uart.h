/* SPDX-License-Identifier: GPL-3.0-or-later */
#pragma once

#include "output/inspect/identify/finding.h"

/* Adds a finding for each free line that is a UART, or for two such lines of one format. */
void find_uart(Search *search);
