/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/acquisition.h"

#include <stdatomic.h>
#include <sys/resource.h>

#include "base/error.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/progress.h"
#include "base/si.h"
#include "bus/path.h"
#include "hardware/scanaplus/reader.h"
#include "hardware/scanaplus/recording.h"

/* One call takes this little, so that the client's other event sources get their turn. */
enum { SLICE_BYTES = 8192 };

struct Acquisition {
	AcquisitionHost host;
	uint64_t buffer_size;
	Recording *recording; /* or NULL */
	GSource *poll;
	Reader *reader;
	StreamDecoder decoder;
	Path *path;
	Progress progress;
	bool has_begun, needs_start_time;
	atomic_bool is_stopped;
	/* A client's callback may free it. That then waits until the poll callback is done. */
	bool is_polling, is_abandoned;
	double cpu_at_start;
	uint64_t runs[(SLICE_BYTES / RECORD_BYTES + 1) * NARROW_RUN_WORDS];
};

static double cpu_seconds(const struct rusage *usage)
{
	return (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
	       (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) / G_USEC_PER_SEC;
}

static struct rusage process_usage(void)
{
	struct rusage usage = { 0 };

	getrusage(RUSAGE_SELF, &usage);
	return usage;
}

static void log_summary(const Acquisition *acquisition)
{
	ReaderFigures figures = reader_figures(acquisition->reader);
	struct rusage usage = process_usage();

	log_info("capture ended: %" PRIu64 " samples, link rate %s, queue high-water mark %s, "
	         "CPU time %s, peak memory %s",
	         path_figures(acquisition->path).samples_sent,
	         si(figures.bytes_per_second, "B/s").text,
	         si_bytes((double)figures.queue_high_water).text,
	         si(cpu_seconds(&usage) - acquisition->cpu_at_start, "s").text,
	         si_bytes((double)usage.ru_maxrss * 1024).text);
}

static void show_progress(const Acquisition *acquisition, double megabytes_per_second)
{
	GateFigures gate = path_figures(acquisition->path);
	g_autoptr(GString) doing = g_string_new(NULL);

	if (gate.wanted_frames)
		g_string_printf(doing, "frame %" PRIu64 " of %" PRIu64 ": ", gate.whole_frames + 1,
		                gate.wanted_frames);
	if (gate.state == GATE_AWAITS_STOP)
		g_string_append(doing, "keeping the last moments until Ctrl-C");
	else if (gate.state == GATE_AWAITS_TRIGGER)
		g_string_append(doing, "waiting for the trigger");
	else
		g_string_append_printf(doing, "captured %.1f s",
		                       (double)gate.samples_sent / (double)gate.samplerate);
	progress_show("%s, link %.1f MB/s", doing->str, megabytes_per_second);
}

/* A client that cannot make its output stops at the header. Then an old file is kept. */
static bool is_recorded(const Acquisition *acquisition)
{
	return acquisition->recording &&
	       (recording_has_begun(acquisition->recording) || !acquisition->is_stopped);
}

static bool decode_slice(Acquisition *acquisition, const uint8_t *bytes, size_t size,
                         GError **error)
{
	size_t count = stream_decode(&acquisition->decoder, bytes, size, acquisition->runs);

	if (count && acquisition->needs_start_time) {
		path_set_start_time(acquisition->path,
		                    reader_time_of_first_sample(acquisition->reader) * 1000);
		acquisition->needs_start_time = false;
	}
	path_send_runs(acquisition->path, acquisition->runs, count);
	return !size || !is_recorded(acquisition) ||
	       recording_write(acquisition->recording, bytes, size, error);
}

/* Why the stream, now delivered in full, has ended; NULL if that is no fault. */
static GError *stream_fault(const Acquisition *acquisition, ReaderState state)
{
	GError *error = NULL;

	if (state == READER_FAILED)
		error = g_error_copy(reader_error(acquisition->reader));
	else if (state == READER_QUEUE_FULL)
		fail(&error, ERROR_IO,
		     "the output could not keep up and the buffer of %s filled; raise "
		     "buffersize, or save to a .sr file and work on that",
		     si_bytes((double)acquisition->buffer_size).text);
	return error;
}

/* The one way out. */
static gboolean finish(Acquisition *acquisition, SourceEnd end, GError *cause)
{
	g_autoptr(GError) error = cause;

	reader_stop(acquisition->reader);
	progress_clear();
	path_end(acquisition->path, end, &error);
	log_summary(acquisition);
	if (!acquisition->is_abandoned)
		acquisition->host.finished(acquisition->host.outlet.data, error);
	return G_SOURCE_REMOVE;
}

static void deliver(void *data, const struct sr_datafeed_packet *packet, const PacketNote *note)
{
	Acquisition *acquisition = data;

	if (!acquisition->is_abandoned)
		acquisition->host.outlet.deliver(acquisition->host.outlet.data, packet, note);
}

static gboolean take_slice(Acquisition *acquisition)
{
	uint8_t bytes[SLICE_BYTES];
	GError *error = NULL;

	if (!acquisition->has_begun) {
		acquisition->has_begun = true;
		path_open(acquisition->path);
		/* The client gets a turn, in which it may stop. */
		g_source_set_ready_time(acquisition->poll, 0);
		return G_SOURCE_CONTINUE;
	}

	/* The state is read first: only then does an empty queue prove that all has come. */
	ReaderState state = reader_state(acquisition->reader);
	size_t size = reader_take(acquisition->reader, bytes, sizeof(bytes));

	if (progress_is_due(&acquisition->progress))
		show_progress(acquisition,
		              reader_figures(acquisition->reader).bytes_per_second / 1e6);
	if (!decode_slice(acquisition, bytes, size, &error) || !path_wants_more(acquisition->path))
		return finish(acquisition, SOURCE_WAS_STOPPED, error);
	if (size)
		g_source_set_ready_time(acquisition->poll, 0);
	else if (state != READER_RUNNING)
		return finish(acquisition,
		              state == READER_STREAM_ENDED ? SOURCE_IS_EXHAUSTED
		                                           : SOURCE_WAS_STOPPED,
		              stream_fault(acquisition, state));
	else
		path_flush(acquisition->path);
	return G_SOURCE_CONTINUE;
}

static gboolean on_poll(void *data)
{
	Acquisition *acquisition = data;

	acquisition->is_polling = true;

	gboolean goes_on = take_slice(acquisition);

	acquisition->is_polling = false;
	if (!acquisition->is_abandoned)
		return goes_on;
	acquisition_free(acquisition);
	return G_SOURCE_REMOVE;
}

static gboolean dispatch_once(GSource *source, GSourceFunc callback, void *data)
{
	g_source_set_ready_time(source, -1);
	return callback(data);
}

static bool claim_recording(Acquisition *acquisition, const char *path, GError **error)
{
	acquisition->recording = recording_new(path, error);
	return acquisition->recording;
}

static Path *make_path(Acquisition *acquisition, const Settings *settings, GError **error)
{
	static const SampleShape shape = { .logic_channels = SCANAPLUS_CHANNELS };
	AcquisitionHost *host = &acquisition->host;
	BusOutlet outlet = { .deliver = deliver,
		             .data = acquisition,
		             .style = host->outlet.style,
		             .request = &host->request };

	host->request.settings = settings->capture;
	return path_new(&shape, SCANAPLUS_SAMPLERATE, &outlet, error);
}

Acquisition *acquisition_start(Link *link, const Settings *settings, const AcquisitionHost *host,
                               GError **error)
{
	static GSourceFuncs when_woken = { .dispatch = dispatch_once };
	g_autoptr(Acquisition) acquisition = g_new0(Acquisition, 1);
	InputSetup setup = settings_input_setup(settings);
	struct rusage usage = process_usage();

	acquisition->host = *host;
	acquisition->buffer_size = settings->buffer_size;
	acquisition->needs_start_time = !link->is_replay;
	acquisition->cpu_at_start = cpu_seconds(&usage);
	acquisition->progress = progress_begin(log_shows_notices());
	acquisition->path = make_path(acquisition, settings, error);
	if (!acquisition->path ||
	    (settings->recording_path &&
	     !claim_recording(acquisition, settings->recording_path, error)) ||
	    !link->start(link, &setup, error))
		return NULL;
	if (path_figures(acquisition->path).state == GATE_AWAITS_STOP)
		interrupt_expect();

	acquisition->poll = g_source_new(&when_woken, sizeof(GSource));
	g_source_set_callback(acquisition->poll, on_poll, acquisition, NULL);
	g_source_attach(acquisition->poll, host->context);
	acquisition->reader = reader_start(
		link, &(ReaderSettings){ settings->buffer_size,
	                                 path_figures(acquisition->path).samples_needed,
	                                 acquisition->poll });
	return g_steal_pointer(&acquisition);
}

void acquisition_stop(Acquisition *acquisition)
{
	acquisition->is_stopped = true;
	reader_stop(acquisition->reader);
}

void acquisition_free(Acquisition *acquisition)
{
	if (!acquisition)
		return;
	if (acquisition->is_polling) {
		reader_join(acquisition->reader);
		acquisition->is_abandoned = true;
		return;
	}
	reader_free(acquisition->reader);
	if (acquisition->poll) {
		g_source_destroy(acquisition->poll);
		g_source_unref(acquisition->poll);
	}
	path_free(acquisition->path);
	recording_free(acquisition->recording);
	g_free(acquisition);
}
