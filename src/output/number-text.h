/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Numbers as text, quickly and the same in every locale. Each returns the end of what it wrote. */
#pragma once

#include <stdint.h>

enum { NUMBER_TEXT_BYTES = 32 };

char *put_unsigned(char *out, uint64_t number);

/* number / 10^decimals, with all its decimals. */
char *put_fixed(char *out, uint64_t number, unsigned decimals);

/* Like %g, with as many digits, from six to nine, as give the same float back. */
char *put_float(char *out, float value);
