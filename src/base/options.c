/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/options.h"

#include <errno.h>
#include <string.h>

#include "base/choice.h"
#include "base/error.h"

struct Options {
	GHashTable *texts; /* id -> the value as one would type it */
};

GVariant *option_default(const OptionSpec *spec)
{
	switch (spec->type) {
	case OPTION_COUNT:
		return g_variant_new_uint64(g_ascii_strtoull(spec->fallback, NULL, 10));
	case OPTION_FLAG:
		return g_variant_new_boolean(g_str_equal(spec->fallback, "true"));
	default:
		return g_variant_new_string(spec->fallback);
	}
}

static char *text_of(GVariant *value)
{
	if (g_variant_is_of_type(value, G_VARIANT_TYPE_STRING))
		return g_variant_dup_string(value, NULL);
	/* sigrok-cli passes a negative number as a huge unsigned one. */
	if (g_variant_is_of_type(value, G_VARIANT_TYPE_UINT64))
		return g_strdup_printf("%" G_GINT64_FORMAT, (gint64)g_variant_get_uint64(value));
	return g_variant_print(value, FALSE);
}

bool option_count_read(const char *text, int64_t *count)
{
	static const struct {
		const char *suffix;
		int64_t factor;
	} sizes[] = {
		{ "", 1 }, { "k", 1000 }, { "K", 1000 }, { "M", 1000000 }, { "G", 1000000000 }
	};
	char *end;

	errno = 0;
	*count = g_ascii_strtoll(text, &end, 10);
	for (size_t i = 0; i < G_N_ELEMENTS(sizes) && end != text && !errno; i++)
		if (g_str_equal(end + strspn(end, " "), sizes[i].suffix))
			return !__builtin_mul_overflow(*count, sizes[i].factor, count);
	return false;
}

static bool set_value(Options *options, const OptionSpec *spec, const char *text, GError **error)
{
	static const char *const flag_choices[] = { "true", "false", NULL };
	const char *const *choices = spec->type == OPTION_FLAG ? flag_choices : spec->choices;
	int64_t count;

	if (choices && spec->type != OPTION_OPEN_CHOICE) {
		g_autofree char *listed = g_strjoinv(", ", (char **)choices);
		int place = choice_find(choices, text, NULL);

		if (place < 0)
			return fail(error, ERROR_ARGUMENT, "%s=%s is not one of: %s", spec->id,
			            excerpt_of(text).text, listed);
		text = choices[place];
	}
	if (spec->type == OPTION_COUNT && !option_count_read(text, &count))
		return fail(error, ERROR_ARGUMENT, "%s=%s is not a whole number", spec->id,
		            excerpt_of(text).text);
	g_hash_table_insert(options->texts, (char *)spec->id, g_strdup(text));
	return true;
}

bool option_fail_unknown(const char *id, const char *const *known, GError **error)
{
	g_autofree char *listed = g_strjoinv(", ", (char **)known);

	return fail(error, ERROR_ARGUMENT, "there is no option %s; %s%s", excerpt_of(id).text,
	            *known ? "the options are " : "it has none", listed);
}

static bool all_are_known(const OptionSpec *specs, GHashTable *given, GError **error)
{
	g_autoptr(GPtrArray) known = g_ptr_array_new();
	GHashTableIter iter;
	void *id;

	for (; specs->id; specs++)
		g_ptr_array_add(known, (char *)specs->id);
	g_ptr_array_add(known, NULL);
	g_hash_table_iter_init(&iter, given);
	while (g_hash_table_iter_next(&iter, &id, NULL))
		if (!g_strv_contains((const char *const *)known->pdata, id))
			return option_fail_unknown(id, (const char *const *)known->pdata, error);
	return true;
}

Options *options_new(const OptionSpec *specs, GHashTable *given, GError **error)
{
	g_autoptr(Options) options = g_new(Options, 1);

	options->texts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	for (const OptionSpec *spec = specs; spec->id; spec++) {
		GVariant *value = given ? g_hash_table_lookup(given, spec->id) : NULL;
		g_autofree char *text = value ? text_of(value) : g_strdup(spec->fallback);

		if (!set_value(options, spec, text, error))
			return NULL;
	}
	if (given && !all_are_known(specs, given, error))
		return NULL;
	return g_steal_pointer(&options);
}

void options_free(Options *options)
{
	if (!options)
		return;
	g_hash_table_unref(options->texts);
	g_free(options);
}

const char *options_text(const Options *options, const char *id)
{
	const char *text = g_hash_table_lookup(options->texts, id);

	g_assert(text);
	return text;
}

int64_t options_count(const Options *options, const char *id)
{
	int64_t count;

	option_count_read(options_text(options, id), &count);
	return count;
}

bool options_flag(const Options *options, const char *id)
{
	return options_is(options, id, "true");
}

bool options_is(const Options *options, const char *id, const char *value)
{
	return g_str_equal(options_text(options, id), value);
}
