/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/fst/fst-pauses.h"

#include <inttypes.h>

#include "base/log.h"

static void take_next(FstPauses *pauses)
{
	pauses->switches_on = fst_take_byte(&pauses->rest);
	pauses->time += fst_take_number(&pauses->rest);
	pauses->has_next = !pauses->rest.has_overrun;
}

bool fst_pauses_open(FstPauses *pauses, const FstFile *fst, GError **error)
{
	*pauses = (FstPauses){ .bytes = g_byte_array_new() };
	if (!fst_file_read(fst, fst->pauses.start, fst->pauses.size, pauses->bytes, &pauses->rest,
	                   error))
		return false;
	fst_take_number(&pauses->rest); /* their count */
	take_next(pauses);
	return true;
}

void fst_pauses_clear(FstPauses *pauses)
{
	g_byte_array_unref(pauses->bytes);
}

bool fst_pauses_move(FstPauses *pauses, uint64_t time)
{
	for (; pauses->has_next && pauses->time <= time; take_next(pauses)) {
		pauses->resumed = pauses->switches_on ? pauses->time + 1 : pauses->resumed;
		if (!pauses->switches_on && !pauses->is_said)
			log_notice("tick %" PRIu64
			           ": the simulation switched its dump off, so changes "
			           "are missing until it was switched on again",
			           pauses->time);
		pauses->is_said |= !pauses->switches_on;
	}
	return pauses->resumed == time + 1;
}
