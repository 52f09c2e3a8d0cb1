/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/feed.h"

#include <math.h>

#include "base/duration.h"
#include "base/error.h"
#include "base/log.h"
#include "base/si.h"
#include "bus/path.h"
#include "input/stages/channel-plan.h"
#include "input/stages/gap-cutter.h"
#include "input/stages/mark-sender.h"
#include "input/stages/run-filters.h"
#include "input/stages/window.h"
#include "input/timebase/sampling.h"

#define NOTEWORTHY_RATE_ERROR 1e-3
#define MOST_RATE_ERROR 1e-2
#define SLOW_RATE_TOLERANCE 2e-5
#define MOST_TAIL_SAMPLES 0x1p28

struct Feed {
	SampleShape shape;
	ClientLimits limits;
	BusOutlet outlet;
	Cancellation *cancellation;
	const SharedOptions *late_window;
	Window window;
	Path *path; /* NULL until the first sample */
	double glitch_seconds;
	FeedTiming timing;
	uint64_t samplerate;
	/* sigrok's rates are whole hertz, so slow samples may be sent several times. */
	uint64_t repeat;
	uint64_t room; /* samples left below the limit */
	MarkSender sender;
	GapCutter *cutter; /* only before a deglitcher */
	GHashTable *ended; /* of analog channels, and NULL for the logic */
	RunFilters filters;
};

Feed *feed_new(const FeedTarget *target, const SharedOptions *late_window)
{
	Feed *feed = g_new0(Feed, 1);

	feed->shape = target->shape;
	feed->limits = target->limits;
	feed->outlet = target->outlet;
	feed->cancellation = target->cancellation;
	feed->glitch_seconds = target->glitch_seconds;
	feed->late_window = late_window;
	feed->window = OPEN_WINDOW;
	feed->ended = g_hash_table_new(NULL, NULL);
	return feed;
}

void feed_free(Feed *feed)
{
	if (!feed)
		return;
	path_free(feed->path);
	g_hash_table_unref(feed->ended);
	run_filters_clear(&feed->filters);
	gap_cutter_free(feed->cutter);
	g_free(feed);
}

static void set_samplerate(Feed *feed)
{
	uint64_t downsample = feed->timing.downsample;
	double rate = feed->timing.rate / (double)downsample;
	bool is_slow = rate > 0 && rate < 1;

	feed->repeat = 1;
	if (is_slow || fabs(round(rate) - rate) > rate * MOST_RATE_ERROR)
		feed->repeat = whole_rate_factor(
			rate, 1, is_slow ? SLOW_RATE_TOLERANCE : NOTEWORTHY_RATE_ERROR);
	rate *= (double)feed->repeat;
	/* Stock sigrok rounds a downsampled rate down. */
	feed->samplerate =
		(uint64_t)(downsample > 1 && rate > 1 / NOTEWORTHY_RATE_ERROR ? rate + 1e-3
	                                                                      : round(rate));
	if (feed->repeat > 1)
		log_notice("sigrok has %s: each sample is repeated %" PRIu64
		           " times at %s, which keeps the true duration",
		           is_slow ? "no rate below 1 Hz" : "only whole rates", feed->repeat,
		           si((double)feed->samplerate, "Hz").text);
	else if (fabs((double)feed->samplerate - rate) > rate * NOTEWORTHY_RATE_ERROR)
		log_notice("the rate of %s is rounded to %" PRIu64
		           " Hz, as sigrok needs whole hertz; "
		           "times are off by %.2g%%",
		           si(rate, "Hz").text, feed->samplerate,
		           fabs((double)feed->samplerate / rate - 1) * 100);
}

static void set_up_marks(Feed *feed)
{
	const FeedTiming *timing = &feed->timing;

	if (feed->window.start)
		marks_start_time(timing->marks)->skipped +=
			(long double)feed->window.start / timing->rate;
	if (feed->filters.deglitcher)
		feed->cutter = gap_cutter_new(&feed->shape, timing->marks);
	feed->sender =
		(MarkSender){ .marks =
		                      feed->cutter ? gap_cutter_marks(feed->cutter) : timing->marks,
		              .shape = feed->shape,
		              .scale = { timing->rate, timing->downsample,
		                         (timing->start + feed->window.start) % timing->downsample,
		                         feed->repeat },
		              .cancellation = feed->cancellation };
}

