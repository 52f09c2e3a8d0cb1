/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/path.h"

#include <inttypes.h>

#include "base/duration.h"
#include "base/error.h"
#include "base/log.h"
#include "runs/deglitcher.h"

/* A mark that waits for the runs before it to leave the deglitcher. */
typedef struct {
	SourceMark mark;
	uint64_t runs_before;
} WaitingMark;

struct Path {
	SampleShape shape;
	BusOutlet outlet;
	uint64_t source_rate;
	Bus *bus;   /* while it is open */
	Gate *gate; /* or NULL */
	GError *error;
	uint64_t true_position; /* of the next sample; kept only for a source that has frames */
	bool has_frames;
	uint64_t tail;
	uint64_t *last_run; /* that the gate got */
	bool trigger_reads_tail;

	Deglitcher *deglitcher; /* or NULL */
	uint64_t glitch_samples;
	uint64_t runs_in, runs_out;
	GQueue waiting_marks;
};

static bool set_up_deglitcher(Path *path, const CaptureRequest *request, GError **error)
{
	if (!path->source_rate)
		return fail(error, ERROR_ARGUMENT,
		            "deglitch needs a sample rate, and the file gives none");
	if (!path->shape.logic_channels)
		return fail(
			error, ERROR_ARGUMENT,
			"deglitch needs a logic channel; the import's threshold= makes one of an "
			"analog channel");
	path->glitch_samples =
		duration_in_whole_samples(request->glitch_seconds, (double)path->source_rate);
	path->deglitcher =
		deglitcher_new(&path->shape, path->glitch_samples, request->glitch_channels);
	return true;
}

Path *path_new(const SampleShape *shape, uint64_t samplerate, const BusOutlet *outlet,
               GError **error)
{
	const CaptureRequest *request = outlet->request;
	Path *path = g_new(Path, 1);

	*path = (Path){ .shape = *shape, .outlet = *outlet, .source_rate = samplerate };
	if (!request)
		return path;
	path->last_run = g_new0(uint64_t, shape_run_words(shape));
	path->trigger_reads_tail =
		request->settings.pattern.kind && request->settings.pattern.kind->reads_as_decoder;
	path->gate = gate_new(shape, samplerate, request, error);
	if (path->gate && (request->glitch_seconds <= 0 || set_up_deglitcher(path, request, error)))
		return path;
	path_free(path);
	return NULL;
}

void path_free(Path *path)
{
	if (!path)
		return;
	bus_close(path->bus);
	gate_free(path->gate);
	deglitcher_free(path->deglitcher);
	g_queue_clear_full(&path->waiting_marks, g_free);
	g_clear_error(&path->error);
	g_free(path->last_run);
	g_free(path);
}

void path_open(Path *path)
{
	if (path->bus)
		return;
	path->bus = bus_open(&path->shape, &path->outlet,
	                     path->gate ? gate_figures(path->gate).samplerate : path->source_rate);
	if (path->gate)
		gate_connect(path->gate, path->bus);
}

static void pass_to_gate(Path *path, const uint64_t *runs, size_t count)
{
	size_t words = shape_run_words(&path->shape);

	if (!count || !path_wants_more(path))
		return;
	gate_pass(path->gate, runs, count, &path->error);
	memmove(path->last_run, runs + (count - 1) * words, words * sizeof(*runs));
}

static void pass_deglitched(Path *path, RunList settled)
{
	for (WaitingMark *next; (next = g_queue_peek_head(&path->waiting_marks)) &&
	                        next->runs_before <= path->runs_out + settled.count;) {
		size_t before = next->runs_before - path->runs_out;

		pass_to_gate(path, settled.runs, before);
		gate_take_mark(path->gate, next->mark);
		g_free(g_queue_pop_head(&path->waiting_marks));
		path->runs_out += before;
		settled.count -= before;
		if (before)
			settled.runs += before * shape_run_words(&path->shape);
	}
	pass_to_gate(path, settled.runs, settled.count);
	path->runs_out += settled.count;
}

static void deglitch(Path *path, const uint64_t *runs, size_t count)
{
	if (!path_wants_more(path))
		return;
	pass_deglitched(path, deglitcher_take(path->deglitcher, runs, count));
	if (path_wants_more(path))
		deglitcher_check(path->deglitcher, &path->error);
}

void path_send_runs(Path *path, const uint64_t *runs, size_t count)
{
	for (size_t i = 0; path->has_frames && i < count; i++)
		path->true_position += runs[i * shape_run_words(&path->shape) + RUN_LENGTH];
	path->runs_in += count;
	if (path->deglitcher)
		deglitch(path, runs, count);
	else if (path->gate)
		pass_to_gate(path, runs, count);
	else
		bus_send_runs(path->bus, runs, count);
}

void path_send_samples(Path *path, const uint64_t *runs, size_t count)
{
	if (path->gate)
		path_send_runs(path, runs, count);
	else
		bus_send_samples(path->bus, runs, count);
}

