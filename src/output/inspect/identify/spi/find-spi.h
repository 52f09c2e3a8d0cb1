/* SPDX-License-Identifier: GPL-3.0-or-later */
#pragma once

#include "output/inspect/identify/finding.h"

/* Adds a finding for each chip on a free clock line that has whole words, and data with them. */
void find_spi(Search *search);
