/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/pipeline.h"

#include <math.h>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/si.h"
#include "input/stages/feed.h"
#include "input/stages/pipeline-control.h"
#include "input/stages/threshold-option.h"
#include "input/stages/threshold.h"
#include "input/stages/window.h"
#include "input/timebase/timebase.h"
#include "runs/block-runs.h"

enum { DEFAULT_FIRST_RUNS = 16384 };

/* What the pipeline asks of the reader. It only ever moves down this list. */
typedef enum {
	WANTS_MORE,
	HAS_ENOUGH, /* but takes the samples that the reader still holds */
	HAS_FAILED, /* and drops them, so that the reader can wind up without a second error */
} Demand;

/* How the reader measures its runs. */
typedef struct {
	enum { NOT_YET_TIMED, IN_SAMPLES, IN_TICKS } unit;
	uint64_t start; /* of the first run, which aligns the downsampling */

	/* In samples. */
	double rate;    /* 0 if unknown */
	uint64_t count; /* 0 if unknown */

	/* In ticks. */
	TimeFacts ticks;
	bool window_comes_last; /* skip= or stop= counts samples, whose rate is yet to be chosen */
} Timing;

struct Pipeline {
	PipelineState state;
	Demand demand;
	Cancellation cancellation;

	SharedOptions options;
	ClientLimits limits;
	GArray *threshold_rules;

	SampleShape shape;        /* of what the reader hands on */
	ChannelPlan *file_plan;   /* kept only for the threshold stage */
	ChannelPlan *client_plan; /* until it is taken */
	SampleShape client_shape;

	Window window;
	Marks *marks;
	Backlog *backlog; /* NULL once runs flow */
	uint64_t first_runs;
	Threshold *threshold; /* or NULL */
	Timing timing;
	uint64_t *last_state; /* or NULL */
	double tail_seconds;

	BusOutlet outlet;
	Feed *feed;         /* NULL until runs flow */
	Timebase *timebase; /* only for runs that need a rate */
	RunSink next;       /* where runs flow to */
};

Pipeline *pipeline_new(const Options *options, const ClientLimits *limits, GError **error)
{
	g_autofree Pipeline *pipeline = g_new0(Pipeline, 1);

	pipeline->limits = *limits;
	pipeline->window = OPEN_WINDOW;
	pipeline->first_runs = DEFAULT_FIRST_RUNS;
	if (!shared_options_read(options, &pipeline->options, error))
		return NULL;
	pipeline->threshold_rules = threshold_rules_read(pipeline->options.threshold, error);
	if (!pipeline->threshold_rules)
		return NULL;
	pipeline->marks = marks_new();
	return g_steal_pointer(&pipeline);
}

void pipeline_free(Pipeline *pipeline)
{
	if (!pipeline)
		return;
	feed_free(pipeline->feed);
	timebase_free(pipeline->timebase);
	marks_free(pipeline->marks);
	threshold_free(pipeline->threshold);
	backlog_free(pipeline->backlog);
	channel_plan_free(pipeline->file_plan);
	channel_plan_free(pipeline->client_plan);
	g_array_unref(pipeline->threshold_rules);
	g_free(pipeline->last_state);
	g_free(pipeline);
}

const SharedOptions *pipeline_options(const Pipeline *pipeline)
{
	return &pipeline->options;
}

const ClientLimits *pipeline_limits(const Pipeline *pipeline)
{
	return &pipeline->limits;
}

GArray *pipeline_choose_signals(Pipeline *pipeline, const SignalList *list, GError **error)
{
	return select_channels(list, pipeline->options.signals, &pipeline->limits, error);
}

static void set_client_plan(Pipeline *pipeline, ChannelPlan *plan)
{
	pipeline->client_plan = plan;
	pipeline->client_shape = plan->shape;
	pipeline->state = PIPELINE_AWAITING_CLIENT;
}

static bool plan_thresholds(Pipeline *pipeline, GError **error)
{
	g_autoptr(ChannelPlan) plan =
		threshold_choose_channels(pipeline->threshold, pipeline->backlog, error);

	if (!plan)
		return false;
	if (plan->shape.logic_channels > pipeline->limits.logic_channels)
		return fail(error, ERROR_ARGUMENT,
		            "with threshold= there are %zu logic channels, and the limit is %zu; "
		            "choose some with signals=",
		            plan->shape.logic_channels, pipeline->limits.logic_channels);
	set_client_plan(pipeline, g_steal_pointer(&plan));
	return true;
}