bool feed_set_timing(Feed *feed, const FeedTiming *timing, GError **error)
{
	if (feed->late_window &&
	    !window_init(&feed->window, feed->late_window, timing->rate, 0, "sample", error))
		return false;
	feed->timing = *timing;
	feed->timing.downsample = MAX(1, timing->downsample);
	feed->filters.factor = feed->timing.downsample;
	if (feed->timing.downsample > 1 || timing->has_empty_runs)
		feed->filters.downsampler = downsampler_new(&feed->shape, feed->timing.downsample,
		                                            timing->start + feed->window.start);
	if (feed->glitch_seconds > 0 && !feed->shape.logic_channels)
		log_notice("deglitch= has no effect, as there is no logic channel; threshold= "
		           "makes one");
	else if (feed->glitch_seconds > 0)
		feed->filters.deglitcher = deglitcher_new(
			&feed->shape, duration_in_whole_samples(feed->glitch_seconds, timing->rate),
			NULL);
	set_samplerate(feed);
	feed->room = limits_samples_at_rate(&feed->limits, shape_sample_bytes(&feed->shape),
	                                    (double)feed->samplerate);
	set_up_marks(feed);
	return true;
}

/* Returns how many of the runs stay within the limit. */
static size_t take_room(Feed *feed, uint64_t *runs, size_t count)
{
	size_t run_words = shape_run_words(&feed->shape), taken = 0;
	uint64_t repeat = feed->repeat, room = feed->room / repeat;

	for (; taken < count && runs[RUN_LENGTH] <= room; taken++, runs += run_words) {
		room -= runs[RUN_LENGTH];
		runs[RUN_LENGTH] *= repeat;
	}
	feed->room = room * repeat;
	return taken;
}

static bool is_feed_cancelled(void *feed)
{
	return cancellation_poll(((Feed *)feed)->cancellation);
}

static void deliver_unless_ended(void *data, const struct sr_datafeed_packet *packet,
                                 const PacketNote *note)
{
	const Feed *feed = data;
	const struct sr_datafeed_analog *analog =
		packet->type == SR_DF_ANALOG ? packet->payload : NULL;

	if ((!analog && packet->type != SR_DF_LOGIC) ||
	    !g_hash_table_contains(feed->ended, analog ? analog->meaning->channels->data : NULL))
		feed->outlet.deliver(feed->outlet.data, packet, note);
}

static bool open_path(Feed *feed, GError **error)
{
	BusOutlet outlet = feed->outlet;

	outlet.deliver = deliver_unless_ended;
	outlet.is_cancelled = is_feed_cancelled;
	outlet.data = feed;
	if (!feed->path)
		feed->path = path_new(&feed->shape, feed->samplerate, &outlet, error);
	if (feed->path)
		path_open(feed->path);
	return feed->path;
}

/* The usual batch fits as a whole, which is checked without a branch for each run. */
static bool send_whole_batch(Feed *feed, const uint64_t *runs, size_t count)
{
	size_t run_words = shape_run_words(&feed->shape);
	uint64_t any_bits = 0, total = 0;

#pragma GCC unroll 8
	for (size_t i = 0; i < count; i++) {
		any_bits |= runs[i * run_words + RUN_LENGTH];
		total += runs[i * run_words + RUN_LENGTH];
	}
	/* Lengths below 2^32 cannot overflow the sum. */
	if (any_bits > UINT32_MAX || total > feed->room ||
	    !mark_sender_passes(&feed->sender, total))
		return false;
	feed->room -= total;
	if (any_bits == 1 && total == count)
		path_send_samples(feed->path, runs, count);
	else
		path_send_runs(feed->path, runs, count);
	return true;
}

static bool send_runs(Feed *feed, RunList list, GError **error)
{
	uint64_t *runs = list.runs;
	size_t count = list.count;

	if (!count)
		return true;
	if (!marks_check(feed->timing.marks, error))
		return false;
	if (feed->path && feed->repeat == 1 && send_whole_batch(feed, runs, count))
		return true;

	size_t taken = take_room(feed, runs, count);

	if (taken && !open_path(feed, error))
		return false;
	if (taken)
		mark_sender_send_runs(&feed->sender, feed->path, runs, taken);
	if (taken < count && feed_wants_more(feed))
		return fail(error, ERROR_DATA,
		            "the samples go past the limit of %s; use downsample= or signals= to "
		            "have fewer",
		            si_bytes((double)feed->limits.sample_bytes).text);
	return true;
}

static bool drain_filters(Feed *feed, GError **error)
{
	return send_runs(feed, run_filters_drain(&feed->filters), error);
}

