/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/variables/dump.h"

bool dump_init(Dump *dump, const Options *options, Pipeline *pipeline, GError **error)
{
	*dump = (Dump){ .pipeline = pipeline };
	hierarchy_init(&dump->hierarchy);
	return dump_options_read(options, &dump->options, error);
}

void dump_clear(Dump *dump)
{
	values_clear(&dump->values);
	timeline_clear(&dump->timeline);
	wiring_clear(&dump->wiring);
	hierarchy_clear(&dump->hierarchy);
}

static TimeFacts time_facts(const Dump *dump, Ratio ticks_per_second)
{
	bool keeps_ticks = pipeline_options(dump->pipeline)->downsample;
	TimeFacts facts = {
		.ticks_per_second = ticks_per_second,
		.meaning = keeps_ticks ? TICKS_ARE_SAMPLES : TICKS_SUGGEST_RATE,
		.remedies = "skip= and stop= for a part of the time, compress=1000 to shorten idle "
			    "time, or signals= for fewer signals"
	};

	if (dump->options.ticks_per_second) {
		facts.ticks_per_second = (Ratio){ dump->options.ticks_per_second, 1 };
	} else {
		facts.stated_rate = dump->hierarchy.stated_rate;
		facts.keeps_stated_rate = dump->hierarchy.stated_rate_is_exact;
	}
	return facts;
}

bool dump_begin(Dump *dump, Ratio ticks_per_second, GError **error)
{
	g_autoptr(ChannelPlan) plan = channel_plan_new();
	TimeFacts facts = time_facts(dump, ticks_per_second);

	if (!wiring_init(&dump->wiring, &dump->hierarchy, &dump->options, dump->pipeline, plan,
	                 error) ||
	    !pipeline_declare(dump->pipeline, g_steal_pointer(&plan), error))
		return false;
	if (dump->hierarchy.has_start)
		marks_set_start_time(pipeline_marks(dump->pipeline), dump->hierarchy.start_ns);
	timeline_init(&dump->timeline, dump->pipeline, &facts, &dump->options.compress);
	values_init(&dump->values, &dump->hierarchy, &dump->wiring, dump->timeline.state,
	            dump->options.z_level == Z_IS_HIGH);
	if (dump->options.z_level == Z_IS_DETECTED)
		open_drain_begin(&dump->values.open_drain, &dump->wiring,
		                 dump->hierarchy.code_count, dump->timeline.provisional);
	return true;
}

bool dump_finish(Dump *dump, GError **error)
{
	values_end(&dump->values);
	return timeline_finish(&dump->timeline, error);
}
