/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes some channels out of logic samples, and puts them side by side from bit 0 on. */
#pragma once

#include <glib.h>

#include "runs/samples.h"

typedef struct BitPacker BitPacker;

/* `bits` has each channel's place in a sample. There is at least one. */
BitPacker *bit_packer_new(const size_t *bits, size_t count);
void bit_packer_free(BitPacker *packer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BitPacker, bit_packer_free)

/* The samples must hold all of the bits. The result has their runs, and lasts until the next call.
 */
Samples bit_packer_pack(BitPacker *packer, const Samples *samples);
