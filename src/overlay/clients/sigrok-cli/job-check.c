/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/job-check.h"

#include "base/error.h"
#include "base/file-io.h"
#include "output/tables/table.h"
#include "overlay/modules.h"

/* The client crashes at an empty word between colons, and decodes nothing for an empty -P. */
static bool check_stack(const CliStack *stack, GError **error)
{
	if (!stack->count)
		return fail(error, ERROR_ARGUMENT, "-P needs a decoder, as in -P uart:rx=CHANNEL");
	for (size_t i = 0; i < stack->count; i++)
		if (g_strv_contains((const char *const *)stack->decoders[i].settings, ""))
			return fail(error, ERROR_ARGUMENT,
			            "-P %s has a colon with no setting after it; leave that out",
			            stack->decoders[i].id);
	return true;
}

static bool are_one_file(const char *path, const char *other_path)
{
	struct stat file, other;

	return path && other_path && !stat(path, &file) && !stat(other_path, &other) &&
	       !S_ISCHR(file.st_mode) && is_same_file(&file, &other);
}

/* A conversion may replace its input, but nothing brings the samples back from a report. */
static bool check_report(const CliJob *job, GError **error)
{
	const char *id = job->table.id ? job->table.id : job->output.id;
	const OutputFormat *format = id ? output_format_named(id) : NULL;
	const char *input = g_strcmp0(job->input_file, "-") ? job->input_file : "/dev/stdin";

	return !format || !format->is_report || !are_one_file(input, job->output_file) ||
	       fail(error, ERROR_ARGUMENT,
	            "cannot write %s: it is the input, and -O %s would keep none of its samples; "
	            "choose another name",
	            job->output_file, id);
}

static bool check_samples_file(const CliJob *job, GError **error)
{
	if (!job->samples_file && g_hash_table_contains(job->table.options, TABLE_SAMPLES_ID))
		return fail(error, ERROR_ARGUMENT,
		            "-O %s: samples needs a file's name, as in samples=capture.sr",
		            job->table.id);
	return job->output_file || !are_one_file(job->samples_file, "/dev/stdout") ||
	       fail(error, ERROR_ARGUMENT,
	            "cannot write %s: the rows go there too; choose another name",
	            job->samples_file);
}

bool job_check(const CliJob *job, GError **error)
{
	for (size_t i = 0; i < job->stack_count; i++)
		if (!check_stack(&job->stacks[i], error))
			return false;
	if (job->displaced_report)
		return fail(error, ERROR_ARGUMENT,
		            "-P and -O %s would both write to standard output; leave one out, or "
		            "give the report a file with -o",
		            job->displaced_report);
	return check_report(job, error) && check_samples_file(job, error);
}
