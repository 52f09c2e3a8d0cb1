/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A link that replays a recording: the stream as it came, warm-up included. */
#pragma once

#include "hardware/scanaplus/link.h"

Link *file_link_open(const char *path, GError **error);
