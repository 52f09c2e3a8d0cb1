/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A table as packets for Wireshark. */
#pragma once

#include "output/writer.h"

extern const OutputFormat pcapng_output;
