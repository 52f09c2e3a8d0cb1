/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/gate/gate.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/log.h"
#include "base/words.h"
#include "bus/gate/loss-watch.h"
#include "bus/triggers/trigger.h"

struct Gate {
	uint64_t source_rate, downsample, limit, wanted_frames;
	Downsampler *downsampler; /* or NULL */
	Frames frames;
	CaptureClock clock;

	uint64_t origin; /* the true number of the source's first sample since the last gap */

	bool awaits_stop;
	Trigger *trigger;         /* or NULL */
	bool sees_full_rate;      /* a pattern does; stages alone see the capture's samples */
	uint64_t armed_from;      /* in the samples that the trigger sees */
	bool owes_source_trigger; /* a file's trigger mark came while no frame was open */

	LossWatch loss_watch;
	size_t next_loss; /* among the downsampler's */
};

static uint64_t saturated_product(uint64_t a, uint64_t b)
{
	return (uint64_t)MIN((Uint128)a * b, UINT64_MAX);
}

static bool set_up_stop(Gate *gate, const CaptureRequest *request, GError **error)
{
	if (!gate->limit)
		return fail(error, ERROR_ARGUMENT,
		            "the pattern stop needs --time or --samples, to say how much to keep");
	if (request->trigger || gate->wanted_frames > 1)
		return fail(error, ERROR_ARGUMENT,
		            "the pattern stop fires once, at the end, so it cannot have %s as well",
		            request->trigger ? "a channel's trigger" : "several frames");
	if (request->settings.capture_ratio % 100)
		log_notice("no samples follow a stop, so the capture ratio is taken as 100");
	gate->awaits_stop = true;
	gate->frames.history = history_new(&gate->frames.shape, gate->limit);
	return true;
}

static bool set_up_trigger(Gate *gate, const CaptureRequest *request, GError **error)
{
	const TriggerPattern *pattern = &request->settings.pattern;
	TriggerSource source = { .channels = request->channels,
		                 .samplerate = gate->source_rate,
		                 .decoders = request->decoders,
		                 .inverts = request->inverts,
		                 .inverted_channels = request->inverted_channels };

	if (pattern->is_stop)
		return set_up_stop(gate, request, error);
	if (!pattern->kind && !request->trigger)
		return true;
	gate->sees_full_rate = pattern->kind;
	gate->trigger = trigger_new(&gate->frames.shape, request->trigger, pattern, &source, error);
	gate->frames.history =
		history_new(&gate->frames.shape, (uint64_t)((Uint128)gate->limit *
	                                                    request->settings.capture_ratio / 100));
	return gate->trigger;
}

static bool set_up_length(Gate *gate, const CaptureSettings *settings, GError **error)
{
	uint64_t rate = settings->samplerate ? settings->samplerate : gate->source_rate;

	if (!gate->source_rate && (rate || settings->limit_seconds > 0))
		return fail(error, ERROR_ARGUMENT,
		            "%s needs a sample rate, and the file gives none",
		            rate ? "a lower samplerate" : "--time");
	if (rate && !lower_rate_check(rate, gate->source_rate, error))
		return false;
	gate->downsample = rate ? gate->source_rate / rate : 1;
	gate->limit = capture_settings_limit(settings, rate);
	gate->wanted_frames = MAX(1, settings->limit_frames);
	gate->frames.length = gate->limit ? gate->limit : UINT64_MAX;
	gate->frames.is_marked = settings->limit_frames;
	return gate->limit || !settings->limit_frames ||
	       fail(error, ERROR_ARGUMENT, "frames need a length: give --time or --samples too");
}

static void set_up_lower_rate(Gate *gate, const GSList *channels)
{
	gate->downsampler = downsampler_new(&gate->frames.shape, gate->downsample, 0);
	loss_watch_init(&gate->loss_watch, &gate->frames.shape, channels,
	                (double)gate->source_rate / (double)gate->downsample);
	if (gate->trigger && !gate->sees_full_rate)
		gate->loss_watch.trigger_channels = trigger_stage_channels(gate->trigger);
}

