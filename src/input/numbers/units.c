/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/numbers/units.h"

#include <math.h>

#include "base/error.h"

enum { MAX_UNIT_BYTES = 24 };

typedef struct {
	const char *word; /* in lower case */
	enum sr_mq quantity;
	enum sr_unit unit;
	unsigned multiple; /* 0: it takes prefixes */
} BaseUnit;

static const BaseUnit base_units[] = {
	{ "s", SR_MQ_TIME, SR_UNIT_SECOND, 0 },
	{ "sec", SR_MQ_TIME, SR_UNIT_SECOND, 0 },
	{ "second", SR_MQ_TIME, SR_UNIT_SECOND, 0 },
	{ "min", SR_MQ_TIME, SR_UNIT_SECOND, 60 },
	{ "minute", SR_MQ_TIME, SR_UNIT_SECOND, 60 },
	{ "h", SR_MQ_TIME, SR_UNIT_SECOND, 3600 },
	{ "hour", SR_MQ_TIME, SR_UNIT_SECOND, 3600 },
	{ "day", SR_MQ_TIME, SR_UNIT_SECOND, 86400 },
	{ "v", SR_MQ_VOLTAGE, SR_UNIT_VOLT, 0 },
	{ "volt", SR_MQ_VOLTAGE, SR_UNIT_VOLT, 0 },
	{ "a", SR_MQ_CURRENT, SR_UNIT_AMPERE, 0 },
	{ "amp", SR_MQ_CURRENT, SR_UNIT_AMPERE, 0 },
	{ "ampere", SR_MQ_CURRENT, SR_UNIT_AMPERE, 0 },
	{ "w", SR_MQ_POWER, SR_UNIT_WATT, 0 },
	{ "watt", SR_MQ_POWER, SR_UNIT_WATT, 0 },
	{ "hz", SR_MQ_FREQUENCY, SR_UNIT_HERTZ, 0 },
	{ "sa/s", SR_MQ_FREQUENCY, SR_UNIT_HERTZ, 0 },
	{ "s/s", SR_MQ_FREQUENCY, SR_UNIT_HERTZ, 0 },
	{ "sps", SR_MQ_FREQUENCY, SR_UNIT_HERTZ, 0 },
	{ "ohm", SR_MQ_RESISTANCE, SR_UNIT_OHM, 0 },
	{ "\u03a9", SR_MQ_RESISTANCE, SR_UNIT_OHM, 0 },
	{ "\u2126", SR_MQ_RESISTANCE, SR_UNIT_OHM, 0 },
	{ "\u00b0c", SR_MQ_TEMPERATURE, SR_UNIT_CELSIUS, 1 },
	{ "\260c", SR_MQ_TEMPERATURE, SR_UNIT_CELSIUS, 1 },
	{ "degc", SR_MQ_TEMPERATURE, SR_UNIT_CELSIUS, 1 },
	{ "\u00b0f", SR_MQ_TEMPERATURE, SR_UNIT_FAHRENHEIT, 1 },
	{ "\260f", SR_MQ_TEMPERATURE, SR_UNIT_FAHRENHEIT, 1 },
	{ "\u00b0", SR_MQ_PHASE_ANGLE, SR_UNIT_DEGREE, 1 },
	{ "\260", SR_MQ_PHASE_ANGLE, SR_UNIT_DEGREE, 1 },
	{ "deg", SR_MQ_PHASE_ANGLE, SR_UNIT_DEGREE, 1 },
	{ "%", SR_MQ_DUTY_CYCLE, SR_UNIT_PERCENTAGE, 1 },
	{ "dbm", SR_MQ_POWER, SR_UNIT_DECIBEL_MW, 1 },
	{ "dbv", SR_MQ_VOLTAGE, SR_UNIT_DECIBEL_VOLT, 1 },
};

static const struct {
	const char *word;
	int scale;
} prefixes[] = {
	{ "", 0 },        { "f", -15 },     { "femto", -15 }, { "p", -12 },    { "pico", -12 },
	{ "n", -9 },      { "nano", -9 },   { "u", -6 },      { "micro", -6 }, { "\u00b5", -6 },
	{ "\u03bc", -6 }, { "\u039c", -6 }, { "\265", -6 },   { "m", -3 },     { "milli", -3 },
	{ "k", 3 },       { "kilo", 3 },    { "mega", 6 },    { "g", 9 },      { "t", 12 },
};