bool pipeline_declare(Pipeline *pipeline, ChannelPlan *plan, GError **error)
{
	const GArray *rules = pipeline->threshold_rules;

	pipeline->file_plan = plan;
	pipeline->shape = plan->shape;
	if (!threshold_rules_check(rules, plan->analog_names, error))
		return false;
	pipeline->backlog = backlog_new(shape_run_words(&plan->shape));
	if (!rules->len || !plan->shape.analog_channels) {
		if (rules->len)
			log_notice("threshold= has no effect, as there is no analog channel");
		set_client_plan(pipeline, g_steal_pointer(&pipeline->file_plan));
		return true;
	}
	pipeline->threshold = threshold_new(rules, pipeline->options.hysteresis, plan);
	if (!threshold_is_automatic(pipeline->threshold))
		return plan_thresholds(pipeline, error);
	pipeline->state = PIPELINE_CHOOSING_CHANNELS;
	return true;
}

const SampleShape *pipeline_shape(const Pipeline *pipeline)
{
	return &pipeline->shape;
}

void pipeline_set_first_runs(Pipeline *pipeline, uint64_t count)
{
	pipeline->first_runs = MAX(1, count);
}

static bool note_result(Pipeline *pipeline, bool has_succeeded)
{
	if (!has_succeeded)
		pipeline->demand = HAS_FAILED;
	return has_succeeded;
}

bool pipeline_begin_samples(Pipeline *pipeline, double rate, uint64_t count, GError **error)
{
	Window *window = &pipeline->window;

	if (!rate && pipeline->options.glitch_seconds > 0)
		return note_result(pipeline,
		                   fail(error, ERROR_ARGUMENT,
		                        "deglitch= needs a sample rate, and the file gives none"));
	if (!note_result(pipeline,
	                 window_init(window, &pipeline->options, rate, 0, "sample", error)))
		return false;
	marks_set_window(pipeline->marks, window->start, window->stop, rate);
	count = MIN(count, window->stop);
	pipeline->timing = (Timing){ .unit = IN_SAMPLES,
		                     .rate = rate,
		                     .start = window->start,
		                     .count = count - MIN(count, window->start) };
	return true;
}

/* After pipeline_begin_samples(): how many samples may be left after the downsampling. */
static uint64_t most_samples(const Pipeline *pipeline, const SampleShape *shape)
{
	return limits_samples_at_rate(&pipeline->limits, shape_sample_bytes(shape),
	                              pipeline->timing.rate /
	                                      (double)MAX(1, pipeline->options.downsample));
}

bool pipeline_check_length(Pipeline *pipeline, double samples, const char *remedy, GError **error)
{
	double kept = fmin(samples, (double)pipeline->window.stop) - (double)pipeline->window.start;
	double bytes = kept / (double)MAX(1, pipeline->options.downsample) *
	               (double)shape_sample_bytes(&pipeline->shape);
	double limit = (double)pipeline->limits.sample_bytes;

	return bytes <= limit ||
	       fail(error, ERROR_DATA, "the samples would take %s, and the limit is %s; use %s",
	            si_bytes(bytes).text, si_bytes(limit).text, remedy);
}

static bool counts_samples(const GivenTime *time)
{
	return time->is_given && !given_time_has_unit(time);
}

bool pipeline_begin_ticks(Pipeline *pipeline, const TimeFacts *facts, uint64_t first_tick,
                          GError **error)
{
	const SharedOptions *options = &pipeline->options;
	bool has_own_rate = facts->meaning != TICKS_ARE_DIGITS;
	bool window_comes_last =
		!has_own_rate && (counts_samples(&options->skip) || counts_samples(&options->stop));

	if (!window_comes_last &&
	    !note_result(pipeline, window_init(&pipeline->window, options,
	                                       ratio_exact_value(facts->ticks_per_second),
	                                       first_tick, "tick", error)))
		return false;
	marks_set_window(pipeline->marks, window_comes_last ? first_tick : pipeline->window.start,
	                 pipeline->window.stop, ratio_exact_value(facts->ticks_per_second));
	pipeline->timing = (Timing){ .unit = IN_TICKS,
		                     .ticks = *facts,
		                     .start = has_own_rate ? pipeline->window.start : 0,
		                     .window_comes_last = window_comes_last };
	return true;
}

