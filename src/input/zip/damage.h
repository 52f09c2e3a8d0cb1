/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Damage that is found early but must wait until the samples before it have been handed on. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* For a call that may fail, where only the first failure counts. */
static inline GError **first_damage(GError **damage)
{
	return *damage ? NULL : damage;
}

/* Fails with a copy of `damage`, unless that is NULL. */
bool damage_report(const GError *damage, GError **error);

/* The same, and says at which sample it has ended the capture. `rate` is 0 if unknown. */
bool damage_report_at(const GError *damage, uint64_t sample, double rate, GError **error);
