/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/options.h"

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

/* The choice that the text means, in any letter case; or else the text. */
static const char *as_choice(const char *text, const char *const *choices)
{
	/* sigrok-cli takes yes and no for a flag, so a choice that once was a flag must too. */
	if (!g_ascii_strcasecmp(text, "yes"))
		return "true";
	if (!g_ascii_strcasecmp(text, "no"))
		return "false";
	while (*choices && g_ascii_strcasecmp(text, *choices))
		choices++;
	return *choices ? *choices : text;
}

static bool set_value(Options *options, const OptionSpec *spec, const char *text, GError **error)
{
	static const char *const flag_choices[] = { "true", "false", NULL };
	const char *const *choices = spec->type == OPTION_FLAG ? flag_choices : spec->choices;
	bool is_closed = choices && spec->type != OPTION_OPEN_CHOICE;

	if (is_closed)
		text = as_choice(text, choices);
	if (is_closed && !g_strv_contains(choices, text)) {
		g_autofree char *listed = g_strjoinv(", ", (char **)choices);

		return fail(error, ERROR_ARGUMENT, "%s=%s is not one of: %s", spec->id,
		            excerpt_of(text).text, listed);
	}
	if (spec->type == OPTION_COUNT &&
	    !g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, NULL, NULL))
		return fail(error, ERROR_ARGUMENT, "%s=%s is not a whole number", spec->id,
		            excerpt_of(text).text);
	g_hash_table_insert(options->texts, (char *)spec->id, g_strdup(text));
	return true;
}

static bool all_are_known(const Options *options, GHashTable *given, GError **error)
{
	GHashTableIter iter;
	void *id;

	g_hash_table_iter_init(&iter, given);
	while (g_hash_table_iter_next(&iter, &id, NULL))
		if (!g_hash_table_contains(options->texts, id))
			return fail(error, ERROR_ARGUMENT, "there is no option %s",
			            excerpt_of(id).text);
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
	if (given && !all_are_known(options, given, error))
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
	return g_ascii_strtoll(options_text(options, id), NULL, 10);
}

bool options_flag(const Options *options, const char *id)
{
	return options_is(options, id, "true");
}

bool options_is(const Options *options, const char *id, const char *value)
{
	return g_str_equal(options_text(options, id), value);
}
