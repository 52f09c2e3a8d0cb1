/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/tables/row-text.h"

#include <time.h>

#include "output/escaped-text.h"
#include "output/number-text.h"
#include "output/sample-clock.h"
#include "output/tables/row-time.h"

/* All names and numbers of a row; the worst that a byte of text or data becomes. */
enum { FIXED_BYTES = 1024, HEX_BYTES = 3, TIME_OF_DAY_BYTES = 48 };

static const char hex_digits[] = "0123456789ABCDEF";

char *row_text_reserve(const TableContext *table, size_t decoder, const Transaction *row)
{
	size_t texts =
		strlen(table->plan->decoders[decoder].name) + strlen(row->type) + row->text_size;

	return text_out_reserve(table->recording->text,
	                        FIXED_BYTES + ESCAPED_BYTES * texts +
	                                (size_t)HEX_BYTES * WORDS_FIELDS * row->size);
}

/* The digits follow a leading 1, which makes room for the point. */
static char *put_fraction(char *out, uint64_t units, uint64_t units_in_one)
{
	char *end = put_unsigned(out, units_in_one + units);

	*out = '.';
	return end;
}

char *put_seconds(char *out, const TableContext *table, uint64_t sample)
{
	SampleClock clock =
		sample_clock(power_of_ten(table->decimals), table->recording->samplerate);

	out = put_unsigned(out, sample / clock.samplerate);
	return put_fraction(out, sample_clock_time(&clock, sample % clock.samplerate),
	                    clock.units_per_second);
}

char *put_time_of_day(char *out, const TableContext *table, uint64_t sample)
{
	Int128 ns = row_time_ns(table->recording, sample);
	int64_t fraction = (int64_t)(ns % NS_PER_SECOND + NS_PER_SECOND) % NS_PER_SECOND;
	time_t seconds = (time_t)((ns - fraction) / NS_PER_SECOND);
	struct tm parts = { 0 };

	gmtime_r(&seconds, &parts);
	out += strftime(out, TIME_OF_DAY_BYTES, "%Y-%m-%dT%H:%M:%S", &parts);
	return put_plain(put_fraction(out, (uint64_t)fraction, NS_PER_SECOND), "Z");
}

char *put_number_field(char *out, const Transaction *row, NumberField field)
{
	if (field < FIRST_FLAG_FIELD)
		return put_unsigned(out, row->numbers[field]);
	return put_plain(out, row->numbers[field] ? "true" : "false");
}

char *put_words(char *out, const Transaction *row, WordsField field)
{
	size_t size = word_bytes(row->word_bits);
	bool has_odd_digits = word_digits(row->word_bits) % 2;

	for (const uint8_t *word = row->words[field], *end = word + row->size; word < end;
	     word += size) {
		for (size_t i = 0; i < size; i++) {
			if (i || !has_odd_digits)
				*out++ = hex_digits[word[i] >> 4];
			*out++ = hex_digits[word[i] & 15];
		}
		*out++ = ' ';
	}
	return out - (row->size > 0);
}
