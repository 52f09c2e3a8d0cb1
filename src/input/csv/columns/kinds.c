/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/columns/schema.h"

#include <math.h>

#include "input/csv/layout/settings.h"

enum { MAX_ANALOG_DIGITS = 12, MOST_LIKELY_VOLTS = 50, CHANGES_THAT_SHOW_HEX = 12 };

/* What the rest of the file shows, for a column whose own cells leave room for doubt. */
typedef struct {
	uint64_t hex_lengths; /* bit n: some column is surely hex, with n digits in each cell */
	size_t hex_columns;
	bool states_scale;
} Evidence;

/* The number of hex digits that every cell has; 0 if they differ, or have just one. */
static size_t common_length(const Profile *profile)
{
	size_t length = profile->shortest == profile->longest ? profile->longest : 0;

	return length > 1 && are_all(profile, profile->hex_strings + profile->unknowns) ? length
	                                                                                : 0;
}

static bool is_as_long_as_hex(const Profile *profile, const Evidence *evidence)
{
	return (evidence->hex_lengths & ~UINT64_C(1)) >> common_length(profile) % 64 & 1;
}

static bool is_text(const Column *column)
{
	const Heading *heading = &column->heading;
	const Profile *profile = &column->profile;
	/* Decoders write letters such as 'b' and 'x' among their text. */
	size_t doubtful = heading->width || heading->radix ? profile->unknowns : profile->words;

	return heading->hint == HINT_TEXT || are_all(profile, profile->times_of_day) ||
	       2 * profile->text + doubtful > profile->filled ||
	       (profile->hex_only && doubtful == profile->filled && !heading->width);
}

static bool is_logic(const Column *column)
{
	const Heading *heading = &column->heading;
	const Profile *profile = &column->profile;

	if (heading->hint == HINT_LOGIC)
		return true;
	if (profile->levels + profile->unknowns + profile->text < profile->filled ||
	    (profile->longest > 1 && !profile->levels))
		return false;
	/* Words such as "high", and X, can only be levels. */
	if (profile->numbers + profile->text < profile->filled)
		return true;
	if (heading->hint == HINT_ANALOG || !profile->filled ||
	    (heading->unit.meaning.quantity && !heading->unit_is_doubtful))
		return false;
	/* A flat 0.000 is taken for an idle analog channel. */
	return profile->finest_exponent >= 0 ||
	       (profile->highs && profile->highs < profile->levels);
}

/* Whether the column's own cells are hex, and neither decimal numbers nor words. */
static bool shows_hex(const Profile *profile)
{
	if (!are_all(profile, profile->hex_strings + profile->unknowns))
		return false;
	/*
	 * A program would not print a float as 12E3 or 7E8, so cells of one length like these are
	 * hex. A person may well type 1e3.
	 */
	if (common_length(profile))
		return profile->hex_only ||
		       (profile->hex_floats &&
		        (profile->is_padded || profile->integers || profile->longest > 3 ||
		         profile->first.text[1] == 'E'));
	/* A few words such as "bad" among numbers are damage, as is one 1a among levels. */
	if (profile->hex_only > profile->words)
		return profile->hex_only > 1 || profile->greatest > 1;
	return profile->hex_only > 1 && 8 * profile->hex_only > profile->filled;
}

/* The base of digits whose heading has no range; 0 if they are no bus. */
static unsigned radix_without_range(const Column *column, const Evidence *evidence)
{
	const Heading *heading = &column->heading;
	const Profile *profile = &column->profile;
	size_t length = common_length(profile), changes = profile->rises + profile->falls;
	bool are_bits = length && profile->bit_strings == profile->digit_strings;

	if (profile->levels == profile->digit_strings)
		return 0;
	if (heading->radix)
		return heading->radix == 10 ? 0 : heading->radix;
	/* C's %#x writes a zero with no mark. */
	if (profile->stated_hex == profile->digit_strings || shows_hex(profile) ||
	    (profile->stated_hex && profile->greatest == 0 && profile->least == 0))
		return 16;
	if (heading->hint == HINT_BUS && !profile->is_padded)
		return profile->integers < profile->digit_strings ? 16 : 10;
	if (heading->hint == HINT_BUS)
		return are_bits && length > 2 ? 2 : 16;
	if (!length || heading->unit.meaning.quantity || heading->hint == HINT_ANALOG)
		return 0;
	if (are_bits && profile->is_padded && length > 4 && changes > 1)
		return 2;
	/*
	 * Digits beside a hex column of the same length are hex too. But hex that changes often
	 * would have shown a letter, and two digits are more likely a temperature.
	 */
	if (is_as_long_as_hex(profile, evidence) &&
	    (profile->is_padded ||
	     (changes < CHANGES_THAT_SHOW_HEX &&
	      (length > 2 || !heading->full_name || evidence->hex_columns > 1))))
		return 16;
	return !profile->is_padded ? 0 : are_bits ? 2 : evidence->hex_lengths ? 16 : 0;
}

