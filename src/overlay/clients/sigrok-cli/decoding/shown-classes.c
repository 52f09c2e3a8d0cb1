/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/decoding/shown-classes.h"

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

/* A name is that of a class or, failing that, of a row of annotations. */
static bool names_class(const struct srd_decoder *decoder, int type, const char *name,
                        size_t wanted)
{
	GSList *classes = type == SRD_OUTPUT_BINARY ? decoder->binary : decoder->annotations;

	for (size_t place = 0; classes; classes = classes->next, place++)
		if (is_same_name(*(char **)classes->data, name))
			return place == wanted;
	for (GSList *each = decoder->annotation_rows; each; each = each->next) {
		const struct srd_decoder_annotation_row *row = each->data;

		if (is_same_name(row->id, name) &&
		    g_slist_find(row->ann_classes, GSIZE_TO_POINTER(wanted)))
			return true;
	}
	return false;
}

/* Reads "decoder=name:name,decoder", and adds the names that it gives for this decoder. */
static ClassChoice read_choice(const char *argument, const char *decoder_id, GStrvBuilder *names)
{
	g_auto(GStrv) parts = g_strsplit(argument ? argument : "", ",", 0);
	ClassChoice choice = CHOSEN_NOT;

	for (char **part = parts; *part; part++) {
		g_auto(GStrv) sides = g_strsplit(*part, "=", 0);

		if (g_strcmp0(sides[0], decoder_id) != 0)
			continue;
		if (g_strv_length(sides) != 2 || !*sides[1])
			return CHOSEN_WHOLE;

		g_auto(GStrv) given = g_strsplit(sides[1], ":", 0);

		g_strv_builder_addv(names, (const char **)given);
		choice = CHOSEN_BY_CLASS;
	}
	return choice;
}

ClassChoice cli_annotation_choice(const char *decoder_id)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	return read_choice(cli_job()->annotations, decoder_id, names);
}

bool cli_shows_class(const struct srd_decoder *decoder, int output_type, size_t place)
{
	const char *argument = output_type == SRD_OUTPUT_ANN      ? cli_job()->annotations
	                       : output_type == SRD_OUTPUT_BINARY ? cli_job()->binary
	                                                          : cli_job()->meta;
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	if (!argument || read_choice(argument, decoder->id, builder) == CHOSEN_WHOLE)
		return true;

	g_auto(GStrv) names = g_strv_builder_end(builder);

	for (char **name = names; *name; name++)
		if (names_class(decoder, output_type, *name, place))
			return true;
	return false;
}

uint64_t cli_shown_classes(const struct srd_decoder *decoder, int output_type)
{
	uint64_t classes = 0;

	for (size_t place = 0; place < 64; place++)
		classes |= (uint64_t)cli_shows_class(decoder, output_type, place) << place;
	return classes;
}
