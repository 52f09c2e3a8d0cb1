/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/zip/level-runs.h"

bool level_runs_declare(Pipeline *pipeline, const GPtrArray *names, double rate, uint64_t count,
                        uint64_t trigger, GError **error)
{
	ChannelPlan *plan = channel_plan_new();

	for (guint i = 0; i < names->len; i++)
		channel_plan_add_logic(plan, names->pdata[i]);
	channel_plan_make_names_unique(plan);
	if (!pipeline_declare(pipeline, plan, error) ||
	    !pipeline_begin_samples(pipeline, rate, count, error))
		return false;
	if (trigger != NO_TRIGGER)
		marks_add_trigger(pipeline_marks(pipeline), trigger);
	return true;
}

void level_runs_init(LevelRuns *runs, Pipeline *pipeline, uint64_t position)
{
	*runs = (LevelRuns){ .position = position };
	run_batch_init(&runs->batch, pipeline_shape(pipeline), pipeline_sink(pipeline));
	pipeline_skip(pipeline, MIN(position, pipeline_window(pipeline).start));
}

void level_runs_clear(LevelRuns *runs)
{
	run_batch_clear(&runs->batch);
}

bool level_runs_finish(LevelRuns *runs, uint64_t end, GError **error)
{
	return level_runs_flip(runs, end, 0, error) && run_batch_flush(&runs->batch, error);
}