/* Tools pad binary and hex to the width of the bus, and do not pad decimals. */
static unsigned radix_with_range(const Column *column, const Evidence *evidence)
{
	const Profile *profile = &column->profile;
	size_t length = profile->shortest == profile->longest ? profile->longest : 0;
	unsigned width = column->heading.width;
	bool fits_as_bits =
		profile->bit_strings == profile->digit_strings && profile->longest <= width;
	/* The first digit of hex has room only for the bits that are left over. */
	bool fits_as_hex = profile->least >= 0 &&
	                   profile->greatest < exp2(width % 4) * pow(10, floor(width / 4.0));
	bool is_hex = fits_as_hex && length == (width + 3) / 4;
	const char *other = is_hex ? "decimal" : fits_as_bits ? "binary" : "hex";

	if (profile->integers < profile->digit_strings)
		return 16;
	if (fits_as_bits &&
	    (length == width || !profile->digit_strings || profile->greatest >= exp2(width)))
		return 2;
	if (profile->greatest >= 10 && (fits_as_hex || fits_as_bits) &&
	    !(is_hex && (profile->is_padded || evidence->hex_lengths)))
		column_notice(column,
		              "is read as %s, but could be %s (%c%u in column_formats reads it so)",
		              is_hex ? "hex" : "decimal", other, *other == 'h' ? 'x' : *other,
		              width);
	return is_hex ? 16 : 10;
}

/* Among bit strings, 0X10 has an unknown bit, and is no hex. */
static bool are_bits_like_hex(const Column *column)
{
	const Profile *profile = &column->profile;

	return profile->hex_like_bits && profile->shortest == profile->longest &&
	       are_all(profile,
	               profile->bit_strings + profile->unknowns + profile->hex_like_bits) &&
	       ((profile->bit_strings && (column->heading.width || profile->greatest > 0)) ||
	        (profile->longest == column->heading.width && profile->longest > 4 &&
	         profile->first.text[1] == 'X'));
}

/* 0 if the column is no bus. */
static unsigned choose_radix(const Column *column, const Evidence *evidence)
{
	const Heading *heading = &column->heading;
	const Profile *profile = &column->profile;
	size_t known = profile->filled - profile->unknowns;

	if (heading->width && heading->radix)
		return !is_text(column) || profile->stated_hex ? heading->radix : 0;
	if (are_bits_like_hex(column))
		return 2;
	if (known && profile->stated_hex == known && (heading->width || profile->longest > 2))
		return 16;
	/* Short cells such as 0b10 are likelier hex. */
	if (known && profile->stated_binary == known &&
	    profile->longest > (heading->width ? (heading->width + 3) / 4 : 4))
		return 2;
	if (!heading->hint && profile->hex_only && is_as_long_as_hex(profile, evidence))
		return 16;
	if (is_text(column) || !are_all(profile, profile->digit_strings + profile->unknowns))
		return 0;
	return heading->width ? radix_with_range(column, evidence)
	                      : radix_without_range(column, evidence);
}

static void guess_width(Column *column)
{
	Heading *heading = &column->heading;
	const Profile *profile = &column->profile;
	size_t digits = cell_digits(profile->widest, heading->radix).size;

	heading->numbering = (BitNumbering){ 0, 1 };
	heading->width =
		(unsigned)MIN(CSV_MAX_BUS_WIDTH + 1, digits * g_bit_storage(heading->radix - 1));
	/* Decimal words say nothing of their width but how large they get. */
	if (heading->radix == 10)
		heading->width = 16u << ((profile->greatest > UINT16_MAX) +
		                         (profile->greatest > UINT32_MAX));
	/* Digits that are not padded do not show the width, so there is room up to a whole byte. */
	if (profile->shortest != profile->longest)
		heading->width = (heading->width + 7) / 8 * 8;
	column_notice(column,
	              "is read as a bus of %u bits in base %u (column_formats can say otherwise)",
	              heading->width, heading->radix);
}

static void make_analog(Column *column)
{
	const Profile *profile = &column->profile;
	Unit *unit = &column->heading.unit;

	column->kind = COLUMN_ANALOG;
	if (column->heading.hint && column->heading.unit_is_doubtful && unit_is_time(unit))
		*unit = NO_UNIT;
	if (!unit->meaning.quantity)
		unit->meaning =
			profile->cell_unit.meaning.quantity ? profile->cell_unit.meaning : UNITLESS;
	/* Only powers of ten can be applied exactly, so minutes and hours stay plain numbers. */
	if (unit->multiple != 1)
		*unit = (Unit){ UNITLESS, 0, 1 };
	unit->meaning.digits = CLAMP(-profile->finest_exponent - unit->scale, 0, MAX_ANALOG_DIGITS);
}

