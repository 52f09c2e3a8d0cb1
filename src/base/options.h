/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The options of an input or output format: their table, and the values that a client gave. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The last is text whose choices are offered, but not enforced. */
typedef enum { OPTION_TEXT, OPTION_COUNT, OPTION_FLAG, OPTION_OPEN_CHOICE } OptionType;

/* A table of these ends with an empty one. */
typedef struct {
	const char *id;
	const char *label; /* in PulseView's dialog */
	const char *help;
	OptionType type;
	const char *fallback;       /* the default, as one would type it */
	const char *const *choices; /* if set, the only values; ends with NULL */
} OptionSpec;

/* The default, as a floating reference. */
GVariant *option_default(const OptionSpec *spec);

/* Reads a whole number, which may end in k, M or G. */
bool option_count_read(const char *text, int64_t *count);

/* Fails, and lists the `known` ids, which end with NULL. */
bool option_fail_unknown(const char *id, const char *const *known, GError **error);

typedef struct Options Options;

/*
 * `given` maps ids to GVariants and may be NULL. A value of another type than the table's is
 * converted, since programs written for the stock formats pass those formats' types.
 */
Options *options_new(const OptionSpec *specs, GHashTable *given, GError **error);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)

const char *options_text(const Options *options, const char *id);
int64_t options_count(const Options *options, const char *id);
bool options_flag(const Options *options, const char *id);
bool options_is(const Options *options, const char *id, const char *value);
