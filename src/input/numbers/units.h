/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Units as files spell them: "mV", "Volt", "(us)", "V DC", "MSa/s". */
#pragma once

#include "bus/bus.h"
#include "input/numbers/decimal.h"

/* In hertz. */
#define MAX_RATE 1e18

typedef struct {
	AnalogMeaning meaning; /* its quantity is 0 if there is no unit */
	int scale;             /* the power of ten of the prefix */
	unsigned multiple;     /* 60 for minutes, and so on; otherwise 1 */
} Unit;

#define NO_UNIT ((Unit){ .multiple = 1 })
#define UNITLESS ((AnalogMeaning){ .quantity = SR_MQ_COUNT, .unit = SR_UNIT_UNITLESS })

/* Reads text that is a unit and nothing else, though perhaps in brackets. */
bool unit_read(const char *text, size_t size, Unit *unit);

static inline bool unit_is_time(const Unit *unit)
{
	return unit->meaning.quantity == SR_MQ_TIME;
}

typedef struct {
	Decimal number;
	size_t number_size; /* as decimal_read() returned it */
	Unit unit;
} Quantity;

/* Reads text that is a number and perhaps a unit, such as "2.5 ns". */
bool quantity_read(const char *text, size_t size, NumberStyle style, Quantity *quantity);

/* In the base unit. */
double quantity_value(const Quantity *quantity);

/* Reads an option such as 1000000, 1M or "24 MHz". Empty text and 0 give 0. */
bool rate_option_read(const char *id, const char *text, uint64_t *hertz, GError **error);