static TimeFacts time_facts(const Pipeline *pipeline)
{
	const Timing *timing = &pipeline->timing;
	uint64_t downsample = pipeline->options.downsample;
	TimeFacts facts = timing->ticks;

	if (timing->unit == IN_SAMPLES)
		facts = (TimeFacts){ .ticks_per_second = { (uint64_t)round(timing->rate), 1 },
			             .meaning = downsample ? TICKS_ARE_SAMPLES : TICKS_SUGGEST_RATE,
			             .remedies =
			                     "skip= and stop= for a part of the time, or signals= "
			                     "for fewer signals" };
	facts.downsample = downsample;
	return facts;
}

/* Makes the stages that follow the threshold, and returns the first of them. */
static RunSink open_last_stages(Pipeline *pipeline)
{
	const Timing *timing = &pipeline->timing;

	pipeline->feed =
		feed_new(&(FeedTarget){ pipeline->client_shape, pipeline->limits, pipeline->outlet,
	                                &pipeline->cancellation, pipeline->options.glitch_seconds },
	                 timing->window_comes_last ? &pipeline->options : NULL);
	if (timing->unit == IN_TICKS || pipeline_is_too_large(pipeline)) {
		TimeFacts facts = time_facts(pipeline);

		pipeline->timebase =
			timebase_new(&facts, timing->start, pipeline->marks, pipeline->feed);
		return timebase_sink(pipeline->timebase);
	}
	feed_set_timing(pipeline->feed,
	                &(FeedTiming){ timing->rate, pipeline->options.downsample, timing->start,
	                               false, pipeline->marks },
	                NULL);
	return feed_sink(pipeline->feed);
}

static bool start_flowing(Pipeline *pipeline, GError **error)
{
	g_autoptr(Backlog) backlog = g_steal_pointer(&pipeline->backlog);
	RunSink last_stages = open_last_stages(pipeline);

	pipeline->state = PIPELINE_FLOWING;
	pipeline->next = pipeline->threshold ? threshold_sink(pipeline->threshold) : last_stages;
	return (!pipeline->threshold ||
	        threshold_start(pipeline->threshold, backlog, pipeline->first_runs, last_stages,
	                        error)) &&
	       backlog_replay(backlog, UINT64_MAX, pipeline->next, error);
}

static bool flow_if_ready(Pipeline *pipeline, GError **error)
{
	bool is_ready = pipeline->state == PIPELINE_HOLDING &&
	                pipeline->timing.unit != NOT_YET_TIMED &&
	                (!pipeline->threshold || pipeline->backlog->count >= pipeline->first_runs);

	return !is_ready || note_result(pipeline, start_flowing(pipeline, error));
}

static bool pass_on(void *data, uint64_t *runs, size_t count, GError **error)
{
	Pipeline *pipeline = data;

	if (pipeline->state != PIPELINE_FLOWING)
		return note_result(pipeline, backlog_add(pipeline->backlog, runs, count, error)) &&
		       flow_if_ready(pipeline, error);
	return note_result(pipeline, pipeline->next.take(pipeline->next.data, runs, count, error));
}

static bool take(void *data, uint64_t *runs, size_t count, GError **error)
{
	Pipeline *pipeline = data;

	if (pipeline->demand == HAS_FAILED)
		return true;
	count = window_cut_runs(&pipeline->window, &runs, count, shape_run_words(&pipeline->shape));
	return !count || pass_on(pipeline, runs, count, error);
}

RunSink pipeline_sink(Pipeline *pipeline)
{
	return (RunSink){ take, pipeline };
}

/* Whether the reader's samples reach the feed as they are. */
static bool is_direct(const Pipeline *pipeline)
{
	return pipeline->feed && !pipeline->threshold && !pipeline->timebase;
}

bool pipeline_send_block(Pipeline *pipeline, uint8_t *logic, float *const *analog, size_t count,
                         GError **error)
{
	const SampleShape *shape = &pipeline->shape;
	g_autofree float **values = g_new(float *, shape->analog_channels);
	uint64_t before;

	count = window_advance(&pipeline->window, count, &before);
	if (!count || pipeline->demand == HAS_FAILED)
		return true;
	if (!flow_if_ready(pipeline, error))
		return false;
	if (shape->logic_channels)
		logic += before * shape_unitsize(shape);
	for (size_t i = 0; i < shape->analog_channels; i++)
		values[i] = analog[i] + before;
	return (is_direct(pipeline) && feed_try_block(pipeline->feed, logic, values, count)) ||
	       block_send_as_runs(shape, logic, values, count, (RunSink){ pass_on, pipeline },
	                          error);
}

bool pipeline_end_channel(Pipeline *pipeline, size_t channel)
{
	return is_direct(pipeline) && feed_end_channel(pipeline->feed, channel);
}

