/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/job.h"

#include <string.h>

#include "output/tables/table.h"
#include "overlay/modules.h"
#include "overlay/outputs/format-choice.h"

/* As file names, the values keep their bytes in any locale. */
#define TEXT(name, letter, place)                                                                  \
	{                                                                                          \
		name, letter, 0, G_OPTION_ARG_FILENAME, place, NULL, NULL                          \
	}
#define LIST(name, letter, place)                                                                  \
	{                                                                                          \
		name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, place, NULL, NULL                    \
	}
#define FLAG(name, letter, place)                                                                  \
	{                                                                                          \
		name, letter, 0, G_OPTION_ARG_NONE, place, NULL, NULL                              \
	}

static GStrv command_line(void)
{
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	g_autofree char *text = NULL;
	gsize size = 0;

	g_file_get_contents("/proc/self/cmdline", &text, &size, NULL);
	for (gsize at = 0; at < size; at += strlen(text + at) + 1)
		g_strv_builder_add(words, text + at);
	return g_strv_builder_end(words);
}

static void parse_switches(const GOptionEntry *entries)
{
	g_autoptr(GOptionContext) context = g_option_context_new(NULL);
	g_auto(GStrv) words = command_line();

	g_option_context_set_help_enabled(context, FALSE);
	g_option_context_set_ignore_unknown_options(context, TRUE);
	g_option_context_add_main_entries(context, entries, NULL);
	g_option_context_parse_strv(context, &words, NULL);
}

static CliModule read_module(const char *argument)
{
	GStrv words = g_strsplit(argument ? argument : "", ":", 0);
	CliModule module = { *words, *words ? words + 1 : words,
		             g_hash_table_new(g_str_hash, g_str_equal) };

	for (char **setting = module.settings; *setting; setting++) {
		size_t length = strcspn(*setting, "=");
		const char *value = *setting + length + ((*setting)[length] == '=');

		if (**setting)
			g_hash_table_insert(module.options, g_strndup(*setting, length),
			                    g_variant_ref_sink(g_variant_new_take_string(
						    g_utf8_make_valid(value, -1))));
	}
	return module;
}

static CliStack read_stack(const char *argument)
{
	g_auto(GStrv) decoders = g_strsplit(argument, ",", 0);
	CliStack stack = { g_new(CliModule, g_strv_length(decoders)), g_strv_length(decoders) };

	for (size_t i = 0; i < stack.count; i++)
		stack.decoders[i] = read_module(decoders[i]);
	return stack;
}

/* The options of a format may be typed in any letter case, and with spaces around their names. */
static const char *format_option(const CliModule *format, const char *id)
{
	const char *value = NULL;

	for (char **setting = format->settings; *setting; setting++) {
		size_t length = strcspn(*setting, "=");
		g_autofree char *key = g_strstrip(g_strndup(*setting, length));

		if ((*setting)[length] && !g_ascii_strcasecmp(key, id))
			value = *setting + length + 1;
	}
	return value;
}

static void read_output(CliJob *job, const char *given)
{
	const char *argument = given              ? given
	                       : job->output_file ? output_id_for_file(job->output_file)
	                                          : "bits";
	g_autofree char *id = g_strndup(argument, strcspn(argument, ":"));
	const OutputFormat *format = job->shows ? NULL : output_format_named(id);
	bool is_table = format && format->rows;

	job->output_goes_by_name = !given && job->output_file;
	job->table = read_module(is_table ? argument : NULL);

	const char *samples = format_option(&job->table, TABLE_SAMPLES_ID);

	if (samples && *samples) {
		job->samples_file = samples;
		argument = output_id_for_file(job->samples_file);
	} else if (is_table || job->shows || (job->stack_count && !job->output_file)) {
		job->displaced_report =
			format && format->is_report && !is_table ? format->id : NULL;
		argument = NULL;
	}
	job->output = read_module(argument);
}

static void *read_job(void *data)
{
	CliJob *job = data;
	g_autofree char *input = NULL, *output = NULL, *transform = NULL, *level = NULL;
	g_auto(GStrv) stacks = NULL;

	parse_switches((const GOptionEntry[]){
		TEXT("loglevel", 'l', &level),
		TEXT("driver", 'd', &job->driver),
		LIST("config", 'c', &job->configs),
		TEXT("input-file", 'i', &job->input_file),
		TEXT("input-format", 'I', &input),
		TEXT("output-file", 'o', &job->output_file),
		TEXT("output-format", 'O', &output),
		TEXT("transform-module", 'T', &transform),
		TEXT("channels", 'C', &job->channels),
		TEXT("channel-group", 'g', &job->channel_group),
		TEXT("triggers", 't', &job->triggers),
		FLAG("wait-trigger", 'w', &job->waits_for_trigger),
		LIST("protocol-decoders", 'P', &stacks),
		TEXT("protocol-decoder-annotations", 'A', &job->annotations),
		TEXT("protocol-decoder-meta", 'M', &job->meta),
		TEXT("protocol-decoder-binary", 'B', &job->binary),
		FLAG("protocol-decoder-samplenum", 0, &job->shows_sample_numbers),
		FLAG("protocol-decoder-jsontrace", 0, &job->traces_json),
		FLAG("show", 0, &job->shows),
		TEXT("time", 0, &job->time),
		TEXT("samples", 0, &job->samples),
		TEXT("frames", 0, &job->frames),
		FLAG("continuous", 0, &job->is_continuous),
		G_OPTION_ENTRY_NULL,
	});
	if (!job->configs)
		job->configs = g_new0(char *, 1);
	job->stack_count = stacks ? g_strv_length(stacks) : 0;
	job->stacks = g_new(CliStack, job->stack_count);
	for (size_t i = 0; i < job->stack_count; i++)
		job->stacks[i] = read_stack(stacks[i]);
	job->input = read_module(input);
	job->transform = read_module(transform);
	read_output(job, output);
	return job;
}

const CliJob *cli_job(void)
{
	static GOnce once = G_ONCE_INIT;
	static CliJob job;

	return g_once(&once, read_job, &job);
}
