/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/gap-cutter.h"

struct GapCutter {
	size_t run_words;
	Marks *ahead, *reached;
	uint64_t position;
	int64_t lead;    /* of the present frame */
	uint64_t *piece; /* the start of a run that has a mark in it */
};

GapCutter *gap_cutter_new(const SampleShape *shape, Marks *marks)
{
	GapCutter *cutter = g_new(GapCutter, 1);

	*cutter = (GapCutter){ .run_words = shape_run_words(shape),
		               .ahead = marks,
		               .reached = marks_new(),
		               .piece = g_new(uint64_t, shape_run_words(shape)) };
	*marks_start_time(cutter->reached) = *marks_start_time(marks);
	return cutter;
}

void gap_cutter_free(GapCutter *cutter)
{
	if (!cutter)
		return;
	marks_free(cutter->reached);
	g_free(cutter->piece);
	g_free(cutter);
}

Marks *gap_cutter_marks(GapCutter *cutter)
{
	return cutter->reached;
}

bool gap_cutter_pass_marks(GapCutter *cutter)
{
	int64_t lead_before = cutter->lead;

	for (const Mark *mark = marks_first(cutter->ahead); mark->position <= cutter->position;
	     marks_drop_first(cutter->ahead)) {
		if (mark->kind == MARK_FRAME)
			cutter->lead = mark->lead;
		marks_append(cutter->reached, mark);
	}
	return cutter->lead != lead_before;
}

RunList gap_cutter_cut(GapCutter *cutter, RunList *rest)
{
	uint64_t end = marks_first(cutter->ahead)->position;
	RunList whole = { rest->runs, 0 };

	for (; rest->count && rest->runs[RUN_LENGTH] <= end - cutter->position;
	     rest->count--, rest->runs += cutter->run_words, whole.count++)
		cutter->position += rest->runs[RUN_LENGTH];
	if (whole.count)
		return whole;
	memcpy(cutter->piece, rest->runs, cutter->run_words * sizeof(uint64_t));
	cutter->piece[RUN_LENGTH] = end - cutter->position;
	rest->runs[RUN_LENGTH] -= cutter->piece[RUN_LENGTH];
	cutter->position = end;
	return (RunList){ cutter->piece, 1 };
}
