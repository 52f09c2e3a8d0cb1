/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/outputs/format-choice.h"

#include <string.h>

#include "output/srzip/srzip-output.h"

static bool has_extension(const struct sr_output_module *module, const char *wanted)
{
	for (const char *const *each = sr_output_extensions_get(module); each && *each; each++)
		if (!g_ascii_strcasecmp(*each, wanted))
			return true;
	return false;
}

const char *output_id_for_file(const char *path)
{
	const char *dot = strrchr(path, '.'), *id = NULL;
	unsigned matches = 0;

	for (const struct sr_output_module **module = sr_output_list(); dot && *module; module++) {
		if (has_extension(*module, dot + 1)) {
			id = sr_output_id_get(*module);
			matches++;
		}
	}
	return matches == 1 ? id : srzip_output.id;
}
