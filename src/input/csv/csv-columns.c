/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-columns.h"

#include <math.h>

#include "base/error.h"
#include "base/log.h"
#include "input/csv/csv-time-column.h"

enum { MAX_ANALOG_DIGITS = 12 };

static const char *name_of(const ColumnHeading *heading)
{
	return heading->full_name ? heading->full_name : "";
}

static unsigned bits_per_digit(unsigned radix)
{
	return radix == 2 ? 1 : radix == 8 ? 3 : 4;
}

static bool is_text(const ColumnHeading *heading, const CsvVendor *vendor)
{
	const ColumnProfile *profile = &heading->profile;
	size_t unknown = profile_count(profile, TRAIT_UNKNOWN);
	/* Decoders write letters such as 'b' and 'x' among their text. */
	size_t doubtful =
		heading->bus_width || heading->radix ? unknown : profile_count(profile, TRAIT_WORD);
	size_t sure = profile->filled - profile->text - doubtful;

	if (heading->hint == HINT_TEXT || profile_is(profile, TRAIT_STAMP))
		return true;
	return profile->text > sure ||
	       (vendor->quirks & VENDOR_LOGIC && unknown == profile->filled);
}

static bool is_logic(const ColumnHeading *heading, const CsvVendor *vendor)
{
	const ColumnProfile *profile = &heading->profile;
	size_t levels = profile_count(profile, TRAIT_LEVEL);
	bool has_decimals = profile->finest_exponent < 0;

	if (heading->hint == HINT_LOGIC)
		return true;
	if (levels + profile_count(profile, TRAIT_UNKNOWN) + profile->text < profile->filled ||
	    (profile->longest > 1 && !levels) || heading->hint == HINT_ANALOG)
		return false;
	/* Words and X can be nothing else. */
	if (profile_count(profile, TRAIT_NUMBER) + profile->text < profile->filled)
		return true;
	if ((heading->unit.meaning.quantity && !heading->unit_is_doubtful) ||
	    vendor->quirks & VENDOR_ANALOG)
		return false;
	/* A flat 0.000 is an idle analog channel sooner than a logic one. */
	return !has_decimals || (profile->highs && profile->highs < levels);
}

static bool is_bus(const ColumnHeading *heading, const CsvVendor *vendor)
{
	const ColumnProfile *profile = &heading->profile;
	size_t hex = profile_count(profile, TRAIT_HEX),
	       unknown = profile_count(profile, TRAIT_UNKNOWN);
	bool has_only_levels = profile_count(profile, TRAIT_LEVEL) + unknown == profile->bus_like;

	if (!profile->bus_like || profile->bus_like + profile->text < profile->filled)
		return false;
	if (heading->bus_width || profile_is(profile, TRAIT_PREFIXED))
		return true;
	if (heading->radix || vendor->quirks & VENDOR_LOGIC)
		return heading->radix != 10 && !has_only_levels;
	/* Hex of one length, with letters in more than a stray cell, and not just words. */
	return hex + unknown == profile->bus_like && profile->longest > 1 &&
	       profile->shortest == profile->longest &&
	       8 * (hex - profile_count(profile, TRAIT_NUMBER)) > profile->filled &&
	       profile_count(profile, TRAIT_WORD) < profile->bus_like;
}

/* SignalTap may write 3Fh and 0110b. Returns 0 if the column is no such bus. */
static unsigned radix_by_suffix(const ColumnHeading *heading)
{
	const ColumnProfile *profile = &heading->profile;
	size_t known = profile->filled - profile_count(profile, TRAIT_UNKNOWN);

	if (!heading->bus_width || !known)
		return 0;
	if (profile->ending_in_h == known)
		return 16;
	return profile->ending_in_b == known && profile->longest == heading->bus_width + 1 &&
	                       profile->longest > 2
	               ? 2
	               : 0;
}

/* Tools pad binary and hex to the width of the bus, and do not pad decimals. */
static unsigned guess_radix(const ColumnHeading *heading, size_t index)
{
	const ColumnProfile *profile = &heading->profile;
	size_t known = profile->bus_like - profile_count(profile, TRAIT_UNKNOWN);
	size_t length = profile->shortest == profile->longest ? profile->longest : 0;
	unsigned width = heading->bus_width;

	if (profile_count(profile, TRAIT_INTEGER) < known)
		return 16;
	if (!width && !profile->has_leading_zero)
		return 10;
	if (!width)
		return length > 2 && profile_count(profile, TRAIT_BINARY) == known ? 2 : 16;
	if (!known || (length == width && profile_count(profile, TRAIT_BINARY) == known))
		return 2;
	if (length != (width + 3) / 4 || profile->least < 0)
		return 10;
	/* The first digit of hex has room only for the bits that are left over. */
	if (width % 4 && profile->greatest >= exp2(width % 4) * pow(10, (double)length - 1))
		return 10;
	if (!profile->has_leading_zero && length > 1)
		log_notice("column %zu %s could be hex or decimal, and is read as hex (d%u in "
		           "column_formats reads it as decimal)",
		           index + 1, excerpt_of(name_of(heading)).text, width);
	return 16;
}

