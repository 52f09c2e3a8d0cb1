/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Unpacks a gzip stream, and lets anything else through as it is. */
#pragma once

#include "input/source/byte-sink.h"

typedef struct Gunzip Gunzip;

Gunzip *gunzip_new(ByteSink next);
void gunzip_free(Gunzip *gunzip);

bool gunzip_take(Gunzip *gunzip, const char *bytes, size_t size, GError **error);
bool gunzip_end(Gunzip *gunzip, GError **error);
