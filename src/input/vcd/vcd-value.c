/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-value.h"

#include <math.h>

#include "base/error.h"

static bool put_real(const VcdValue *value, uint32_t code, Values *values)
{
	/* Some writers print in their user's locale. */
	NumberStyle style = { memchr(value->text, ',', value->size) ? ',' : '.', 0 };
	Decimal number;
	float real;
	bool is_finite = value->size &&
	                 decimal_read(value->text, value->size, style, &number) == value->size;

	if (is_finite)
		real = decimal_to_float(&number, 0, value->text, value->size);
	else if (!read_non_finite(value->text, value->size, &real))
		return false;
	values_put_real(values, code, real, is_finite && isinf(real));
	return true;
}

static bool put(const VcdValue *value, uint32_t code, Values *values)
{
	if (value->kind == VALUE_REAL)
		return put_real(value, code, values);
	if (value->kind != VALUE_STRING)
		return values_put_letters(values, code,
		                          value->kind == VALUE_PORT_STATES ? port_letter_states
		                                                           : letter_states,
		                          values->spelling);
	values_put_string(values, code);
	return true;
}

bool vcd_value_put(const VcdValue *value, uint32_t code, Values *values, GError **error)
{
	values->line = value->line;
	values->spelling = (ValueText){ value->text, value->size };
	return put(value, code, values) ||
	       fail_at(error, value->line, "%s is not a %s", excerpt(value->text, value->size).text,
	               value->kind == VALUE_REAL ? "real number" : "value of 0, 1, x and z");
}
