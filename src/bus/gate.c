/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/gate.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/log.h"
#include "base/words.h"
#include "bus/loss-watch.h"

struct Gate {
	uint64_t wanted_frames, downsample, device_rate;
	Downsampler *downsampler; /* or NULL */
	Frames frames;

	bool awaits_stop;
	Trigger *trigger;    /* or NULL */
	bool sees_full_rate; /* a pulse trigger does; any other sees the capture's samples */
	uint64_t armed_from; /* in the samples that the trigger sees */

	LossWatch loss_watch;
	const LostPulse *losses; /* those of the present runs that lie ahead */
	size_t loss_count;
};

static uint64_t saturated_product(uint64_t a, uint64_t b)
{
	return (uint64_t)MIN((Uint128)a * b, UINT64_MAX);
}

static bool set_up_stop(Gate *gate, const GateSettings *settings, GError **error)
{
	if (!settings->limit)
		return fail(error, ERROR_ARGUMENT,
		            "the pattern stop needs --time or --samples, to say how much to keep");
	if (settings->trigger || settings->frames > 1)
		return fail(error, ERROR_ARGUMENT,
		            "the pattern stop fires once, at the end, so it cannot have %s as well",
		            settings->trigger ? "a channel's trigger" : "several frames");
	if (settings->capture_ratio % 100)
		log_notice("no samples follow a stop, so the capture ratio is taken as 100");
	gate->awaits_stop = true;
	gate->frames.history = history_new(settings->limit);
	return true;
}

static bool set_up_trigger(Gate *gate, const GateSettings *settings, GError **error)
{
	const TriggerPattern *pattern = settings->pattern;
	Pulse pulse;

	if (pattern && pattern->kind == PATTERN_IS_STOP)
		return set_up_stop(gate, settings, error);
	gate->sees_full_rate = pattern && pattern->kind == PATTERN_IS_PULSE;
	if (!gate->sees_full_rate && !settings->trigger)
		return true;
	if (gate->sees_full_rate &&
	    !trigger_pattern_pulse(pattern, settings->channels, &pulse, error))
		return false;
	gate->trigger = trigger_new(settings->trigger, gate->sees_full_rate ? &pulse : NULL, error);
	gate->frames.history =
		history_new((uint64_t)((Uint128)settings->limit * settings->capture_ratio / 100));
	return gate->trigger;
}

static void set_up_lower_rate(Gate *gate, const GSList *channels)
{
	LossWatch *watch = &gate->loss_watch;

	gate->downsampler = downsampler_new(gate->downsample);
	watch->channels = channels;
	watch->samplerate = (double)gate->device_rate / (double)gate->downsample;
	for (; channels; channels = channels->next) {
		const struct sr_channel *channel = channels->data;

		if (channel->enabled)
			watch->shown_channels |= UINT64_C(1) << channel->index;
	}
	if (gate->trigger && !gate->sees_full_rate)
		watch->trigger_channels = trigger_stage_channels(gate->trigger);
}

Gate *gate_new(const GateSettings *settings, GError **error)
{
	g_autoptr(Gate) gate = g_new0(Gate, 1);

	if (settings->frames && !settings->limit) {
		fail(error, ERROR_ARGUMENT, "frames need a length: give --time or --samples too");
		return NULL;
	}
	gate->wanted_frames = MAX(1, settings->frames);
	gate->downsample = MAX(1, settings->downsample);
	gate->device_rate = settings->device_rate;
	gate->frames.length = settings->limit ? settings->limit : UINT64_MAX;
	gate->frames.is_marked = settings->frames;
	if (!set_up_trigger(gate, settings, error))
		return NULL;
	if (gate->downsample > 1)
		set_up_lower_rate(gate, settings->channels);
	return g_steal_pointer(&gate);
}

void gate_free(Gate *gate)
{
	if (!gate)
		return;
	downsampler_free(gate->downsampler);
	trigger_free(gate->trigger);
	history_free(gate->frames.history);
	g_free(gate);
}

static bool advance(Gate *gate, Bus *bus, uint64_t position, GError **error)
{
	for (; gate->loss_count && gate->losses->sample < position; gate->loss_count--)
		loss_watch_take(&gate->loss_watch, &gate->frames, *gate->losses++);
	return frames_advance(&gate->frames, bus, position, error);
}

/* In seconds, with every digit down to the nanosecond. */
static char *time_text(const Gate *gate, uint64_t device_samples)
{
	return g_strdup_printf("%" PRIu64 ".%09" PRIu64 " s", device_samples / gate->device_rate,
	                       device_samples % gate->device_rate * SR_GHZ(1) / gate->device_rate);
}