Gate *gate_new(const SampleShape *shape, uint64_t source_rate, const CaptureRequest *request,
               GError **error)
{
	Gate *gate = g_new0(Gate, 1);

	gate->source_rate = source_rate;
	gate->frames.shape = *shape;
	gate->frames.piece = g_new(uint64_t, shape_run_words(shape));
	if (!set_up_length(gate, &request->settings, error) ||
	    !set_up_trigger(gate, request, error)) {
		gate_free(gate);
		return NULL;
	}
	if (gate->downsample > 1)
		set_up_lower_rate(gate, request->channels);
	return gate;
}

void gate_free(Gate *gate)
{
	if (!gate)
		return;
	downsampler_free(gate->downsampler);
	loss_watch_clear(&gate->loss_watch);
	trigger_free(gate->trigger);
	history_free(gate->frames.history);
	g_free(gate->frames.piece);
	g_free(gate);
}

void gate_connect(Gate *gate, Bus *bus)
{
	gate->frames.bus = bus;
}

void gate_set_start_time(Gate *gate, int64_t start_ns)
{
	gate->clock = (CaptureClock){ .has_start = true, .start_ns = start_ns };
}

static bool advance(Gate *gate, uint64_t position, GError **error)
{
	for (; gate->downsampler && gate->next_loss < downsampler_loss_count(gate->downsampler);
	     gate->next_loss++) {
		LostPulse loss = downsampler_loss(gate->downsampler, gate->next_loss);

		if (loss.sample >= position)
			break;
		loss_watch_take(&gate->loss_watch, &gate->frames, loss);
	}
	return frames_advance(&gate->frames, position, error);
}

/* The time of one of the source's samples since the last gap. */
static Uint128 nanoseconds_at(const Gate *gate, uint64_t sample)
{
	return (Uint128)(gate->origin + sample) * SR_GHZ(1) / gate->source_rate;
}

static char *time_text(const Gate *gate, uint64_t sample)
{
	if (!gate->source_rate)
		return g_strdup_printf("sample %" PRIu64, gate->origin + sample);

	Uint128 time = nanoseconds_at(gate, sample);

	return g_strdup_printf("%" PRIu64 ".%09" PRIu64 " s", (uint64_t)(time / SR_GHZ(1)),
	                       (uint64_t)(time % SR_GHZ(1)));
}

static void report_next_frame(const Gate *gate, bool has_trigger, uint64_t trigger_source_sample)
{
	const Frames *frames = &gate->frames;
	g_autofree char *start = time_text(gate, frames_next_start(frames) * gate->downsample);
	g_autofree char *trigger = time_text(gate, trigger_source_sample);

	log_result("frame %" PRIu64 " of %" PRIu64 " begins at %s%s%s (sample %" PRIu64
	           " of the capture)",
	           frames->begun + 1, gate->wanted_frames, start,
	           has_trigger ? ", trigger at " : "", has_trigger ? trigger : "",
	           frames->samples_sent);
}

/* Frames keep the source's clock. A capture without them starts with its first sample. */
static void start_clock(const Gate *gate)
{
	const Frames *frames = &gate->frames;
	bool is_shifted = !frames->is_marked && !frames->is_in_source_frame && gate->source_rate;
	Uint128 wait =
		is_shifted ? nanoseconds_at(gate, frames_next_start(frames) * gate->downsample) : 0;

	if (gate->clock.has_start)
		bus_set_start_time(frames->bus, gate->clock.start_ns + (int64_t)wait);
}

static bool has_own_trigger(const Gate *gate)
{
	return gate->trigger || gate->awaits_stop;
}

static bool begin_frame(Gate *gate, uint64_t source_sample, GError **error)
{
	bool has_trigger = has_own_trigger(gate) || gate->owes_source_trigger;

	gate->owes_source_trigger = false;
	if (gate->frames.is_marked)
		report_next_frame(gate, has_own_trigger(gate), source_sample);
	start_clock(gate);
	if (!frames_begin(&gate->frames, has_trigger, error))
		return false;
	loss_watch_look_back(&gate->loss_watch, &gate->frames);
	return true;
}

static bool wants_another_frame(const Gate *gate)
{
	return gate->frames.begun < gate->wanted_frames;
}

/* Without a trigger, a frame begins with the first sample after the one before. */
static bool cut_adjoining_frames(Gate *gate, GError **error)
{
	Frames *frames = &gate->frames;

	while (frames->run_count && (frames->is_open || wants_another_frame(gate))) {
		if (!frames->is_open && !begin_frame(gate, 0, error))
			return false;
		if (!advance(gate, frames->end, error))
			return false;
	}
	return true;
}