static void tell_analog_doubts(const Column *column, const Evidence *evidence)
{
	const Profile *profile = &column->profile;
	const Unit *unit = &column->heading.unit;
	/* One cell may be no bit string, since a row of bus widths can stand above the data. */
	bool are_bits = profile->bit_strings + 1 >= MAX(3, profile->filled);
	bool is_like_hex = profile->is_padded || profile->hex_floats || evidence->hex_lengths;

	if ((!are_all(profile, profile->integers) && !profile->hex_floats) || column->heading.radix)
		return;
	if (unit->meaning.quantity == SR_MQ_VOLTAGE && !profile->hex_floats && !unit->scale &&
	    fmax(profile->greatest, -profile->least) >
	            (evidence->states_scale ? 1 : MOST_LIKELY_VOLTS))
		column_notice(column, "is in volts, but holds whole numbers that may be a "
		                      "converter's counts; they are shown as they are, not scaled");
	else if (unit->meaning.unit == SR_UNIT_UNITLESS &&
	         ((are_bits && profile->greatest > 1000) ||
	          (is_like_hex && common_length(profile))))
		column_notice(column, "could be in another base, and is read as decimal (x or b in "
		                      "column_formats reads it as a bus in hex or binary)");
}

static void decide_as_given(Column *column, ColumnFormat format)
{
	Heading *heading = &column->heading;

	column->kind = format.kind == 'l' ? COLUMN_LOGIC : COLUMN_IGNORED;
	if (format.kind == 'a') {
		make_analog(column);
		heading->unit.meaning.digits =
			(int)MIN(format.size, INT8_MAX - MAX_POWER_OF_TEN) - heading->unit.scale;
	} else if (format.radix) {
		column->kind = COLUMN_BUS;
		heading->radix = format.radix;
		heading->lists_bit_0_first &= heading->width == format.size;
		if (heading->width != format.size)
			heading->numbering = (BitNumbering){ 0, format.size > 1 };
		heading->width = format.size;
	}
}

static void decide(Schema *schema, Column *column, const Evidence *evidence)
{
	Heading *heading = &column->heading;
	const Profile *profile = &column->profile;
	unsigned radix = choose_radix(column, evidence);

	if (!profile->filled && !profile->placeholders) {
		column->kind = COLUMN_EMPTY;
		if (heading->full_name)
			column_notice(column, "is empty, and is skipped");
	} else if (radix) {
		column->kind = COLUMN_BUS;
		heading->radix = radix;
		if (!heading->width)
			guess_width(column);
	} else if (is_text(column)) {
		column->kind = COLUMN_IGNORED;
		column_notice(column, "holds text such as %s, and is skipped",
		              cell_excerpt(profile->first).text);
	} else if (!is_logic(column)) {
		make_analog(column);
		tell_analog_doubts(column, evidence);
	} else {
		column->kind = heading->hint == HINT_MARK ? COLUMN_MARK : COLUMN_LOGIC;
		if (heading->hint == HINT_MARK ||
		    (heading->hint == HINT_TRIGGER && profile->highs == 1))
			schema->trigger = column;
	}
}

/* Whether a column has the same few texts in turn, as if each row gave one of several values. */
static bool takes_turns(const Row *first, size_t column)
{
	const Row *end = first->table->end, *row = first + 1;

	while (row < end && !cells_are_equal(row_cell(row, column), row_cell(first, column)))
		row++;

	ptrdiff_t period = row - first;

	while (row < end && cells_are_equal(row_cell(row, column), row_cell(row - period, column)))
		row++;
	return period > 1 && row == end && end - first >= 2 * period;
}

static void tell_turns(const Schema *schema)
{
	for (const Column *column = schema->columns; column < schema->end; column++) {
		if (!column->format.kind && !column->heading.width &&
		    column->kind == COLUMN_IGNORED && is_text(column) &&
		    takes_turns(schema->outline.data, column->index)) {
			column_notice(column,
			              "has a few texts in turn; if they name quantities, those are "
			              "mixed in one channel, and each needs a column of its own");
			return;
		}
	}
}

bool columns_decide_kinds(Schema *schema, GError **error)
{
	Evidence evidence = { .states_scale = settings_above(schema->outline.data, SETTING_SCALE) };

	for (Column *column = schema->columns; column < schema->end; column++) {
		if (column->kind || is_text(column) || !shows_hex(&column->profile))
			continue;
		evidence.hex_lengths |= UINT64_C(1) << common_length(&column->profile) % 64;
		evidence.hex_columns++;
	}
	for (Column *column = schema->columns; column < schema->end; column++) {
		if (column->format.kind && column->kind != COLUMN_TIME &&
		    column->kind != COLUMN_DATE)
			decide_as_given(column, column->format);
		else if (!column->kind)
			decide(schema, column, &evidence);
		column->heading.lists_bit_0_first &= column->heading.radix == 2;
		if (column->kind == COLUMN_BUS && column->heading.width > CSV_MAX_BUS_WIDTH)
			return fail(error, ERROR_DATA, "%s is wider than the limit of %d bits",
			            column_title(column).text, CSV_MAX_BUS_WIDTH);
	}
	tell_turns(schema);
	return true;
}