static void report_next_frame(const Gate *gate, bool has_trigger, uint64_t trigger_device_sample)
{
	const Frames *frames = &gate->frames;
	g_autofree char *start = time_text(gate, frames_next_start(frames) * gate->downsample);
	g_autofree char *trigger = time_text(gate, trigger_device_sample);

	log_notice("frame %" PRIu64 " of %" PRIu64 " begins at %s%s%s (sample %" PRIu64
	           " of the capture)",
	           frames->begun + 1, gate->wanted_frames, start,
	           has_trigger ? ", trigger at " : "", has_trigger ? trigger : "",
	           frames->samples_sent);
}

static bool begin_frame(Gate *gate, Bus *bus, uint64_t device_sample, GError **error)
{
	bool has_trigger = gate->trigger || gate->awaits_stop;

	if (gate->frames.is_marked)
		report_next_frame(gate, has_trigger, device_sample);
	if (!frames_begin(&gate->frames, bus, has_trigger, error))
		return false;
	loss_watch_look_back(&gate->loss_watch, &gate->frames);
	return true;
}

static bool wants_another_frame(const Gate *gate)
{
	return gate->frames.begun < gate->wanted_frames;
}

/* Without a trigger, a frame begins with the first sample after the one before. */
static bool cut_adjoining_frames(Gate *gate, Bus *bus, GError **error)
{
	Frames *frames = &gate->frames;

	while (frames_has_samples(frames) && !gate_reached_limit(gate)) {
		if (!frames->is_open && !begin_frame(gate, bus, 0, error))
			return false;
		if (!advance(gate, bus, frames->end, error))
			return false;
	}
	return true;
}

static bool cut_triggered_frames(Gate *gate, Bus *bus, GError **error)
{
	uint64_t seen_per_sample = gate->sees_full_rate ? gate->downsample : 1, fired;

	while (wants_another_frame(gate) && trigger_find(gate->trigger, gate->armed_from, &fired)) {
		uint64_t point = fired / seen_per_sample;

		if (!advance(gate, bus, point, error) ||
		    !begin_frame(gate, bus, fired * (gate->downsample / seen_per_sample), error))
			return false;
		/* A frame that lies wholly before its trigger ends at that very sample. */
		gate->armed_from =
			saturated_product(MAX(gate->frames.end, point + 1), seen_per_sample);
		if (!wants_another_frame(gate)) {
			g_clear_pointer(&gate->frames.history, history_free);
			gate->loss_watch.trigger_channels = 0;
		}
	}
	return advance(gate, bus, UINT64_MAX, error);
}

bool gate_pass(Gate *gate, Bus *bus, const uint64_t *runs, size_t count, GError **error)
{
	Downsampled kept = { .runs = runs, .count = count };

	if (gate->downsampler)
		kept = downsampler_take(gate->downsampler, runs, count,
		                        gate->loss_watch.shown_channels |
		                                gate->loss_watch.trigger_channels);
	gate->losses = kept.losses;
	gate->loss_count = kept.loss_count;
	frames_feed(&gate->frames, kept.runs, kept.count);
	if (gate->awaits_stop)
		return advance(gate, bus, UINT64_MAX, error);
	if (!gate->trigger)
		return cut_adjoining_frames(gate, bus, error);
	if (gate->sees_full_rate)
		trigger_feed(gate->trigger, runs, count);
	else
		trigger_feed(gate->trigger, kept.runs, kept.count);
	return cut_triggered_frames(gate, bus, error);
}

bool gate_finish(Gate *gate, Bus *bus, GError **error)
{
	bool is_sent = !gate->awaits_stop || !gate->frames.position ||
	               begin_frame(gate, bus, gate->frames.position * gate->downsample, error);

	gate->awaits_stop = false;
	frames_end(&gate->frames, bus);
	return is_sent;
}

uint64_t gate_samples_needed(const Gate *gate)
{
	if (gate->trigger || gate->awaits_stop)
		return 0;
	return saturated_product(saturated_product(gate->frames.length, gate->wanted_frames),
	                         gate->downsample);
}

bool gate_awaits_trigger(const Gate *gate)
{
	return gate->trigger && !gate->frames.is_open && wants_another_frame(gate);
}

bool gate_awaits_stop(const Gate *gate)
{
	return gate->awaits_stop;
}

bool gate_reached_limit(const Gate *gate)
{
	return gate->frames.whole == gate->wanted_frames;
}

uint64_t gate_samples_passed(const Gate *gate)
{
	return gate->frames.samples_sent;
}

uint64_t gate_whole_frames(const Gate *gate)
{
	return gate->frames.whole;
}
