/* SPDX-License-Identifier: GPL-3.0-or-later */
/* sigrok's own session files, .sr. */
#pragma once

#include "input/format.h"

extern const InputFormat srzip_input;

/* Whether a whole file is meant as a session, though it may be damaged. */
bool srzip_is_session(const SeekableFile *file);
