/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/uart/uart-trial.h"

#include <math.h>

/* Longer than any frame's low or high stretch. */
#define REST_BITS (UART_MOST_BITS + 1.5)

/*
 * How far an edge may lie from its place, in bits and besides the sample that it is known to.
 * Rising edges are measured against a falling one, and so also show any difference between the two.
 */
#define FALL_TOLERANCE 0.15
#define RISE_TOLERANCE 0.3

enum { FRAMES_IN_STEP = 16, MOST_UNSETTLED_EDGES = 128, MOST_REPEATS = 3, LIN_SYNC = 0x55 };
enum { EDGES_IN_STEP = 64, COMPARED_EDGES = 512 };

typedef struct {
	UartTrial trial;
	uint8_t repeats[1 << UART_MOST_BITS];
	bool follows_break;
	Trace trace;
	uint64_t origin;
	size_t settled_edge, next_edge;
	/* Where a scene begins abruptly, frames are not counted until the reader is in step. */
	size_t frames_to_get_in_step;
} Reader;

typedef struct {
	const uint64_t *edges; /* from that of the start bit to the middle of the stop bit */
	size_t count;
	unsigned places[UART_MOST_BITS + 3]; /* of those edges, in bits */
} Frame;

static bool place_edges(Frame *frame, double bit_time)
{
	if (frame->count > G_N_ELEMENTS(frame->places))
		return false;
	for (size_t i = 1; i < frame->count; i++) {
		double place = (double)(frame->edges[i] - frame->edges[0]) / bit_time;

		frame->places[i] = (unsigned)(place + 0.5);
		if (frame->places[i] == frame->places[i - 1] ||
		    frame->places[i] > UART_MOST_BITS + 1 ||
		    fabs(place - frame->places[i]) >
		            (i % 2 ? RISE_TOLERANCE : FALL_TOLERANCE) + 1 / bit_time)
			return false;
	}
	return true;
}

static void count_pulses(UartTrial *trial, const Frame *frame)
{
	trial->counted++;
	trial->patterned += frame->count > 2;
	for (size_t i = 1; i < frame->count; i++) {
		trial->pulses[(i - 1) % 2][frame->places[i] - frame->places[i - 1]]++;
		if (i % 2 == 0)
			trial->periods[frame->places[i] - frame->places[i - 2]]++;
	}
}

static void count_good(Reader *reader, const Frame *frame, uint64_t word)
{
	UartTrial *trial = &reader->trial;
	size_t last_fall = (frame->count - 1) & ~(size_t)1;

	trial->good++;
	trial->good_edges += frame->count;
	trial->distinct_words += !reader->repeats[word];
	trial->breaks -= reader->follows_break && word == LIN_SYNC;
	trial->start_codes += reader->follows_break && !word;
	if (frame->count == 2) {
		trial->lone_words++;
		trial->lone_pulses[frame->places[1]]++;
	}
	if (reader->repeats[word] < MOST_REPEATS) {
		reader->repeats[word]++;
		trial->unsettled_words += reader->next_edge <= reader->settled_edge;
		trial->odd_words += (size_t)__builtin_parityll(word);
		trial->top_bit_words += word >> (trial->format.data_bits - 1);
		count_pulses(trial, frame);
	}
	bit_count_add(&trial->bits, (double)(frame->edges[last_fall] - frame->edges[0]),
	              trial->format.bit_time);
	glimpse_add(&trial->glimpse, (uint32_t)word);
}

static bool is_rest(const UartFormat *format, uint64_t samples)
{
	return (double)samples >= REST_BITS * format->bit_time;
}

static size_t skip_edges_before(Reader *reader, uint64_t time)
{
	while (reader->next_edge < reader->trace.count &&
	       reader->trace.edges[reader->next_edge] < time)
		reader->next_edge++;
	return reader->next_edge;
}

static void take_frame(void *data, const UartEvent *event)
{
	Reader *reader = data;
	UartTrial *trial = &reader->trial;
	size_t first = skip_edges_before(reader, reader->origin + event->start);
	Frame frame = { .edges = reader->trace.edges + first,
		        .count =
		                skip_edges_before(reader, reader->origin + event->at + 1) - first };
	bool has_error = event->kind == UART_FALSE_START || event->errors;

	if (reader->frames_to_get_in_step &&
	    (!reader->settled_edge || first < reader->settled_edge)) {
		reader->frames_to_get_in_step =
			has_error ? FRAMES_IN_STEP : reader->frames_to_get_in_step - 1;
		return;
	}
	if (frame.count == 1 && (first + 1 == reader->trace.count ||
	                         is_rest(&trial->format, trace_width(&reader->trace, first)))) {
		reader->follows_break = true;
		trial->breaks++;
		trial->flawed_edges += 2;
		return;
	}
	trial->frames++;
	trial->errors += has_error;
	if (!has_error && frame.count && place_edges(&frame, trial->format.bit_time)) {
		count_good(reader, &frame, event->word);
	} else if (first >= reader->settled_edge) {
		trial->flaws++;
		trial->flawed_edges += frame.count;
	}
	reader->follows_break = false;
}