static void send_mark(Path *path, SourceMark mark)
{
	if (!path->deglitcher) {
		gate_take_mark(path->gate, mark);
		return;
	}
	g_queue_push_tail(&path->waiting_marks,
	                  g_memdup2(&(WaitingMark){ mark, path->runs_in }, sizeof(WaitingMark)));
	pass_deglitched(path,
	                mark.follows_gap ? deglitcher_drain(path->deglitcher) : (RunList){ 0 });
}

void path_send_trigger(Path *path)
{
	if (path->gate)
		send_mark(path, (SourceMark){ .kind = SOURCE_TRIGGER });
	else
		bus_send_trigger(path->bus);
}

void path_begin_frame(Path *path, uint64_t true_start)
{
	if (!path->gate) {
		bus_begin_frame(path->bus, true_start);
		return;
	}
	send_mark(path, (SourceMark){ SOURCE_FRAME_BEGIN, true_start,
	                              !path->has_frames || true_start != path->true_position });
	path->has_frames = true;
	path->true_position = true_start;
}

void path_end_frame(Path *path)
{
	if (path->gate)
		send_mark(path, (SourceMark){ .kind = SOURCE_FRAME_END });
	else
		bus_end_frame(path->bus);
}

void path_set_start_time(Path *path, int64_t start_ns)
{
	if (path->gate)
		gate_set_start_time(path->gate, start_ns);
	else
		bus_set_start_time(path->bus, start_ns);
}

bool path_set_tail(Path *path, uint64_t length)
{
	path->tail = length;
	return path->outlet.style.takes_tail || path->trigger_reads_tail;
}

void path_flush(Path *path)
{
	if (path->bus)
		bus_flush(path->bus);
}

Bus *path_bus(const Path *path)
{
	g_assert(!path->gate);
	return path->bus;
}

bool path_wants_more(const Path *path)
{
	return !path->gate || (!path->error && gate_figures(path->gate).state != GATE_HAS_ENOUGH);
}

GateFigures path_figures(const Path *path)
{
	GateFigures figures = gate_figures(path->gate);

	/* The deglitcher must see past the last sample, to the end of a pulse that begins there. */
	if (figures.samples_needed)
		figures.samples_needed +=
			MIN(path->glitch_samples, UINT64_MAX - figures.samples_needed);
	return figures;
}

/* The source has ended without a failure. */
static void judge_end(const GateFigures *figures, SourceEnd end, GError **error)
{
	bool awaits_trigger = figures->state == GATE_AWAITS_TRIGGER;

	if (figures->state == GATE_AWAITS_STOP || figures->state == GATE_HAS_ENOUGH)
		return;
	if (end == SOURCE_IS_EXHAUSTED && (awaits_trigger || figures->limit))
		fail(error, ERROR_DATA, "the recording ends before the %s",
		     awaits_trigger ? "trigger" : "limit");
	else if (awaits_trigger && !figures->samples_sent)
		log_notice("stopped before the trigger came, so there are no samples");
	else if (figures->wanted_frames)
		log_notice("stopped with %" PRIu64 " of %" PRIu64 " frames whole",
		           figures->whole_frames, figures->wanted_frames);
}

static void end_gate(Path *path, SourceEnd end, GError **error)
{
	GateFigures figures = gate_figures(path->gate);

	if (!*error && path->error)
		*error = g_steal_pointer(&path->error);
	if (!*error)
		judge_end(&figures, end, error);
	gate_finish(path->gate, *error ? NULL : error);
	figures = gate_figures(path->gate);
	if (figures.wanted_frames)
		g_prefix_error(error, "with %" PRIu64 " of %" PRIu64 " frames whole, ",
		               figures.whole_frames, figures.wanted_frames);
	g_prefix_error(error, "capture ended after %" PRIu64 " samples: ", figures.samples_sent);
}

static void prolong_last_run(Path *path, uint64_t length)
{
	path->last_run[RUN_LENGTH] = length;
	pass_to_gate(path, path->last_run, length > 0);
}

/* The tail goes on from the source's last sample, so a capture that ends sooner has none. */
static void send_tail_through_gate(Path *path)
{
	/* At a lower rate, the last levels have no sample of their own yet. */
	prolong_last_run(path, gate_figures(path->gate).short_of_whole_sample);

	GateFigures figures = gate_figures(path->gate);

	/* A trigger on the last word fires in the tail, which then belongs to the capture. */
	if (path->trigger_reads_tail && figures.state == GATE_AWAITS_TRIGGER)
		prolong_last_run(path, path->tail);
	else if (figures.state == GATE_PASSES || figures.state == GATE_AWAITS_STOP)
		bus_set_tail(path->bus, path->tail / (path->source_rate / figures.samplerate));
}

void path_end(Path *path, SourceEnd end, GError **error)
{
	if (path->deglitcher)
		pass_deglitched(path, deglitcher_drain(path->deglitcher));
	if (path->tail && path->gate)
		send_tail_through_gate(path);
	else if (path->tail)
		bus_set_tail(path->bus, path->tail);
	if (path->gate)
		end_gate(path, end, error);
	bus_close(g_steal_pointer(&path->bus));
}
