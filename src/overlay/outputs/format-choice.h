/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The output format that a file's name asks for. */
#pragma once

/* The one format, ours or stock, that has its extension in any letter case; otherwise srzip. */
const char *output_id_for_file(const char *path);
