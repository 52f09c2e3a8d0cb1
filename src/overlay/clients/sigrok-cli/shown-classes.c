/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/shown-classes.h"

#include "overlay/clients/sigrok-cli/job.h"

/* The client compares only letters and digits, in either case. */
static bool is_same_name(const char *a, const char *b)
{
	for (;; a++, b++) {
		while (*a && !g_ascii_isalnum(*a))
			a++;
		while (*b && !g_ascii_isalnum(*b))
			b++;
		if (!*a || g_ascii_tolower(*a) != g_ascii_tolower(*b))
			return *a == *b;
	}
}

static uint64_t class_bit(size_t class)
{
	return class < 64 ? UINT64_C(1) << class : 0;
}

/* A name is that of a class or, failing that, of a row of annotations. */
static uint64_t classes_named(const struct srd_decoder *decoder, int type, const char *name)
{
	GSList *classes = type == SRD_OUTPUT_BINARY ? decoder->binary : decoder->annotations;
	uint64_t found = 0;

	for (size_t class = 0; classes; classes = classes->next, class ++)
		if (is_same_name(*(char **)classes->data, name))
			return class_bit(class);
	for (GSList *each = decoder->annotation_rows; each; each = each->next) {
		const struct srd_decoder_annotation_row *row = each->data;

		for (GSList *class = row->ann_classes; class; class = class->next)
			found |= is_same_name(row->id, name)
			                 ? class_bit(GPOINTER_TO_SIZE(class->data))
			                 : 0;
	}
	return found;
}

/* One of the parts of "decoder=name:name,decoder". */
static uint64_t classes_in_part(const struct srd_decoder *decoder, int type, const char *part)
{
	g_auto(GStrv) sides = g_strsplit(part, "=", 0);
	uint64_t classes = 0;

	if (g_strcmp0(sides[0], decoder->id) != 0)
		return 0;
	if (g_strv_length(sides) != 2 || !*sides[1])
		return UINT64_MAX;

	g_auto(GStrv) names = g_strsplit(sides[1], ":", 0);

	for (char **name = names; *name; name++)
		classes |= classes_named(decoder, type, *name);
	return classes;
}

uint64_t cli_shown_classes(const struct srd_decoder *decoder, int output_type)
{
	const char *argument = output_type == SRD_OUTPUT_ANN      ? cli_job()->annotations
	                       : output_type == SRD_OUTPUT_BINARY ? cli_job()->binary
	                                                          : cli_job()->meta;
	uint64_t classes = 0;

	if (!argument)
		return UINT64_MAX;

	g_auto(GStrv) parts = g_strsplit(argument, ",", 0);

	for (char **part = parts; *part; part++)
		classes |= classes_in_part(decoder, output_type, *part);
	return classes;
}
