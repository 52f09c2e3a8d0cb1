/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/columns/steps.h"

#include <math.h>

#include "input/csv/layout/settings.h"

enum { MAX_ANALOG_DIGITS = 12, MOST_LIKELY_VOLTS = 50 };

/* What the rest of the file shows, for a column whose own cells leave room for doubt. */
typedef struct {
	uint64_t hex_lengths; /* bit n: some column is surely hex, with n digits in each cell */
	bool has_much_hex, states_scale;
} Evidence;

/* Its cells that are digits with no X among them. */
static size_t count_known(const Profile *profile)
{
	return profile->digit_strings - profile_count(profile, TRAIT_UNKNOWN);
}

static bool has_only_digits(const Profile *profile)
{
	return profile->digit_strings && profile->digit_strings + profile->text == profile->filled;
}

/* The number of hex digits that every cell has; 0 if they differ, or have just one. */
static size_t common_length(const Profile *profile)
{
	bool is_hex = has_only_digits(profile) &&
	              profile_count(profile, TRAIT_HEX) == count_known(profile);

	return is_hex && profile->shortest == profile->longest && profile->longest > 1
	               ? profile->longest
	               : 0;
}

static bool is_text(const Column *column)
{
	const Profile *profile = &column->profile;
	/* Decoders write letters such as 'b' and 'x' among their text. */
	size_t doubtful = profile_count(profile, column->heading.width || column->heading.radix
	                                                 ? TRAIT_UNKNOWN
	                                                 : TRAIT_WORD);

	return column->heading.hint == HINT_TEXT || profile_is(profile, TRAIT_TIME_OF_DAY) ||
	       2 * profile->text + doubtful > profile->filled ||
	       (profile->hex_only && doubtful == profile->filled && !column->heading.width);
}

static bool is_logic(const Column *column)
{
	const Heading *heading = &column->heading;
	const Profile *profile = &column->profile;
	size_t levels = profile_count(profile, TRAIT_LEVEL);

	if (heading->hint == HINT_LOGIC)
		return true;
	if (levels + profile_count(profile, TRAIT_UNKNOWN) + profile->text < profile->filled ||
	    (profile->longest > 1 && !levels))
		return false;
	/* Words and X can be nothing else. */
	if (profile_count(profile, TRAIT_NUMBER) + profile->text < profile->filled)
		return true;
	if (heading->hint == HINT_ANALOG || profile->placeholders ||
	    (heading->unit.meaning.quantity && !heading->unit_is_doubtful))
		return false;
	/* A flat 0.000 is taken for an idle analog channel. */
	return profile->finest_exponent >= 0 || (profile->highs && profile->highs < levels);
}

/* Whether the column's own cells are hex, and neither decimal numbers nor words. */
static bool shows_hex(const Profile *profile)
{
	size_t known = count_known(profile);

	if (!has_only_digits(profile) || profile_count(profile, TRAIT_HEX) != known)
		return false;
	/* Programs write no floats such as 12E3 or 7E8, but people do write 1e3. */
	if (common_length(profile))
		return profile->hex_only ||
		       (profile->hex_floats &&
		        (profile->is_padded || profile->hex_floats < known ||
		         profile->longest > 3 || profile->first.text[1] == 'E'));
	/* A few words such as "bad" among numbers are damage, and so is one such cell among levels.
	 */
	if (profile->hex_only > profile_count(profile, TRAIT_WORD))
		return profile->hex_only > 1 || profile->greatest > 1;
	return profile->hex_only > 1 && 8 * profile->hex_only > profile->filled;
}

/* The base of digits whose heading has no range; 0 if they are no bus. */
static unsigned radix_without_range(const Column *column, const Evidence *evidence)
{
	const Heading *heading = &column->heading;
	const Profile *profile = &column->profile;
	size_t length = common_length(profile);
	bool are_bits = length && profile_count(profile, TRAIT_BINARY) == count_known(profile);

	if (profile_count(profile, TRAIT_LEVEL) == count_known(profile))
		return 0;
	if (heading->radix)
		return heading->radix == 10 ? 0 : heading->radix;
	if (profile_is(profile, TRAIT_PREFIXED) || shows_hex(profile))
		return 16;
	if (heading->hint == HINT_BUS && !profile->is_padded)
		return profile_count(profile, TRAIT_INTEGER) < count_known(profile) ? 16 : 10;
	if (heading->hint == HINT_BUS)
		return are_bits && length > 2 ? 2 : 16;
	if (!length || heading->unit.meaning.quantity || heading->hint == HINT_ANALOG)
		return 0;
	/* Two digits under a name of their own are likelier a temperature or the like. */
	if (evidence->hex_lengths >> length % 64 & 1 &&
	    (profile->is_padded || length > 2 || !heading->full_name || evidence->has_much_hex))
		return 16;
	return !profile->is_padded ? 0 : are_bits ? 2 : evidence->hex_lengths ? 16 : 0;
}