static const BaseUnit *find_base(const char *word)
{
	size_t size = strlen(word);

	for (size_t i = 0; i < G_N_ELEMENTS(base_units); i++) {
		size_t base_size = strlen(base_units[i].word);
		bool is_plural = base_size > 2 && size == base_size + 1 && word[base_size] == 's';

		if ((size == base_size || is_plural) &&
		    !memcmp(word, base_units[i].word, base_size))
			return &base_units[i];
	}
	return NULL;
}

/* Files in one letter case lose the difference between m and M, so the likelier one is taken. */
static bool means_mega(const char *spelling, const BaseUnit *base)
{
	if (base->quantity == SR_MQ_FREQUENCY)
		return !g_str_has_prefix(spelling, "mHz");
	return *spelling == 'M' &&
	       (base->quantity == SR_MQ_RESISTANCE || base->quantity == SR_MQ_POWER);
}

static bool read_word(const char *spelling, Unit *unit)
{
	char word[MAX_UNIT_BYTES + 1] = { 0 };

	for (size_t i = 0; spelling[i]; i++)
		word[i] = g_ascii_tolower(spelling[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
		const char *prefix = prefixes[i].word;
		const BaseUnit *base =
			g_str_has_prefix(word, prefix) ? find_base(word + strlen(prefix)) : NULL;

		if (!base || (*prefix && base->multiple) ||
		    (prefixes[i].scale > 0 && base->quantity == SR_MQ_TIME))
			continue;
		*unit = (Unit){ { base->quantity, base->unit, 0, 0 },
			        prefixes[i].scale,
			        MAX(1, base->multiple) };
		if (g_str_equal(prefix, "m") && means_mega(spelling, base))
			unit->scale = 6;
		/* Nothing is measured in picohertz, but a simulation may have a rate of 1 PHz. */
		if (g_str_equal(prefix, "p") && base->quantity == SR_MQ_FREQUENCY)
			unit->scale = 15;
		return true;
	}
	return false;
}

/* Takes a word such as " DC" off the end. */
static enum sr_mqflag strip_flag(char *text)
{
	static const struct {
		const char *word;
		enum sr_mqflag flag;
	} flags[] = { { " DC", SR_MQFLAG_DC }, { " AC", SR_MQFLAG_AC }, { " RMS", SR_MQFLAG_RMS } };
	char *last = strrchr(text, ' ');

	for (size_t i = 0; last && i < G_N_ELEMENTS(flags); i++) {
		if (!g_ascii_strcasecmp(last, flags[i].word)) {
			*last = '\0';
			return flags[i].flag;
		}
	}
	return 0;
}

bool unit_read(const char *text, size_t size, Unit *unit)
{
	char spelling[MAX_UNIT_BYTES + 1] = { 0 };
	enum sr_mqflag flags = 0;

	if (size > 2 &&
	    ((*text == '(' && text[size - 1] == ')') || (*text == '[' && text[size - 1] == ']'))) {
		text++;
		size -= 2;
	}
	if (size > MAX_UNIT_BYTES || memchr(text, 0, size))
		return false;
	memcpy(spelling, text, size);
	g_strstrip(spelling);
	for (enum sr_mqflag flag; (flag = strip_flag(spelling));)
		flags |= flag;
	if (!read_word(spelling, unit))
		return false;
	unit->meaning.flags = flags;
	return true;
}

bool quantity_read(const char *text, size_t size, NumberStyle style, Quantity *quantity)
{
	size_t used = decimal_read(text, size, style, &quantity->number);

	quantity->number_size = used;
	quantity->unit = NO_UNIT;
	return used && (used == size || unit_read(text + used, size - used, &quantity->unit));
}

double quantity_value(const Quantity *quantity)
{
	return decimal_to_double(&quantity->number, quantity->unit.scale) * quantity->unit.multiple;
}

bool rate_option_read(const char *id, const char *text, uint64_t *hertz, GError **error)
{
	g_autofree char *with_unit = g_strconcat(*text ? text : "0", "hz", NULL);
	Quantity rate;

	if ((quantity_read(with_unit, strlen(with_unit), PLAIN_NUMBERS, &rate) ||
	     quantity_read(text, strlen(text), PLAIN_NUMBERS, &rate)) &&
	    rate.unit.meaning.quantity == SR_MQ_FREQUENCY) {
		double value = quantity_value(&rate);

		if (value >= 0 && value <= MAX_RATE && value == floor(value)) {
			*hertz = (uint64_t)value;
			return true;
		}
	}
	return fail(error, ERROR_ARGUMENT,
	            "%s=%s is not a rate in whole hertz, such as 1000 or 24M", id,
	            excerpt_of(text).text);
}
