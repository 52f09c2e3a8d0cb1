/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/gap-watch.h"

#include "base/error.h"
#include "hardware/scanaplus/protocol.h"

/* How far the device's crystal and the computer's may differ. */
#define MAX_DRIFT 500e-6

enum {
	/* An arrival that is no later than this proves that the stream before it is whole. */
	TIMELY_US = 1000,
	/* Late arrivals are judged in windows that have both this length and this many. */
	WINDOW_US = 250000,
	WINDOW_ARRIVALS = 16,
	/* Fewer have to do where no more will come. */
	LAST_WINDOW_ARRIVALS = 4,
	/* A step in the lag is a loss if it exceeds the noise by this much for one window, */
	LARGE_STEP_US = 10000,
	/* or by this much once the doubt has lasted for PATIENCE_US. */
	SMALL_STEP_US = 2000,
	PATIENCE_US = G_USEC_PER_SEC,
	MAX_NOISE_US = 50000,
};

static int64_t lag_of(StreamPlace place, int64_t now)
{
	return now - (int64_t)(place.samples / (SCANAPLUS_SAMPLERATE / G_USEC_PER_SEC));
}

bool gap_watch_has_found_gap(const GapWatch *watch)
{
	return watch->state == GAP_OVERRUN || watch->state == GAP_STALL;
}

static void accept(GapWatch *watch, StreamPlace place)
{
	watch->state = GAP_NONE;
	watch->sound = place;
}

static void begin_doubt(GapWatch *watch, GapState state)
{
	watch->state = state;
	watch->doubt_start = watch->last_arrival;
	watch->window = (LagWindow){ 0 };
}

static void add_to_window(LagWindow *window, StreamPlace place, int64_t now)
{
	int64_t lag = lag_of(place, now);

	if (!window->arrivals++)
		*window = (LagWindow){ now, 1, lag, lag, place, 0 };
	if (lag <= window->least_lag) {
		window->least_lag = lag;
		window->place_of_least = place;
	}
	window->noise = CLAMP(window->last_lag - lag, window->noise, MAX_NOISE_US);
	window->last_lag = lag;
}

static bool has_step(const GapWatch *watch, int64_t size)
{
	return (double)(watch->window.least_lag - watch->window.noise - size) > watch->usual_lag;
}

static void judge_window(GapWatch *watch)
{
	bool is_out_of_patience = watch->last_arrival - watch->doubt_start >= PATIENCE_US;

	if (watch->state == GAP_IF_DRY) {
		watch->state = GAP_STALL;
	} else if (has_step(watch, is_out_of_patience ? SMALL_STEP_US : LARGE_STEP_US)) {
		watch->state = GAP_OVERRUN;
	} else if (is_out_of_patience) {
		/* The usual lag stays, so that steps that are too small one by one add up. */
		watch->sound = watch->window.place_of_least;
		begin_doubt(watch, GAP_IF_LATE);
	} else {
		watch->window = (LagWindow){ 0 };
	}
}

/* Whether this lag leaves no room for a loss. */
static bool is_timely(const GapWatch *watch, int64_t lag, bool has_waited)
{
	if (watch->state == GAP_IF_DRY)
		return (double)lag <= watch->usual_lag;
	/* The first lag has none to be compared with, and is left to the next arrival. */
	return watch->has_usual_lag ? (double)lag <= watch->usual_lag + TIMELY_US : !has_waited;
}

/* The usual lag is the least one, but it may rise as fast as the clocks can drift apart. */
static void follow_lag(GapWatch *watch, int64_t lag, int64_t now, bool has_waited)
{
	/* No sample was taken before the reading began, however early it seems to have come. */
	double possible_lag = MAX((double)lag, -MAX_DRIFT * (double)now);

	if (watch->has_usual_lag) {
		watch->usual_lag = MIN(watch->usual_lag, possible_lag);
	} else if (has_waited && watch->state != GAP_IF_DRY) {
		watch->has_usual_lag = true;
		watch->usual_lag = possible_lag;
	}
}

void gap_watch_arrival(GapWatch *watch, StreamPlace place, int64_t now, bool has_waited)
{
	if (gap_watch_has_found_gap(watch))
		return;
	/* The warm-up and a silent device tell nothing of the lag. */
	if (place.samples == watch->last_samples) {
		if (watch->state == GAP_NONE)
			accept(watch, place);
		return;
	}
	if (watch->has_usual_lag)
		watch->usual_lag += MAX_DRIFT * (double)(now - watch->last_arrival);
	watch->last_arrival = now;
	watch->last_samples = place.samples;

	int64_t lag = lag_of(place, now);

	if (is_timely(watch, lag, has_waited))
		accept(watch, place);
	else if (watch->state == GAP_NONE)
		begin_doubt(watch, GAP_IF_LATE);
	follow_lag(watch, lag, now, has_waited);
	if (watch->state == GAP_NONE)
		return;
	add_to_window(&watch->window, place, now);
	if (watch->window.arrivals >= WINDOW_ARRIVALS && now - watch->window.start >= WINDOW_US)
		judge_window(watch);
}

static void judge_lateness_now(GapWatch *watch, StreamPlace place)
{
	if (watch->state == GAP_IF_LATE && watch->window.arrivals >= LAST_WINDOW_ARRIVALS &&
	    has_step(watch, LARGE_STEP_US))
		watch->state = GAP_OVERRUN;
	else if (watch->state == GAP_IF_LATE || watch->state == GAP_NONE)
		accept(watch, place);
}

void gap_watch_ran_dry(GapWatch *watch, StreamPlace place, bool was_full)
{
	/* A device that is starting up may send short packets: it has had nothing more to send. */
	if (!was_full && !watch->has_usual_lag)
		return;
	judge_lateness_now(watch, place);
	if (watch->state == GAP_NONE)
		begin_doubt(watch, GAP_IF_DRY);
}

void gap_watch_end(GapWatch *watch, StreamPlace place)
{
	/* A stream that fails at its very start has given too little to judge by. */
	bool is_judged = watch->has_usual_lag || watch->window.arrivals >= LAST_WINDOW_ARRIVALS;

	if (watch->state == GAP_IF_DRY)
		watch->state = is_judged && place.bytes > watch->sound.bytes ? GAP_STALL : GAP_NONE;
	judge_lateness_now(watch, place);
}

bool gap_watch_check(const GapWatch *watch, GError **error)
{
	if (!gap_watch_has_found_gap(watch))
		return true;
	return fail(error, ERROR_IO, "the ScanaPLUS lost samples %.6f s after its start, as %s",
	            (double)watch->sound.samples / SCANAPLUS_SAMPLERATE,
	            watch->state == GAP_STALL
	                    ? "the computer did not read from it in time; close busy programs, "
	                      "and do not suspend this one"
	                    : "the signals change faster than USB carries them; ground unused "
	                      "inputs, leave out fast clocks, and use a port that shares no hub");
}
