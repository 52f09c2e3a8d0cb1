/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/numbers/sigrok-unit.h"

#include "input/numbers/units.h"

/* Later versions of libsigrok add units at the end, and print nothing for one that they lack. */
enum { MOST_UNITS = 100, MOST_FLAGS = 31 };

static char *printed(enum sr_unit unit, enum sr_mqflag flags)
{
	struct sr_analog_meaning meaning = { .unit = unit, .mqflags = flags };
	char *text = NULL;

	sr_analog_unit_to_string(&(struct sr_datafeed_analog){ .meaning = &meaning }, &text);
	return text;
}

static bool prints_as(enum sr_unit unit, enum sr_mqflag flags, const char *text)
{
	g_autofree char *own = printed(unit, flags);

	return !g_strcmp0(own, text);
}

/* Each flag is printed as a space and a word. */
static enum sr_mqflag flags_in(const char *text)
{
	g_autofree char *words = g_strconcat(text, " ", NULL);
	enum sr_mqflag flags = 0;

	for (unsigned bit = 0; bit < MOST_FLAGS; bit++) {
		g_autofree char *flag = printed(SR_UNIT_UNITLESS, 1U << bit);
		g_autofree char *word = g_strconcat(flag, " ", NULL);

		if (flag && *flag && strstr(words, word))
			flags |= 1U << bit;
	}
	return flags;
}

bool sigrok_unit_read(const char *text, AnalogMeaning *meaning)
{
	enum sr_mqflag flags = flags_in(text);
	enum sr_unit unit =
		prints_as(SR_UNIT_UNITLESS, flags, text) ? SR_UNIT_UNITLESS : SR_UNIT_VOLT;
	Unit known;

	while (!prints_as(unit, flags, text))
		if (++unit == SR_UNIT_VOLT + MOST_UNITS)
			return false;
	meaning->unit = unit;
	meaning->flags = flags;
	meaning->quantity =
		unit_read(text, strcspn(text, " "), &known) && known.meaning.unit == unit
			? known.meaning.quantity
			: SR_MQ_COUNT;
	return true;
}
