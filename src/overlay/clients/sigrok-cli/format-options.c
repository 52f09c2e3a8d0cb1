/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/format-options.h"

#include "base/choice.h"
#include "base/error.h"
#include "base/log.h"
#include "base/options.h"
#include "input/numbers/units.h"
#include "input/srzip/srzip-input.h"
#include "overlay/clients/sigrok-cli/job.h"
#include "overlay/inputs/session-file.h"
#include "overlay/library/failure.h"
#include "overlay/modules.h"

/* The client has one input and one output, so these last until it ends. */
static GHashTable *typed[FORMAT_USES];

static const CliModule *argument_for(FormatUse use)
{
	const CliJob *job = cli_job();

	return use == FORMAT_READS ? &job->input : job->table.id ? &job->table : &job->output;
}

/* NULL if the text is no such number. */
static GVariant *number_of_type(const char *text, GVariantClass type)
{
	int64_t count;

	if (type == G_VARIANT_CLASS_DOUBLE) {
		char *end;
		double real = g_ascii_strtod(text, &end);

		return *text && !*end ? g_variant_new_double(real) : NULL;
	}
	if (!option_count_read(text, &count))
		return NULL;
	if (type == G_VARIANT_CLASS_INT32)
		return count == (int32_t)count ? g_variant_new_int32((int32_t)count) : NULL;
	if (type == G_VARIANT_CLASS_UINT32)
		return count == (uint32_t)count ? g_variant_new_uint32((uint32_t)count) : NULL;
	return count >= 0 ? g_variant_new_uint64((uint64_t)count) : NULL;
}

static GVariant *rate_of(const char *id, const char *text, GError **error)
{
	uint64_t hertz;

	return rate_option_read(id, text, &hertz, error) ? g_variant_new_uint64(hertz) : NULL;
}

/* Stock's analog output takes a word that it does not list for its default. */
static GVariant *listed_text(const struct sr_option *option, const char *text, GError **error)
{
	g_autoptr(GPtrArray) choices = g_ptr_array_new();

	for (GSList *each = option->values; each; each = each->next)
		g_ptr_array_add(choices, (char *)g_variant_get_string(each->data, NULL));
	g_ptr_array_add(choices, NULL);

	int place = choice_find((const char *const *)choices->pdata, text, error);

	if (place >= 0)
		return g_variant_new_string(choices->pdata[place]);
	g_prefix_error(error, "%s=", option->id);
	return NULL;
}

/* Our formats read text themselves, but a stock one takes only a value of its default's type. */
static GVariant *value_of(const struct sr_option *option, const char *text, bool is_ours,
                          GError **error)
{
	GVariantClass type = g_variant_classify(option->def);

	if (type == G_VARIANT_CLASS_BOOLEAN) {
		int answer = choice_find((const char *const[]){ "true", "false", NULL },
		                         text ? text : "true", NULL);

		if (answer >= 0)
			return g_variant_new_boolean(!answer);
		fail(error, ERROR_ARGUMENT, "%s=%s is not one of: true, false", option->id,
		     excerpt_of(text).text);
		return NULL;
	}
	if (!text) {
		fail(error, ERROR_ARGUMENT, "%s needs a value, as in %s=VALUE", option->id,
		     option->id);
		return NULL;
	}
	if (!is_ours && type == G_VARIANT_CLASS_STRING && option->values)
		return listed_text(option, text, error);
	if (is_ours || type == G_VARIANT_CLASS_STRING)
		return g_variant_new_take_string(g_utf8_make_valid(text, -1));
	if (type == G_VARIANT_CLASS_UINT64 && g_str_equal(option->id, "samplerate"))
		return rate_of(option->id, text, error);

	GVariant *number = number_of_type(text, type);

	if (!number)
		fail(error, ERROR_ARGUMENT, "%s=%s is not a number that it takes", option->id,
		     excerpt_of(text).text);
	return number;
}

static bool read_setting(const char *setting, const struct sr_option **options, bool is_ours,
                         GHashTable *values, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
	g_autoptr(GPtrArray) known = g_ptr_array_new();

	/* The client would crash on it. */
	if (!*setting)
		return fail(error, ERROR_ARGUMENT,
		            "no option follows a colon, which always ends a value; take it out");
	g_strstrip(parts[0]);
	for (; options && *options && g_ascii_strcasecmp((*options)->id, parts[0]); options++)
		g_ptr_array_add(known, (char *)(*options)->id);
	if (!options || !*options) {
		g_ptr_array_add(known, NULL);
		return option_fail_unknown(parts[0], (const char *const *)known->pdata, error);
	}

	GVariant *value = value_of(*options, parts[1], is_ours, error);

	if (value)
		g_hash_table_insert(values, g_strdup((*options)->id), g_variant_ref_sink(value));
	return value;
}

static bool read_settings(FormatUse use, const struct sr_option **options, bool is_ours,
                          GError **error)
{
	const CliModule *argument = argument_for(use);
	g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
	                                                     (GDestroyNotify)g_variant_unref);

	for (char **setting = argument->settings; *setting; setting++) {
		if (read_setting(*setting, options, is_ours, values, error))
			continue;
		/* As in skip=00:00:02. */
		if (setting > argument->settings && g_ascii_isdigit(**setting))
			g_prefix_error(error, "a colon ends the value in %s, and ",
			               excerpt_of(setting[-1]).text);
		g_prefix_error(error, "-%c %s: ", use == FORMAT_READS ? 'I' : 'O', argument->id);
		return false;
	}
	typed[use] = g_steal_pointer(&values);
	return true;
}

/* The client itself refuses a format that there is not. */
static bool read_input_options(const CliModule *argument, GError **error)
{
	const struct sr_input_module *module =
		argument->id && *argument->settings ? sr_input_find((char *)argument->id) : NULL;
	const struct sr_option **options = module ? sr_input_options_get(module) : NULL;
	bool is_read = !module || read_settings(FORMAT_READS, options,
	                                        input_format_named(argument->id), error);

	sr_input_options_free(options);
	return is_read;
}

static bool read_output_options(const CliModule *argument, GError **error)
{
	const struct sr_output_module *module =
		argument->id && *argument->settings ? sr_output_find((char *)argument->id) : NULL;
	const struct sr_option **options = module ? sr_output_options_get(module) : NULL;
	bool is_read = !module || read_settings(FORMAT_WRITES, options,
	                                        output_format_named(argument->id), error);

	sr_output_options_free(options);
	return is_read;
}

/* The client opens a session file as such, whatever format -I names. */
static bool check_against_session_file(const CliJob *job, GError **error)
{
	const CliModule *input = &job->input;

	if (!input->id || g_str_equal(input->id, srzip_input.id) || !job->input_file ||
	    !is_session_file(job->input_file))
		return true;
	if (g_hash_table_size(input->options))
		return fail(error, ERROR_ARGUMENT,
		            "%s is a sigrok session, so the options of -I %s do not apply; give "
		            "options to -I %s instead",
		            job->input_file, input->id, srzip_input.id);
	log_notice("%s is a sigrok session, and is read as one in spite of -I %s", job->input_file,
	           input->id);
	return true;
}

void format_options_read(void)
{
	g_autoptr(GError) error = NULL;

	if (!check_against_session_file(cli_job(), &error) ||
	    !read_input_options(argument_for(FORMAT_READS), &error) ||
	    !read_output_options(argument_for(FORMAT_WRITES), &error))
		failure_end_now(error);
}

GHashTable *format_options_typed(FormatUse use, const char *id)
{
	return g_strcmp0(argument_for(use)->id, id) ? NULL : typed[use];
}
