/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/threshold.h"

#include "base/error.h"
#include "base/log.h"
#include "input/stages/threshold-choice.h"
#include "input/stages/threshold-option.h"
#include "runs/run-batch.h"
#include "runs/state-bits.h"

/* Fewer values than this inside the band may be just an edge that the file ends in. */
enum { TELLING_VALUES = 4 };

typedef struct {
	bool has_switched;
	uint64_t
		held_back; /* values since the latest edge that only the hysteresis kept from one */
} Crossings;

struct Threshold {
	const ChannelPlan *plan;
	double hysteresis;
	GArray *comparators;
	Crossings *crossings; /* one for each comparator */
	SampleShape out_shape;
	uint64_t *state;
	RunBatch batch;
};

Threshold *threshold_new(const GArray *rules, double hysteresis, const ChannelPlan *plan)
{
	Threshold *threshold = g_new(Threshold, 1);

	*threshold = (Threshold){ .plan = plan,
		                  .hysteresis = hysteresis,
		                  .comparators = g_array_new(FALSE, FALSE, sizeof(Comparator)) };
	for (guint i = 0; i < plan->analog_names->len; i++) {
		const char *name = plan->analog_names->pdata[i];
		const ThresholdRule *rule = threshold_rule_for(rules, name);

		if (!rule)
			continue;

		Comparator comparator = { .channel = i,
			                  .offset = shape_analog_offset(&plan->shape, i),
			                  .name = name,
			                  .meaning =
			                          g_array_index(plan->meanings, AnalogMeaning, i),
			                  .is_automatic = rule->is_automatic,
			                  .level = rule->level };

		g_array_append_val(threshold->comparators, comparator);
	}
	return threshold;
}

void threshold_free(Threshold *threshold)
{
	if (!threshold)
		return;
	g_array_unref(threshold->comparators);
	run_batch_clear(&threshold->batch);
	g_free(threshold->crossings);
	g_free(threshold->state);
	g_free(threshold);
}

static Comparator *comparator_at(const Threshold *threshold, size_t index)
{
	return &g_array_index(threshold->comparators, Comparator, index);
}

bool threshold_is_automatic(const Threshold *threshold)
{
	for (guint i = 0; i < threshold->comparators->len; i++)
		if (comparator_at(threshold, i)->is_automatic)
			return true;
	return false;
}

ChannelPlan *threshold_choose_channels(Threshold *threshold, Backlog *runs, GError **error)
{
	g_autofree bool *becomes_logic = g_new0(bool, threshold->plan->shape.analog_channels);

	if (threshold_is_automatic(threshold) &&
	    !comparators_choose_levels(threshold->comparators, &threshold->plan->shape, runs,
	                               error))
		return NULL;
	for (guint i = 0; i < threshold->comparators->len; i++)
		becomes_logic[comparator_at(threshold, i)->channel] = true;

	ChannelPlan *plan = channel_plan_with_more_logic(threshold->plan, becomes_logic);

	threshold->out_shape = plan->shape;
	return plan;
}

bool threshold_start(Threshold *threshold, Backlog *runs, uint64_t count, RunSink next,
                     GError **error)
{
	threshold->crossings = g_new0(Crossings, threshold->comparators->len);
	threshold->state = g_new0(uint64_t, shape_state_words(&threshold->out_shape) + 1);
	run_batch_init(&threshold->batch, &threshold->out_shape, next);
	return comparators_choose_bands(threshold->comparators, &threshold->plan->shape, runs,
	                                count, threshold->hysteresis, error);
}

/* A missing value, which is NaN, leaves the level as it is. */
static bool compare(Comparator *comparator, Crossings *crossings, float value)
{
	float middle = (comparator->falls_below + comparator->rises_above) / 2;
	bool is_high = comparator->is_high ? !(value < comparator->falls_below)
	                                   : value > comparator->rises_above;

	if (is_high != comparator->is_high)
		*crossings = (Crossings){ .has_switched = true };
	else
		crossings->held_back += is_high ? value < middle : value > middle;
	return comparator->is_high = is_high;
}

const uint64_t *threshold_convert(Threshold *threshold, const uint64_t *state)
{
	const ChannelPlan *plan = threshold->plan;
	WideValue logic = { state, shape_logic_words(&plan->shape) };
	uint64_t *out = threshold->state;
	size_t copied = 0, converted = 0;

	for (size_t i = 0; i < plan->shape.analog_channels; i++) {
		float value = state_analog(state, shape_analog_offset(&plan->shape, i));
		size_t place = g_array_index(plan->analog_places, size_t, i);

		if (converted == threshold->comparators->len ||
		    comparator_at(threshold, converted)->channel != i) {
			state_set_analog(out,
			                 shape_analog_offset(&threshold->out_shape, i - converted),
			                 value);
			continue;
		}
		state_put_wide(out, copied + converted, place - copied, logic, copied);
		state_put_bits(out, place + converted, 1,
		               compare(comparator_at(threshold, converted),
		                       &threshold->crossings[converted], value));
		copied = place;
		converted++;
	}
	state_put_wide(out, copied + converted, plan->logic_names->len - copied, logic, copied);
	if (plan->shape.has_marks)
		out[shape_state_words(&threshold->out_shape) - 1] =
			state[shape_state_words(&plan->shape) - 1];
	return out;
}

static bool take(void *data, uint64_t *runs, size_t count, GError **error)
{
	Threshold *threshold = data;
	size_t run_words = shape_run_words(&threshold->plan->shape);

	for (; count; count--, runs += run_words)
		if (!run_batch_add(&threshold->batch, runs[RUN_LENGTH],
		                   threshold_convert(threshold, runs + RUN_STATE), error))
			return false;
	return run_batch_flush(&threshold->batch, error);
}

RunSink threshold_sink(Threshold *threshold)
{
	return (RunSink){ take, threshold };
}

void threshold_end(const Threshold *threshold)
{
	g_autoptr(GPtrArray) flat = g_ptr_array_new();

	for (guint i = 0; i < threshold->comparators->len; i++) {
		const Comparator *comparator = comparator_at(threshold, i);

		if (threshold->crossings[i].held_back >= TELLING_VALUES)
			log_notice(
				"%s crosses the threshold but stays within the hysteresis, from "
				"%g to %g, so it may lack edges (hysteresis= sets a narrower band)",
				excerpt_of(comparator->name).text, (double)comparator->falls_below,
				(double)comparator->rises_above);
		else if (!threshold->crossings[i].has_switched)
			g_ptr_array_add(flat, (char *)comparator->name);
	}

	g_autofree char *names = channel_names_list(flat);

	if (flat->len)
		log_notice(
			"the threshold is never crossed by %s (threshold=NAME=LEVEL sets a level "
			"for each channel, and threshold=auto finds them)",
			names);
}
