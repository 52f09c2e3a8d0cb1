/* SPDX-License-Identifier: GPL-3.0-or-later */
#pragma once

#include "output/inspect/identify/finding.h"

/* Adds a finding for each pair of free lines whose clock pulses mostly make whole messages. */
void find_i2c(Search *search);
