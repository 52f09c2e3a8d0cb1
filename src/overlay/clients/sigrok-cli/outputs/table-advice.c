/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/outputs/table-advice.h"

#include "base/error.h"
#include "overlay/clients/sigrok-cli/job.h"

static void add_switch(GString *command, const char *name, const char *value)
{
	if (!value)
		return;

	bool is_plain =
		*value && !value[strspn(value, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-/:=,")];
	g_autofree char *word = is_plain ? g_strdup(value) : g_shell_quote(value);

	g_string_append_printf(command, " %s %s", name, word);
}

static void append_module(GString *text, const CliModule *module)
{
	g_string_append(text, module->id);
	for (char **setting = module->settings; *setting; setting++)
		g_string_append_printf(text, ":%s", *setting);
}

/* The user's own command, up to what it is to decode. */
static GString *source_command(const CliJob *job)
{
	GString *command = g_string_new("edgewise sigrok-cli");
	g_autoptr(GString) format = g_string_new(NULL);

	if (job->input.id)
		append_module(format, &job->input);
	add_switch(command, "-I", job->input.id ? format->str : NULL);
	add_switch(command, "-i", job->input_file);
	add_switch(command, "-d", job->driver);
	for (char **config = job->configs; *config; config++)
		add_switch(command, "-c", *config);
	add_switch(command, "-C", job->channels);
	add_switch(command, "--samples", job->samples);
	add_switch(command, "--time",
	           job->time || job->samples || job->input_file ? job->time : "1s");
	return command;
}

static bool refuse_decoder(const OutputFormat *format, const char *name, GError **error)
{
	const CliJob *job = cli_job();
	g_autoptr(GString) command = source_command(job);

	for (const CliStack *stack = job->stacks; stack < job->stacks + job->stack_count; stack++) {
		g_autoptr(GString) argument = g_string_new(NULL);

		for (size_t i = 0; i < stack->count; i++)
			append_module(g_string_append(argument, i ? "," : ""), &stack->decoders[i]);
		add_switch(command, "-P", argument->str);
	}
	add_switch(command, "-A", job->annotations);
	return fail(error, ERROR_ARGUMENT,
	            "-O %s has no link type for the rows of %s, only for i2c, can and uart with "
	            "nothing stacked on them; this writes them as text: %s -O jsonl",
	            format->id, name, command->str);
}

bool table_advice_check(const OutputFormat *format, const TablePlan *plan, GError **error)
{
	const CliJob *job = cli_job();
	const char *rival = job->binary        ? "-B"
	                    : job->meta        ? "-M"
	                    : job->traces_json ? "--protocol-decoder-jsontrace"
	                                       : NULL;

	if (!job->stack_count) {
		g_autoptr(GString) command = source_command(job);

		return fail(error, ERROR_ARGUMENT,
		            "-O %s writes what decoders find, so it needs -P, as in -P "
		            "uart:rx=CHANNEL; this names the decoders that fit: %s -O inspect",
		            format->id, command->str);
	}
	if (rival)
		return fail(error, ERROR_ARGUMENT,
		            "-O %s and %s each take the decoders' output; leave one of them out",
		            format->id, rival);
	for (size_t i = 0; format->rows->can_hold && i < plan->count; i++)
		if (!format->rows->can_hold(plan->decoders[i].settings.protocol))
			return refuse_decoder(format, plan->decoders[i].name, error);
	return true;
}
