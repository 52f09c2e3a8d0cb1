/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/library/option-list.h"

/*
 * libsigrok frees the values and the array, but not the options. So those live in the array's
 * block.
 */
const struct sr_option **option_list_new(const OptionSpec *specs, GHashTable *typed)
{
	size_t count = 0;

	while (specs[count].id)
		count++;
	if (!count)
		return NULL;

	const struct sr_option **list =
		g_malloc0((count + 1) * sizeof(void *) + count * sizeof(struct sr_option));
	struct sr_option *options = (struct sr_option *)(list + count + 1);

	for (size_t i = 0; i < count; i++) {
		GVariant *fallback = typed && g_hash_table_contains(typed, specs[i].id)
		                             ? g_variant_new_string(specs[i].fallback)
		                             : option_default(&specs[i]);

		options[i] = (struct sr_option){ specs[i].id, specs[i].label, specs[i].help,
			                         g_variant_ref_sink(fallback), NULL };
		for (const char *const *choice = specs[i].choices; choice && *choice; choice++)
			options[i].values =
				g_slist_append(options[i].values,
			                       g_variant_ref_sink(g_variant_new_string(*choice)));
		list[i] = &options[i];
	}
	return list;
}
