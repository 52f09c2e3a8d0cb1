/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the CPU can do, for choosing vector code at run time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __x86_64__
#define HAVE_AVX2_CODE 1
#define AVX2_FUNCTION __attribute__((target("avx2")))

static inline bool cpu_has_avx2(void)
{
	return __builtin_cpu_supports("avx2");
}
#endif

/* A vector of 16 bytes, which the compiler turns into SSE2 or NEON: every 64-bit CPU has one. */
typedef uint64_t Vector128 __attribute__((vector_size(16)));
