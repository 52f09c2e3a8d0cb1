/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/channel-plan.h"

#include "base/error.h"
#include "input/source/charset.h"

enum { MOST_LISTED_NAMES = 6 };

ChannelPlan *channel_plan_new(void)
{
	ChannelPlan *plan = g_new0(ChannelPlan, 1);

	plan->logic_names = g_ptr_array_new();
	plan->analog_names = g_ptr_array_new();
	plan->meanings = g_array_new(FALSE, FALSE, sizeof(AnalogMeaning));
	plan->groups = g_array_new(FALSE, FALSE, sizeof(PlannedGroup));
	plan->analog_places = g_array_new(FALSE, FALSE, sizeof(size_t));
	plan->spare_bits = g_array_new(FALSE, FALSE, sizeof(size_t));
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
	g_array_unref(plan->analog_places);
	g_array_unref(plan->spare_bits);
	channel_origins_unref(plan->origins);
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
	g_array_append_val(plan->analog_places, plan->shape.logic_channels);
	return plan->analog_names->pdata[plan->shape.analog_channels++];
}

void channel_plan_add_spare_bit(ChannelPlan *plan)
{
	g_array_append_val(plan->spare_bits, plan->shape.logic_channels);
	channel_plan_add_logic(plan, "");
}

void channel_plan_set_unitsize(ChannelPlan *plan, size_t unitsize)
{
	if (unitsize != shape_unitsize(&plan->shape))
		plan->shape.logic_channels = 8 * unitsize;
}

/* `uses` maps each of the file's names to how many channels have had it so far. */
static void make_unique(ChannelPlan *plan, void **name, GHashTable *uses)
{
	guint number = GPOINTER_TO_UINT(g_hash_table_lookup(uses, *name)) + 1;
	char *original = *name;

	for (; number > 1; number++) {
		g_autofree char *numbered = g_strdup_printf("%s#%u", original, number);

		if (!g_hash_table_contains(uses, numbered)) {
			*name = keep_text(plan, numbered);
			break;
		}
	}
	g_hash_table_insert(uses, original, GUINT_TO_POINTER(number));
}

void channel_plan_make_names_unique(ChannelPlan *plan)
{
	g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *lists[] = { plan->logic_names, plan->analog_names };

	for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
		for (guint i = 0; i < lists[list]->len; i++)
			g_hash_table_insert(uses, lists[list]->pdata[i], NULL);
	for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
		for (guint i = 0; i < lists[list]->len; i++)
			make_unique(plan, &lists[list]->pdata[i], uses);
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

/* How far a copy has come in each of the original's lists. */
typedef struct {
	size_t logic, spare_bits, groups;
} Copied;

static void copy_logic_up_to(ChannelPlan *copy, const ChannelPlan *plan, size_t end, Copied *done)
{
	const PlannedGroup *groups = (const PlannedGroup *)plan->groups->data;

	while (done->logic < end) {
		bool is_spare =
			done->spare_bits < plan->spare_bits->len &&
			g_array_index(plan->spare_bits, size_t, done->spare_bits) == done->logic;
		const char *name = plan->logic_names->pdata[done->logic++];

		if (is_spare)
			channel_plan_add_spare_bit(copy);
		else
			channel_plan_add_logic(copy, name);
		done->spare_bits += is_spare;
		for (; done->groups < plan->groups->len &&
		       groups[done->groups].first_channel + groups[done->groups].channel_count <=
		               done->logic;
		     done->groups++)
			channel_plan_add_group(copy, groups[done->groups].name,
			                       groups[done->groups].channel_count);
	}
}

ChannelPlan *channel_plan_with_more_logic(const ChannelPlan *plan, const bool *becomes_logic)
{
	ChannelPlan *copy = channel_plan_new();
	Copied done = { 0 };

	for (guint i = 0; i < plan->analog_names->len; i++) {
		copy_logic_up_to(copy, plan, g_array_index(plan->analog_places, size_t, i), &done);
		if (becomes_logic[i])
			channel_plan_add_logic(copy, plan->analog_names->pdata[i]);
		else
			channel_plan_add_analog(copy, plan->analog_names->pdata[i],
			                        g_array_index(plan->meanings, AnalogMeaning, i));
	}
	copy_logic_up_to(copy, plan, plan->logic_names->len, &done);
	copy->origins = channel_origins_ref(plan->origins);
	copy->shape.has_marks = plan->shape.has_marks;
	return copy;
}

char *channel_names_list(const GPtrArray *names)
{
	GString *list = g_string_new(names->len ? "" : "none");
	guint listed = MIN(names->len, MOST_LISTED_NAMES);

	for (guint i = 0; i < listed; i++) {
		if (i)
			g_string_append(list, i + 1 < names->len ? ", " : " and ");
		g_string_append(list, excerpt_of(names->pdata[i]).text);
	}
	if (listed < names->len)
		g_string_append_printf(list, " and %u more", names->len - listed);
	return g_string_free(list, FALSE);
}