/* The first edge after a rest, if that comes soon enough to leave most edges to be judged. */
static size_t first_settled_edge(const Reader *reader)
{
	const Trace *trace = &reader->trace;

	for (size_t i = trace->first_level == reader->trial.format.is_inverted;
	     i <= MIN(trace->count / 2, MOST_UNSETTLED_EDGES) && i < trace->count; i += 2)
		if (is_rest(&reader->trial.format,
		            i ? trace_width(trace, i - 1) : trace->edges[0] - reader->origin))
			return i;
	return 0;
}

static void skip_edges(Scene *scene, size_t count)
{
	Trace *trace = &scene->traces[0];

	scene->span.from = trace->edges[count - 1];
	*trace = trace_part(trace, count, trace->count);
}

static UartTrial try_from(const Line *line, UartFormat format, size_t first_edge, size_t most_edges)
{
	UartSettings settings = { .lines = { 1 },
		                  .is_inverted = { format.is_inverted },
		                  .samples_per_bit = format.bit_time,
		                  .data_bits = format.data_bits,
		                  .parity = format.parity,
		                  .stop_bits = 1 };
	Reader reader = { .trial.format = format };

	for (Scene scene = { .lines = { line }, .most_edges = most_edges };
	     uart_settings_are_valid(&settings) && scene_next(&scene); first_edge = 0) {
		if (first_edge)
			skip_edges(&scene, first_edge);

		g_autoptr(Uart) uart =
			uart_new(&settings, UART_FALSE_START | UART_FRAME, take_frame, &reader);
		g_autoptr(GArray) runs = scene_runs(&scene);

		reader.trace = scene.traces[0];
		reader.origin = scene.span.from;
		reader.next_edge = 0;
		reader.frames_to_get_in_step = scene.begins_abruptly ? FRAMES_IN_STEP : 0;
		reader.settled_edge = first_settled_edge(&reader);
		uart_feed(uart, (const void *)runs->data, runs->len);
	}
	return reader.trial;
}

/* SIZE_MAX if an error comes soon. But text may be read out of step for long without one. */
static size_t bad_frames_from(const Line *line, UartFormat format, size_t first_edge)
{
	UartTrial trial = try_from(line, format, first_edge, EDGES_IN_STEP);

	if (!trial.good || trial.errors)
		return SIZE_MAX;
	trial = try_from(line, format, first_edge, COMPARED_EDGES);
	return trial.frames - trial.good;
}

/*
 * A capture may begin within a frame, and a receiver that takes a data bit for the start bit can
 * stay out of step for long. So each edge that may be the first start bit is tried. 0 if none fits.
 */
static size_t first_start_edge(const Line *line, UartFormat format)
{
	Scene scene = { .lines = { line }, .most_edges = EDGES_IN_STEP };

	if (!scene_next(&scene) || scene.begins_abruptly)
		return 0;

	const Trace *trace = &scene.traces[0];
	unsigned bits = format.data_bits + (format.parity != UART_PARITY_NONE) + 2;
	size_t first = trace->first_level == format.is_inverted;
	size_t last =
		trace_edges_until(trace, scene.span.from + (uint64_t)(bits * format.bit_time));

	last = MIN(last, MIN(bits, trace->count / 2));
	if (last < first + 2)
		return 0;

	size_t best = 0, fewest = bad_frames_from(line, format, 0);

	for (size_t edge = first + 2; edge <= last && fewest; edge += 2) {
		size_t bad = bad_frames_from(line, format, edge);

		best = bad < fewest ? edge : best;
		fewest = MIN(fewest, bad);
	}
	return best;
}

UartTrial uart_try(const Line *line, UartFormat format, size_t most_edges)
{
	return try_from(line, format, first_start_edge(line, format), most_edges);
}

bool uart_line_rests(const Line *line, const UartFormat *format)
{
	return is_rest(format, line->meter->longest[!format->is_inverted]);
}

double uart_trial_fit(const UartTrial *trial)
{
	return trial->good ? (double)trial->good_edges /
	                             (double)(trial->good_edges + trial->flawed_edges)
	                   : 0;
}
