/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The expander: runs in, logic samples out. */
#pragma once

#include "runs/expansion.h"

/* The fastest expander that this CPU has for samples of `unitsize` bytes. */
Expander *expander_for(size_t unitsize);

Expander expand_portable;
