/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which of a decoder's outputs sigrok-cli will print, by its switches -A, -B and -M. */
#pragma once

#include <libsigrokdecode/libsigrokdecode.h>

/* A bit for each of the first 64 classes. Where the client's versions differ, it has the most. */
uint64_t cli_shown_classes(const struct srd_decoder *decoder, int output_type);
