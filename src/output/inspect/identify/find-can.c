/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/find-can.h"

#include <math.h>

#include "output/inspect/identify/pulses.h"
#include "protocols/can/can.h"

enum { SCREENED_EDGES = 1500, LEAST_EDGES = 10, GLIMPSE_LETTERS = 40, GLIMPSE_BYTES = 8 };
/* Stuffing allows five equal bits, an error flag has more, and eleven high ones end a frame. */
enum { MOST_EQUAL_BITS = 6, IDLE_BITS = 10 };

#define RATE_TOLERANCE 0.015
#define LEAST_BIT_TIME 2
#define SAFE_BIT_TIME 5

static const uint32_t standard_rates[] = { 10000,   20000,   25000,   33333,    40000,
	                                   50000,   62500,   83333,   95238,    100000,
	                                   125000,  200000,  250000,  400000,   500000,
	                                   666666,  800000,  1000000, 2000000,  2500000,
	                                   4000000, 5000000, 8000000, 10000000, 0 };

/* The decoder's default comes first. Where the rate switches depends on the sender's choice. */
static const double sample_points[] = { 70, 75, 80, 87.5, 60, 50 };

typedef struct {
	CanSettings settings;
	size_t good, bad, switching, fd;
	size_t announced_switches; /* in bad frames too */
	BitCount bits[2];          /* at the nominal and at the fast rate */
	char glimpse[2 * GLIMPSE_LETTERS + 16];

	const Scene *scene;
	bool is_in_step; /* a scene that begins abruptly may do so within a frame */
	uint64_t switch_at, delimiter_at;
} Trial;

/* Only falling edges are sharp, since the bus returns to its high level passively. */
static void count_bits(Trial *trial, bool is_fast, uint64_t from, uint64_t to)
{
	const Trace *trace = &trial->scene->traces[0];
	uint64_t origin = trial->scene->span.from;
	size_t edge = trace_edges_until(trace, origin + from - 1),
	       end = trace_edges_until(trace, origin + to);

	for (edge += trace_level_after(trace, edge + 1); edge + 2 < end; edge += 2)
		bit_count_add(&trial->bits[is_fast],
		              (double)(trace->edges[edge + 2] - trace->edges[edge]),
		              is_fast ? trial->settings.samples_per_fast_bit
		                      : trial->settings.samples_per_bit);
}

static void add_to_glimpse(Trial *trial, const CanFrame *frame)
{
	if (strlen(trial->glimpse) >= GLIMPSE_LETTERS) {
		if (!g_str_has_suffix(trial->glimpse, "..."))
			g_strlcat(trial->glimpse, " ...", sizeof(trial->glimpse));
		return;
	}

	g_autoptr(GString) text = g_string_new(*trial->glimpse ? ", " : "");

	g_string_append_printf(text, "id 0x%X%s", frame->id, frame->data_count ? ":" : "");
	for (unsigned i = 0; i < MIN(frame->data_count, GLIMPSE_BYTES); i++)
		g_string_append_printf(text, " %02X", frame->data[i]);
	g_string_append(text, frame->data_count > GLIMPSE_BYTES ? " ..." : "");
	g_strlcat(trial->glimpse, text->str, sizeof(trial->glimpse));
}

/* A sender that is alone on its bus gets no acknowledge, and its frames are right all the same. */
static void take_frame(Trial *trial, const CanFrame *frame)
{
	trial->announced_switches += frame->switches_rate;
	if (frame->errors & (CAN_CRC_ERROR | CAN_STUFF_ERROR) ||
	    frame->field <= CAN_CRC_DELIMITER) {
		trial->bad += trial->is_in_step;
		return;
	}
	trial->is_in_step = true;
	trial->good++;
	trial->fd += frame->is_fd;
	trial->switching += frame->switches_rate;
	count_bits(trial, false, frame->start,
	           frame->switches_rate ? trial->switch_at : trial->delimiter_at);
	if (frame->switches_rate)
		count_bits(trial, true, trial->switch_at, trial->delimiter_at);
	add_to_glimpse(trial, frame);
}

static void take_event(void *data, const CanEvent *event)
{
	Trial *trial = data;

	if (event->kind == CAN_FRAME)
		take_frame(trial, event->frame);
	else if (event->field == CAN_BRS)
		trial->switch_at = event->at;
	else if (event->field == CAN_CRC_DELIMITER)
		trial->delimiter_at = event->at;
}

static Trial try_settings(const Line *line, CanSettings settings, size_t most_edges)
{
	Trial trial = { .settings = settings };

	for (Scene scene = { .lines = { line }, .most_edges = most_edges };
	     can_settings_are_valid(&settings) && scene_next(&scene);) {
		g_autoptr(Can) can = can_new(&settings, CAN_FIELD | CAN_FRAME, take_event, &trial);
		g_autoptr(GArray) runs = scene_runs(&scene);

		trial.scene = &scene;
		trial.is_in_step = !scene.begins_abruptly;
		can_feed(can, (const void *)runs->data, runs->len);
		can_finish(can);
		if (can_unfinished_frame(can) &&
		    can_unfinished_frame(can)->field > CAN_CRC_DELIMITER)
			take_frame(&trial, can_unfinished_frame(can));
		trial.scene = NULL;
	}
	return trial;
}

