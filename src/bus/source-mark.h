/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a source says of the place between two of its samples. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
	enum { SOURCE_TRIGGER, SOURCE_FRAME_BEGIN, SOURCE_FRAME_END } kind;
	uint64_t true_start; /* of a frame that begins, as in bus_begin_frame() */
	bool follows_gap;    /* that frame does not go on from the sample before */
} SourceMark;
