/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Small pieces of text for the reports. The caller frees each string. */
#pragma once

#include "base/si.h"
#include "output/inspect/identify/finding.h"
#include "output/writer.h"

/* With a point in every locale. `format` is for one double. */
SiText decimal_text(const char *format, double value);

/* "8.68 us", or "87 samples" if there is no rate. */
SiText duration_text(const Recording *recording, double samples);

/* "1 frame", "2 frames". */
char *counted(uint64_t count, const char *noun);

/* A channel's name, with nothing in it that could steer a terminal. */
char *shown_name(const char *name);

/* "a, b, c", or the first few "and 20 more". */
char *list_names(const GPtrArray *names);

/* What follows -P: "uart:rx=D0:baudrate=9600". */
char *decoder_argument(const Finding *finding);

/* "412 frames, no errors". */
char *evidence_text(const Finding *finding);

/* As one word of a shell command, in quotes only if it needs them. */
char *shell_word(const char *text);