static bool pass_on(Feed *feed, uint64_t *runs, size_t count, GError **error)
{
	RunList rest = { runs, count };

	if (!count || cancellation_poll(feed->cancellation))
		return true;
	if (!feed->cutter)
		return send_runs(feed, run_filters_take(&feed->filters, rest), error);
	while (rest.count)
		if ((gap_cutter_pass_marks(feed->cutter) && !drain_filters(feed, error)) ||
		    !send_runs(
			    feed,
			    run_filters_take(&feed->filters, gap_cutter_cut(feed->cutter, &rest)),
			    error))
			return false;
	if (!feed_wants_more(feed) || deglitcher_check(feed->filters.deglitcher, error))
		return true;
	/* Their levels are not settled, so the runs that wait are dropped. */
	deglitcher_drain(feed->filters.deglitcher);
	return false;
}

static bool take(void *data, uint64_t *runs, size_t count, GError **error)
{
	Feed *feed = data;

	count = window_cut_runs(&feed->window, &runs, count, shape_run_words(&feed->shape));
	return pass_on(feed, runs, count, error);
}

RunSink feed_sink(Feed *feed)
{
	return (RunSink){ take, feed };
}

/* Whether samples reach the client as they are handed on, with no stage that needs runs. */
static bool is_direct(const Feed *feed)
{
	return !feed->outlet.request && !feed->filters.deglitcher;
}

bool feed_try_block(Feed *feed, uint8_t *logic, float *const *analog, size_t count)
{
	if (!is_direct(feed) || feed->timing.downsample > 1 || feed->repeat > 1 ||
	    count > feed->room)
		return false;
	feed->room -= count;
	open_path(feed, NULL);
	mark_sender_send_block(&feed->sender, feed->path, logic, analog, count);
	return true;
}

static bool complete_group(Feed *feed, GError **error)
{
	return send_runs(feed, run_filters_complete_group(&feed->filters), error);
}

/* The state lasts for one sample of the file, and then to the end of that sample's group. */
static bool send_one_sample(Feed *feed, const uint64_t *state, GError **error)
{
	g_autofree uint64_t *run = g_new(uint64_t, shape_run_words(&feed->shape));

	run[RUN_LENGTH] = 1;
	memcpy(run + RUN_STATE, state, shape_state_words(&feed->shape) * sizeof(*state));
	return pass_on(feed, run, 1, error) && drain_filters(feed, error) &&
	       complete_group(feed, error);
}

bool feed_finish(Feed *feed, const uint64_t *last_state, GError **error)
{
	uint64_t before;

	return (!last_state || !window_advance(&feed->window, 1, &before) ||
	        send_one_sample(feed, last_state, error)) &&
	       window_check_end(&feed->window, error) && marks_check(feed->timing.marks, error);
}

void feed_set_tail(Feed *feed, double seconds)
{
	double length = fmin(seconds * (double)feed->samplerate,
	                     fmin(MOST_TAIL_SAMPLES, (double)feed->room));

	if (!feed->path || length < 1 || window_is_past(&feed->window) ||
	    !path_set_tail(feed->path, (uint64_t)length))
		return;
	log_notice("the file ends at its last change, so decoders see its last levels go on for %s",
	           si(floor(length) / (double)feed->samplerate, "s").text);
}

bool feed_end_channel(Feed *feed, size_t channel)
{
	if (!is_direct(feed))
		return false;
	open_path(feed, NULL);
	path_flush(feed->path);
	g_hash_table_add(feed->ended,
	                 channel == ALL_LOGIC ? NULL : feed->outlet.analog[channel].channel);
	return true;
}

void feed_flush(Feed *feed)
{
	if (feed->path)
		path_flush(feed->path);
}

bool feed_wants_more(const Feed *feed)
{
	return !feed->path || path_wants_more(feed->path);
}

bool feed_end(Feed *feed, GError **error)
{
	g_autoptr(GError) fault = NULL;
	bool was_stopped = feed->cancellation->is_requested || interrupt_is_requested();

	/* Input shorter than one downsampled sample still gives one. */
	if (drain_filters(feed, &fault) && !feed->path)
		complete_group(feed, &fault);
	run_filters_end(&feed->filters);
	if (feed->cutter)
		gap_cutter_pass_marks(feed->cutter);
	if (feed->path) {
		mark_sender_end(&feed->sender, feed->path);
		path_end(feed->path, was_stopped ? SOURCE_WAS_STOPPED : SOURCE_IS_EXHAUSTED,
		         &fault);
	}
	if (!fault)
		return true;
	g_propagate_error(error, g_steal_pointer(&fault));
	return false;
}

const SampleShape *feed_shape(const Feed *feed)
{
	return &feed->shape;
}

const ClientLimits *feed_limits(const Feed *feed)
{
	return &feed->limits;
}