void pipeline_send_last_state(Pipeline *pipeline, const uint64_t *state)
{
	uint64_t before;

	if (window_advance(&pipeline->window, 1, &before))
		pipeline->last_state =
			g_memdup2(state, shape_state_words(&pipeline->shape) * sizeof(*state));
}

void pipeline_set_tail(Pipeline *pipeline, double seconds)
{
	pipeline->tail_seconds = seconds;
}

Marks *pipeline_marks(Pipeline *pipeline)
{
	return pipeline->marks;
}

Span pipeline_window(const Pipeline *pipeline)
{
	return (Span){ pipeline->window.start, pipeline->window.stop };
}

void pipeline_skip(Pipeline *pipeline, uint64_t length)
{
	pipeline->window.position += length;
}

/* Whether stop=, or the limit of the client's request, has been reached. */
static bool is_past_wanted_part(const Pipeline *pipeline)
{
	return window_is_past(&pipeline->window) ||
	       (pipeline->feed && !feed_wants_more(pipeline->feed));
}

bool pipeline_wants_more(const Pipeline *pipeline)
{
	const Cancellation *cancellation = &pipeline->cancellation;

	return pipeline->demand == WANTS_MORE && !is_past_wanted_part(pipeline) &&
	       !cancellation->is_requested &&
	       !(cancellation->on_interrupt == INTERRUPT_ENDS_READING && interrupt_is_requested());
}

void pipeline_end_reading(Pipeline *pipeline)
{
	pipeline->demand = MAX(pipeline->demand, HAS_ENOUGH);
}

PipelineState pipeline_state(const Pipeline *pipeline)
{
	return pipeline->state;
}

double pipeline_file_rate(const Pipeline *pipeline)
{
	return pipeline->timing.rate;
}

bool pipeline_is_too_large(const Pipeline *pipeline)
{
	const Timing *timing = &pipeline->timing;

	return timing->rate >= 1 && timing->rate <= MAX_RATE &&
	       timing->count / MAX(1, pipeline->options.downsample) >
	               most_samples(pipeline, &pipeline->client_shape);
}

bool pipeline_choose_thresholds(Pipeline *pipeline, bool must, GError **error)
{
	if (pipeline->state != PIPELINE_CHOOSING_CHANNELS || (!must && !pipeline->backlog->count))
		return true;
	return plan_thresholds(pipeline, error);
}

ChannelPlan *pipeline_take_plan(Pipeline *pipeline)
{
	return g_steal_pointer(&pipeline->client_plan);
}

bool pipeline_connect(Pipeline *pipeline, const BusOutlet *outlet, GError **error)
{
	pipeline->outlet = *outlet;
	pipeline->state = PIPELINE_HOLDING;
	return pipeline->demand == HAS_FAILED || flow_if_ready(pipeline, error);
}

void pipeline_flush(Pipeline *pipeline)
{
	if (pipeline->feed)
		feed_flush(pipeline->feed);
}

static bool deliver_rest(Pipeline *pipeline, GError **error)
{
	const uint64_t *last_state = pipeline->last_state;

	if (!window_check_end(&pipeline->window, error) ||
	    (pipeline->state == PIPELINE_HOLDING && !start_flowing(pipeline, error)))
		return false;
	if (last_state && pipeline->threshold)
		last_state = threshold_convert(pipeline->threshold, last_state);
	if ((pipeline->timebase && !timebase_finish(pipeline->timebase, last_state, error)) ||
	    !feed_finish(pipeline->feed, last_state, error))
		return false;
	if (pipeline->threshold)
		threshold_end(pipeline->threshold);
	if (pipeline_wants_more(pipeline))
		feed_set_tail(pipeline->feed, pipeline->tail_seconds);
	return true;
}

bool pipeline_finish(Pipeline *pipeline, GError **error)
{
	bool is_fine = pipeline->timing.unit == NOT_YET_TIMED || pipeline->demand == HAS_FAILED ||
	               pipeline->cancellation.is_requested ||
	               note_result(pipeline, deliver_rest(pipeline, error));

	return (!pipeline->feed || feed_end(pipeline->feed, is_fine ? error : NULL)) && is_fine;
}

bool pipeline_has_whole_window(const Pipeline *pipeline)
{
	return pipeline->demand != HAS_FAILED && is_past_wanted_part(pipeline);
}

void pipeline_set_interrupt_effect(Pipeline *pipeline, InterruptEffect effect)
{
	pipeline->cancellation.on_interrupt = effect;
}

void pipeline_cancel(Pipeline *pipeline)
{
	pipeline->cancellation.is_requested = true;
}
