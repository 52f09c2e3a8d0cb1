/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lengths of time as users type them: "20ns", "1,5 ms", "2min", "8 hours". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* For regular expressions. A comma is a decimal mark, unless it could stand between thousands. */
#define DURATION_NUMBER "(?:\\d+(?:\\.\\d*|,(?!\\d{3}(?!\\d))\\d+)?|\\.\\d+)(?:e[-+]?\\d+)?"

#define DURATION_UNITS "ns, us, ms, s, min or h"

/* A number without a unit counts `bare_unit` seconds, and is refused if that is 0. */
bool duration_read(const char *text, double bare_unit, double *seconds);

/* How many samples a time lasts. What would be whole but for binary rounding is whole. */
double duration_in_samples(double seconds, double samplerate);

/* The same rounded up, and no more than UINT64_MAX. */
uint64_t duration_in_whole_samples(double seconds, double samplerate);