static bool cut_triggered_frames(Gate *gate, GError **error)
{
	uint64_t seen_per_sample = gate->sees_full_rate ? gate->downsample : 1, fired;

	while (wants_another_frame(gate) && trigger_find(gate->trigger, gate->armed_from, &fired)) {
		uint64_t point = fired / seen_per_sample;

		if (!advance(gate, point, error) ||
		    !begin_frame(gate, fired * (gate->downsample / seen_per_sample), error))
			return false;
		/* A frame that lies wholly before its trigger ends at that very sample. */
		gate->armed_from =
			saturated_product(MAX(gate->frames.end, point + 1), seen_per_sample);
		if (!wants_another_frame(gate)) {
			g_clear_pointer(&gate->frames.history, history_free);
			gate->loss_watch.trigger_channels = NULL;
		}
	}
	return advance(gate, UINT64_MAX, error);
}

bool gate_pass(Gate *gate, const uint64_t *runs, size_t count, GError **error)
{
	RunList kept = { (uint64_t *)runs, count };

	if (gate->downsampler)
		kept = downsampler_take(gate->downsampler, runs, count);
	gate->next_loss = 0;
	frames_feed(&gate->frames, kept.runs, kept.count);
	if (gate->awaits_stop)
		return advance(gate, UINT64_MAX, error);
	if (!gate->trigger)
		return cut_adjoining_frames(gate, error);
	if (wants_another_frame(gate))
		trigger_feed(gate->trigger, gate->sees_full_rate ? runs : kept.runs,
		             gate->sees_full_rate ? count : kept.count);
	return cut_triggered_frames(gate, error);
}

static void pass_gap(Gate *gate, uint64_t true_start)
{
	if (gate->frames.is_marked && gate->frames.is_open)
		log_notice("frame %" PRIu64
		           " is shorter than the limit, as the file has a gap there",
		           gate->frames.begun);
	frames_pass_gap(&gate->frames, true_start / gate->downsample);
	gate->origin = true_start;
	gate->armed_from = 0;
	gate->loss_watch.has_loss = false;
	if (gate->trigger)
		trigger_restart(gate->trigger);
	if (gate->downsampler) {
		downsampler_free(gate->downsampler);
		gate->downsampler = downsampler_new(&gate->frames.shape, gate->downsample, 0);
	}
}

void gate_take_mark(Gate *gate, SourceMark mark)
{
	if (mark.kind == SOURCE_FRAME_BEGIN && mark.follows_gap)
		pass_gap(gate, mark.true_start);
	if (mark.kind != SOURCE_TRIGGER)
		frames_follow_source(&gate->frames, mark.kind == SOURCE_FRAME_BEGIN);
	else if (has_own_trigger(gate))
		return;
	else if (gate->frames.is_open)
		bus_send_trigger(gate->frames.bus);
	else
		gate->owes_source_trigger = true;
}

bool gate_finish(Gate *gate, GError **error)
{
	bool is_sent = !gate->awaits_stop || !gate->frames.position ||
	               begin_frame(gate, gate->frames.position * gate->downsample, error);

	gate->awaits_stop = false;
	frames_end(&gate->frames);
	return is_sent;
}

static GateState state_of(const Gate *gate)
{
	if (gate->awaits_stop)
		return GATE_AWAITS_STOP;
	if (gate->frames.whole == gate->wanted_frames)
		return GATE_HAS_ENOUGH;
	return gate->trigger && !gate->frames.is_open ? GATE_AWAITS_TRIGGER : GATE_PASSES;
}

GateFigures gate_figures(const Gate *gate)
{
	uint64_t samples = saturated_product(gate->frames.length, gate->wanted_frames);

	return (GateFigures){
		.state = state_of(gate),
		.samplerate = gate->source_rate / gate->downsample,
		.limit = gate->limit,
		.wanted_frames = gate->frames.is_marked ? gate->wanted_frames : 0,
		.samples_sent = gate->frames.samples_sent,
		.whole_frames = gate->frames.whole,
		.samples_needed =
			has_own_trigger(gate) ? 0 : saturated_product(samples, gate->downsample),
		.short_of_whole_sample =
			gate->downsampler ? downsampler_open_group(gate->downsampler).missing : 0,
	};
}
