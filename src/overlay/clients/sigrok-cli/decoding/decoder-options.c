/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/decoding/decoder-options.h"

#include "base/choice.h"
#include "overlay/decoding/decode-library.h"

static bool is_number(const char *text)
{
	char *end;

	g_ascii_strtod(text, &end);
	return g_ascii_isdigit(text[*text == '-']) && !*end;
}

static bool is_text(GVariant *value)
{
	return value && g_variant_is_of_type(value, G_VARIANT_TYPE_STRING);
}

static bool check_option(const struct srd_decoder_option *option, GHashTable *options,
                         GError **error)
{
	GVariant *given = g_hash_table_lookup(options, option->id);
	g_autoptr(GPtrArray) choices = g_ptr_array_new();
	bool lists_numbers = false;

	if (!is_text(given) || !option->values || g_variant_equal(given, option->def))
		return true;
	for (const GSList *each = option->values; each; each = each->next) {
		if (!is_text(each->data))
			return true;
		g_ptr_array_add(choices, (char *)g_variant_get_string(each->data, NULL));
		lists_numbers |= is_number(g_variant_get_string(each->data, NULL));
	}
	g_ptr_array_add(choices, NULL);

	const char *word = g_variant_get_string(given, NULL);

	if (lists_numbers && is_number(word))
		return true;

	int found = choice_find((const char *const *)choices->pdata, word, error);

	if (found >= 0)
		g_hash_table_insert(
			options, g_strdup(option->id),
			g_variant_ref_sink(g_variant_new_string(choices->pdata[found])));
	return found >= 0;
}

bool decoder_options_check(const char *decoder_id, GHashTable *options, GError **error)
{
	const struct srd_decoder *decoder = REAL_DECODE(srd_decoder_get_by_id)(decoder_id);

	if (!decoder || !options || !decode_library_has_our_layouts())
		return true;
	for (const GSList *each = decoder->options; each; each = each->next) {
		const struct srd_decoder_option *option = each->data;

		if (!check_option(option, options, error)) {
			g_prefix_error(error, "-P %s:%s: ", decoder_id, option->id);
			return false;
		}
	}
	return true;
}