static void make_bus(CsvColumn *column, const ColumnHeading *heading, unsigned suffix_radix,
                     size_t index)
{
	const ColumnProfile *profile = &heading->profile;
	size_t digits = profile->longest - (profile_is(profile, TRAIT_PREFIXED) ? strlen("0x") : 0);

	column->kind = COLUMN_BUS;
	column->radix = heading->radix ? heading->radix
	                : suffix_radix ? suffix_radix
	                               : guess_radix(heading, index);
	column->width = heading->bus_width;
	column->numbering = heading->bus_width ? heading->numbering : (BitNumbering){ 0, 1 };
	if (column->width)
		return;
	column->width =
		(unsigned)MIN(CSV_MAX_BUS_WIDTH + 1, digits * bits_per_digit(column->radix));
	/* Decimal words say nothing of their width but how large they get. */
	if (column->radix == 10)
		column->width = profile->greatest <= UINT16_MAX   ? 16
		                : profile->greatest <= UINT32_MAX ? 32
		                                                  : 64;
	/* Digits that are not padded do not show the width, so there is room up to a whole byte. */
	if (profile->shortest != profile->longest)
		column->width = (column->width + 7) / 8 * 8;
	log_notice("column %zu %s is read as a bus of %u bits in base %u (column_formats can say "
	           "otherwise)",
	           index + 1, excerpt_of(name_of(heading)).text, column->width, column->radix);
}

/* The band stays clear of the levels seen so far, so that the signal can cross it. */

static void make_analog(CsvColumn *column, const ColumnHeading *heading,
                        G_GNUC_UNUSED const CsvOptions *options)
{
	const ColumnProfile *profile = &heading->profile;

	column->kind = COLUMN_ANALOG;
	column->unit = heading->unit;
	if (!column->unit.meaning.quantity)
		column->unit.meaning =
			profile->cell_unit.meaning.quantity ? profile->cell_unit.meaning : UNITLESS;
	/* Only powers of ten can be applied exactly, so minutes and hours stay plain numbers. */
	if (column->unit.multiple != 1)
		column->unit = (Unit){ UNITLESS, 0, 1 };
	column->unit.meaning.digits =
		CLAMP(-profile->finest_exponent - column->unit.scale, 0, MAX_ANALOG_DIGITS);
}

static void decide_as_given(CsvColumn *column, const ColumnHeading *heading, ColumnFormat format,
                            const CsvOptions *options)
{
	const char *radix_letter = strchr("bodx", format.kind);

	if (format.kind == 'l') {
		column->kind = COLUMN_LOGIC;
	} else if (format.kind == 'a') {
		make_analog(column, heading, options);
		column->unit.meaning.digits =
			(int)MIN(format.size, INT8_MAX - MAX_POWER_OF_TEN) - column->unit.scale;
	} else if (radix_letter) {
		column->kind = COLUMN_BUS;
		column->radix = format.kind == 'b'   ? 2
		                : format.kind == 'o' ? 8
		                : format.kind == 'd' ? 10
		                                     : 16;
		column->width = format.size;
		column->numbering = heading->bus_width == format.size
		                            ? heading->numbering
		                            : (BitNumbering){ 0, format.size > 1 };
	}
}

static void decide(const CsvLayout *layout, size_t index, const ColumnHeading *heading,
                   const CsvOptions *options)
{
	CsvColumn *column = csv_layout_column(layout, index);
	const ColumnProfile *profile = &heading->profile;
	unsigned suffix_radix = radix_by_suffix(heading);

	if (!profile->filled) {
		column->kind = COLUMN_EMPTY;
		if (heading->full_name)
			log_notice("column %zu %s is empty, and is skipped", index + 1,
			           excerpt_of(name_of(heading)).text);
	} else if (!suffix_radix && is_text(heading, layout->vendor)) {
		log_notice("column %zu %s holds text such as %s, and is skipped", index + 1,
		           excerpt_of(name_of(heading)).text,
		           excerpt(profile->first.text, profile->first.size).text);
	} else if (suffix_radix || is_bus(heading, layout->vendor)) {
		make_bus(column, heading, suffix_radix, index);
	} else if (!is_logic(heading, layout->vendor)) {
		make_analog(column, heading, options);
	} else if (heading->hint == HINT_TRIGGER && layout->vendor->quirks & VENDOR_TRIGGER) {
		column->kind = COLUMN_TRIGGER;
		column->marks_trigger = true;
	} else {
		/*
		 * Elsewhere, "trigger" may well be a signal. It is a mark too if it is high in one
		 * row.
		 */
		column->kind = COLUMN_LOGIC;
		column->marks_trigger = heading->hint == HINT_TRIGGER && profile->highs == 1;
	}
}

bool csv_columns_decide(CsvLayout *layout, const GArray *headings, const CsvOptions *options,
                        GError **error)
{
	g_autofree bool *is_settled = g_new0(bool, headings->len);

	g_array_set_size(layout->columns, headings->len);
	if (!csv_time_column_choose(layout, headings, options, is_settled, error))
		return false;
	for (guint i = 0; i < headings->len; i++) {
		const ColumnHeading *heading = &g_array_index(headings, ColumnHeading, i);
		CsvColumn *column = csv_layout_column(layout, i);
		Cell label = heading->profile.label;

		if (options->formats)
			decide_as_given(column, heading, csv_options_format(options, i), options);
		else if (!is_settled[i] && !heading->is_setting)
			decide(layout, i, heading, options);

		/*
		 * What looked like a unit or a range, and was not used
		 * as one, is part of the name.
		 */
		bool is_plain =
			column->kind == COLUMN_LOGIC ||
			(column->kind != COLUMN_BUS && (heading->bus_width || heading->radix));

		column->name = g_strdup(is_plain ? heading->full_name : heading->name);
		column->label = label.size ? g_strndup(label.text, label.size) : NULL;
		if (column->width > CSV_MAX_BUS_WIDTH)
			return fail(error, ERROR_DATA,
			            "column %u %s is wider than the limit of %d bits", i + 1,
			            excerpt_of(name_of(heading)).text, CSV_MAX_BUS_WIDTH);
	}
	return true;
}
