/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which of a decoder's outputs sigrok-cli will print, by its switches -A, -B and -M. */
#pragma once

#include <libsigrokdecode/libsigrokdecode.h>
#include <stdbool.h>

typedef enum { CHOSEN_NOT, CHOSEN_WHOLE, CHOSEN_BY_CLASS } ClassChoice;

/* How -A mentions a decoder. */
ClassChoice cli_annotation_choice(const char *decoder_id);

/* Where the client's versions differ, this says yes. */
bool cli_shows_class(const struct srd_decoder *decoder, int output_type, size_t place);

/* The same, with a bit for each of the first 64 classes. */
uint64_t cli_shown_classes(const struct srd_decoder *decoder, int output_type);
