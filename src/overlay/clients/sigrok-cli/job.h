/* SPDX-License-Identifier: GPL-3.0-or-later */
/* sigrok-cli's command line, read once. The client does not tell the libraries most of it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* An argument of the form "id:key=value:key=value". */
typedef struct {
	const char *id;      /* NULL if the switch is not given */
	GStrv settings;      /* the "key=value" words, in order */
	GHashTable *options; /* the same, from keys to text GVariants; a bare key has "" */
} CliModule;

/* The argument of one -P, from the decoder that reads the samples upwards. */
typedef struct {
	CliModule *decoders;
	size_t count;
} CliStack;

/* A text is NULL if its switch is not given. */
typedef struct {
	char *driver, *input_file, *output_file;
	CliModule input, transform;
	/* The output that gets samples, with the client's default filled in; without id if none. */
	CliModule output;
	bool output_goes_by_name; /* there is no -O, so the name after -o has chosen it */
	/* A report on the samples that gets none, since the decoders' text takes its place; or
	 * NULL. */
	const char *displaced_report;
	/* The format of rows; without id if none. Then `output` is for its option `samples`. */
	CliModule table;
	const char *samples_file;
	char *channels, *channel_group, *triggers;
	char *samples, *time, *frames;
	GStrv configs; /* never NULL */
	CliStack *stacks;
	size_t stack_count;
	char *annotations, *binary, *meta; /* -A, -B and -M */
	gboolean shows, is_continuous, waits_for_trigger, shows_sample_numbers, traces_json;
} CliJob;

const CliJob *cli_job(void);