/* Tools pad binary and hex to the width of the bus, and do not pad decimals. */
static unsigned radix_with_range(const Column *column, const Evidence *evidence)
{
	const Profile *profile = &column->profile;
	size_t length = profile->shortest == profile->longest ? profile->longest : 0;
	unsigned width = column->heading.width;
	bool fits_as_bits = profile_count(profile, TRAIT_BINARY) == count_known(profile) &&
	                    profile->longest <= width;
	/* The first digit of hex has room only for the bits that are left over. */
	bool fits_as_hex = profile->least >= 0 &&
	                   profile->greatest < exp2(width % 4) * pow(10, floor(width / 4.0));
	bool is_hex = fits_as_hex && length == (width + 3) / 4;
	const char *other = is_hex ? "decimal" : fits_as_bits ? "binary" : "hex";

	if (profile_count(profile, TRAIT_INTEGER) < count_known(profile))
		return 16;
	if (fits_as_bits &&
	    (length == width || !count_known(profile) || profile->greatest >= exp2(width)))
		return 2;
	if (profile->greatest >= 10 && (fits_as_hex || fits_as_bits) &&
	    !(is_hex && (profile->is_padded || evidence->hex_lengths)))
		column_notice(column,
		              "is read as %s, but could be %s (%c%u in column_formats reads it so)",
		              is_hex ? "hex" : "decimal", other, *other == 'h' ? 'x' : *other,
		              width);
	return is_hex ? 16 : 10;
}

/* 0 if the column is no bus. */
static unsigned choose_radix(const Column *column, const Evidence *evidence)
{
	const Heading *heading = &column->heading;
	const Profile *profile = &column->profile;
	size_t known = profile->filled - profile_count(profile, TRAIT_UNKNOWN);

	if (heading->width && heading->radix)
		return !is_text(column) || profile->stated_hex ? heading->radix : 0;
	if (known && profile->stated_hex == known && heading->width)
		return 16;
	/* Short cells such as 0b10 are likelier hex. */
	if (known && profile->stated_binary == known &&
	    profile->longest > (heading->width ? (heading->width + 3) / 4 : 4))
		return 2;
	if (is_text(column) || !has_only_digits(profile))
		return 0;
	return heading->width ? radix_with_range(column, evidence)
	                      : radix_without_range(column, evidence);
}

static void guess_width(Column *column)
{
	Heading *heading = &column->heading;
	const Profile *profile = &column->profile;
	size_t digits = profile->longest - profile->first.size +
	                cell_digits(profile->first, heading->radix).size;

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
	if (column->heading.hint >= HINT_TIME_UNIT && column->heading.unit_is_doubtful &&
	    unit_is_time(unit))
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
	/* One cell may be the width above bit strings. */
	bool may_be_bits = profile_count(profile, TRAIT_BINARY) + 1 >= MAX(3, profile->filled) &&
	                   profile->greatest > 1000;

	if ((!profile_is(profile, TRAIT_INTEGER) && !profile->hex_floats) || column->heading.radix)
		return;
	if (unit->meaning.quantity == SR_MQ_VOLTAGE && !profile->hex_floats && !unit->scale &&
	    fmax(profile->greatest, -profile->least) >
	            (evidence->states_scale ? 1 : MOST_LIKELY_VOLTS))
		column_notice(column, "is in volts, but holds whole numbers that may be a "
		                      "converter's counts; they are shown as they are, not scaled");
	else if (unit->meaning.unit == SR_UNIT_UNITLESS &&
	         (may_be_bits ||
	          (common_length(profile) &&
	           (profile->is_padded || profile->hex_floats || evidence->hex_lengths))))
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

bool columns_decide_kinds(Schema *schema, GError **error)
{
	const Outline *outline = &schema->outline;
	Column *end = schema->columns + schema->width;
	size_t hex_columns = 0;
	Evidence evidence = { .states_scale = settings_find(outline->table, outline->settings_end,
		                                            0, SETTING_SCALE) };

	for (Column *column = schema->columns; column < end; column++) {
		uint64_t is_hex = !column->kind && !is_text(column) && shows_hex(&column->profile);

		evidence.hex_lengths |= is_hex << common_length(&column->profile) % 64;
		evidence.has_much_hex = (hex_columns += is_hex) > 1;
	}
	for (Column *column = schema->columns; column < end; column++) {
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
	return true;
}
