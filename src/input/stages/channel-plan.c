/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/channel-plan.h"

#include "input/source/charset.h"

ChannelPlan *channel_plan_new(void)
{
	ChannelPlan *plan = g_new0(ChannelPlan, 1);

	plan->logic_names = g_ptr_array_new();
	plan->analog_names = g_ptr_array_new();
	plan->meanings = g_array_new(FALSE, FALSE, sizeof(AnalogMeaning));
	plan->groups = g_array_new(FALSE, FALSE, sizeof(PlannedGroup));
	plan->texts = g_string_chunk_new(4096);
	return plan;
}

void channel_plan_free(ChannelPlan *plan)
{
	if (!plan)
		return;
	g_ptr_array_unref(plan->logic_names);
	g_ptr_array_unref(plan->analog_names);
	g_array_unref(plan->meanings);
	g_array_unref(plan->groups);
	g_string_chunk_free(plan->texts);
	g_free(plan);
}

static char *keep_text(ChannelPlan *plan, const char *text)
{
	g_autofree char *valid = text_to_utf8(text, strlen(text));

	return g_string_chunk_insert(plan->texts, valid);
}

const char *channel_plan_add_logic(ChannelPlan *plan, const char *name)
{
	g_ptr_array_add(plan->logic_names, keep_text(plan, name));
	return plan->logic_names->pdata[plan->shape.logic_channels++];
}

const char *channel_plan_add_analog(ChannelPlan *plan, const char *name, AnalogMeaning meaning)
{
	g_ptr_array_add(plan->analog_names, keep_text(plan, name));
	g_array_append_val(plan->meanings, meaning);
	return plan->analog_names->pdata[plan->shape.analog_channels++];
}

void channel_plan_add_group(ChannelPlan *plan, const char *name, size_t channel_count)
{
	PlannedGroup group = { keep_text(plan, name), plan->shape.logic_channels - channel_count,
		               channel_count };

	g_array_append_val(plan->groups, group);
}

static bool same_names(const GPtrArray *names, const GPtrArray *other)
{
	for (guint i = 0; i < names->len && i < other->len; i++)
		if (!g_str_equal(names->pdata[i], other->pdata[i]))
			return false;
	return names->len == other->len;
}

bool channel_plan_has_same_channels(const ChannelPlan *plan, const ChannelPlan *other)
{
	return same_names(plan->logic_names, other->logic_names) &&
	       same_names(plan->analog_names, other->analog_names);
}
