/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The member `metadata` of a .sr file. */
#pragma once

#include "output/writer.h"

#define SR_LOGIC_PREFIX "logic-1"

/* Channels are numbered from 1: the logic ones, which are packed, and then the analog ones. */
static inline size_t sr_analog_number(const Recording *recording, size_t channel)
{
	return recording->logic->len + channel + 1;
}

/* `unitsize` is that of the samples in the file. */
char *sr_description_new(const Recording *recording, size_t unitsize);