/* A cheap test before the trials: after most rests, the first pulse is one to six of these bits. */
static bool frames_can_start(const Line *line, double bit_time)
{
	size_t starts = 0, fitting = 0;

	for (Scene scene = { .lines = { line }, .most_edges = SCREENED_EDGES };
	     scene_next(&scene);) {
		const Trace *trace = &scene.traces[0];

		for (size_t i = !trace->first_level; i + 1 < trace->count; i += 2) {
			double bits = (double)trace_width(trace, i) / bit_time;

			if (i && (double)trace_width(trace, i - 1) < IDLE_BITS * bit_time)
				continue;
			starts++;
			fitting += bits > 0.6 && bits < MOST_EQUAL_BITS &&
			           fabs(bits - round(bits)) < 0.3 + 1 / bit_time;
		}
	}
	return fitting && 2 * fitting >= starts;
}

static void keep_better(Trial *best, Trial trial)
{
	if (trial.good > best->good || (trial.good == best->good && trial.bad < best->bad))
		*best = trial;
}

static void try_nominal_rate(Trial *best, const Line *line, double bit_time, const BitTimes *fast)
{
	if (bit_time < LEAST_BIT_TIME || !frames_can_start(line, bit_time))
		return;

	Trial plain = try_settings(line, (CanSettings){ 1, bit_time, bit_time, sample_points[0] },
	                           SCREENED_EDGES);

	keep_better(best, plain);
	if (!plain.bad || !plain.announced_switches)
		return;
	for (size_t i = 0; i < fast->count; i++)
		for (size_t j = 0;
		     j < G_N_ELEMENTS(sample_points) && fast->times[i] < 0.9 * bit_time; j++) {
			Trial trial = try_settings(
				line,
				(CanSettings){ 1, bit_time, fast->times[i], sample_points[j] },
				SCREENED_EDGES);

			if (trial.switching)
				keep_better(best, trial);
			if (trial.good && !trial.bad)
				return;
		}
}

/* The shortest pulses give the nominal rate only if no frame switches to a faster one. */
static Trial best_trial(const Line *line, uint64_t samplerate)
{
	g_auto(Pulses) pulses = pulses_of(line);
	BitTimes own = pulses_bit_times(&pulses);
	double long_low = quantile(pulses.widths[0], 0.8),
	       longest_low = quantile(pulses.widths[0], 1);
	Trial best = { 0 };

	for (size_t i = 0; i < own.count; i++)
		try_nominal_rate(&best, line, own.times[i], &own);
	for (const uint32_t *rate = standard_rates; *rate && (!best.good || best.bad); rate++) {
		double bit_time = (double)samplerate / *rate;

		if (long_low < MOST_EQUAL_BITS * bit_time && longest_low > 0.8 * bit_time)
			try_nominal_rate(&best, line, bit_time, &own);
	}
	return best;
}

static uint64_t rate_to_suggest(double measured)
{
	uint64_t standard = nearest_rate(standard_rates, measured, RATE_TOLERANCE);

	return standard ? standard : (uint64_t)MAX(1, llround(measured));
}

static Finding *describe(const Line *line, const Trial *trial, const uint64_t rates[2],
                         const double measured[2])
{
	Finding *finding = finding_new("can", trial->fd ? "CAN FD" : "CAN", "frame");
	Pin *pin = finding_connect(finding, 0, "can_rx", line);

	finding_set_option(finding, "nominal_bitrate", g_variant_new_int64((int64_t)rates[0]));
	append_rate(finding->settings, rates[0], measured[0], "bit/s");
	if (trial->switching) {
		finding_set_option(finding, "fast_bitrate", g_variant_new_int64((int64_t)rates[1]));
		append_rate(g_string_append(finding->settings, ", data at "), rates[1], measured[1],
		            "bit/s");
	}
	if (trial->settings.sample_point != sample_points[0])
		finding_set_option(finding, "sample_point",
		                   g_variant_new_double(trial->settings.sample_point));
	finding->count = trial->good + trial->bad;
	finding->errors = trial->bad;
	/* Another sample point may only happen to miss some glitches. */
	finding->flaws = trial->bad + (trial->settings.sample_point != sample_points[0]);
	finding->bit_time = pin->least_pulse = bit_count_time(&trial->bits[trial->switching > 0],
	                                                      trial->settings.samples_per_fast_bit);
	finding->least_bit_time = SAFE_BIT_TIME;
	pin->glimpse = g_strdup(trial->glimpse);
	return finding;
}

/* The evidence is that of the very settings that are suggested. */
static Finding *find_on_line(const Line *line, uint64_t samplerate)
{
	Trial trial = best_trial(line, samplerate);

	if (!trial.good)
		return NULL;

	CanSettings settings = trial.settings;
	double measured[2] = {
		(double)samplerate / bit_count_time(&trial.bits[0], settings.samples_per_bit),
		(double)samplerate / bit_count_time(&trial.bits[1], settings.samples_per_fast_bit)
	};
	uint64_t rates[2] = { rate_to_suggest(measured[0]), rate_to_suggest(measured[1]) };

	settings.samples_per_bit = (double)samplerate / (double)rates[0];
	settings.samples_per_fast_bit = (double)samplerate / (double)rates[trial.switching > 0];
	trial = try_settings(line, settings, 0);
	return trial.good && trial.bad <= 4 * trial.good ? describe(line, &trial, rates, measured)
	                                                 : NULL;
}

void find_can(Search *search)
{
	g_autoptr(GPtrArray) lines = search_free_lines(search);

	for (guint i = 0; search->samplerate && i < lines->len; i++) {
		const Line *line = g_ptr_array_index(lines, i);
		Finding *finding =
			line->count >= LEAST_EDGES ? find_on_line(line, search->samplerate) : NULL;

		if (finding)
			g_ptr_array_add(search->findings, finding);
	}
}
