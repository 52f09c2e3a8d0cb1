/* SPDX-License-Identifier: GPL-3.0-or-later */
#pragma once

#include "output/inspect/identify/finding.h"

/* Adds a finding for each free line on which frames with the right CRC come. */
void find_can(Search *search);
