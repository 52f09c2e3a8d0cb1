/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/inputs/session-file.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"
#include "input/import.h"
#include "input/srzip/srzip-input.h"
#include "overlay/clients/client.h"
#include "overlay/inputs/input-device.h"
#include "overlay/library/registry.h"
#include "overlay/sessions/session.h"

/* An import runs to its end in one call. This often, the client's other sources get their turn. */
enum { TURN_US = 20000 };

typedef struct {
	char *path;
	InputDevice device;
	Import *next_import;  /* that gave the channels, until a replay takes it */
	bool rate_is_clients; /* it has set the device's rate in place of the file's */
} SessionFile;

typedef struct {
	SessionFile *file;
	Import *import;
	AcquisitionHost host;
	GSource *source;
	gint64 next_turn;
	bool has_begun;
} Replay;

static Registry files; /* by session */

static int open_regular(const char *path)
{
	return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
}

bool is_session_file(const char *path)
{
	SeekableFile file = NO_SEEKABLE_FILE;
	int fd = open_regular(path);
	bool is_session =
		fd >= 0 && seekable_file_open(&file, fd, NULL, NULL) && srzip_is_session(&file);

	seekable_file_clear(&file);
	if (fd >= 0)
		close(fd);
	return is_session;
}

static void name_file_in(const SessionFile *file, GError **error)
{
	g_autofree char *name = g_filename_display_name(file->path);

	g_prefix_error(error, "%s: ", name);
}

/* libsigrok streams a session of any length, and the file's own size bounds the work. */
static ClientLimits limits_for_session(void)
{
	ClientLimits limits = client_profile()->limits();

	if (!limits.keeps_samples)
		limits.sample_bytes = UINT64_MAX;
	return limits;
}

/* By name each time, as in libsigrok, so that PulseView's Reload shows a file that was replaced. */
static Import *begin_import(SessionFile *file, GError **error)
{
	ClientLimits limits = limits_for_session();
	g_autoptr(Import) import = import_new(&srzip_input, NULL, &limits, error);
	int fd = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	bool has_begun = (fd >= 0 || fail_errno(error, "cannot open it")) &&
	                 import_read_file(import, fd, file->path, error) &&
	                 input_device_adopt(&file->device, import_take_plan(import), error);

	if (fd >= 0)
		close(fd);
	if (has_begun)
		return g_steal_pointer(&import);
	name_file_in(file, error);
	return NULL;
}

static void clear_file(void *data)
{
	SessionFile *file = data;

	import_free(file->next_import);
	input_device_clear(&file->device);
	g_free(file->path);
}

static void clear_replay(void *data)
{
	Replay *replay = data;

	import_free(replay->import);
	g_source_unref(replay->source);
	g_atomic_rc_box_release_full(replay->file, clear_file);
}

static void unref_replay(void *replay)
{
	g_atomic_rc_box_release_full(replay, clear_replay);
}

/* libsigrok sends no packet for a session's rate, and some outputs would print it. */
static bool is_news(const SessionFile *file, const struct sr_datafeed_meta *meta)
{
	uint64_t rate = g_variant_get_uint64(((const struct sr_config *)meta->config->data)->data);

	return rate != file->device.device->samplerate && !file->rate_is_clients;
}

static void deliver(void *data, const struct sr_datafeed_packet *packet, const PacketNote *note)
{
	Replay *replay = data;

	if (g_source_is_destroyed(replay->source) ||
	    (packet->type == SR_DF_META && !is_news(replay->file, packet->payload)))
		return;
	replay->has_begun = true;
	replay->host.outlet.deliver(replay->host.outlet.data, packet, note);
	if (g_get_monotonic_time() < replay->next_turn)
		return;
	g_main_context_iteration(replay->host.context, FALSE);
	replay->next_turn = g_get_monotonic_time() + TURN_US;
}

static gboolean run_replay(void *data)
{
	Replay *replay = data;
	BusOutlet outlet = input_device_outlet(&replay->file->device);
	g_autoptr(GError) error = NULL;

	outlet.deliver = deliver;
	outlet.data = replay;
	import_cancel_on_interrupt(replay->import);
	if (import_connect(replay->import, &outlet, &error))
		import_end(replay->import, &error);
	/* A client waits for the end packet even if no sample has come. */
	if (!replay->has_begun)
		bus_close(bus_open(&replay->file->device.plan->shape, &outlet, 0));
	name_file_in(replay->file, &error);
	if (!g_source_is_destroyed(replay->source))
		replay->host.finished(replay->host.outlet.data, error);
	return G_SOURCE_REMOVE;
}

static void *start(void *unit, const AcquisitionHost *host, GError **error)
{
	SessionFile *file = unit;
	Import *import =
		file->next_import ? g_steal_pointer(&file->next_import) : begin_import(file, error);

	if (!import)
		return NULL;

	Replay *replay = g_atomic_rc_box_new(Replay);

	*replay = (Replay){ .file = g_atomic_rc_box_acquire(file),
		            .import = import,
		            .host = *host,
		            .source = g_idle_source_new() };
	/* The source's own reference keeps all alive if the client releases it in mid-replay. */
	g_source_set_callback(replay->source, run_replay, g_atomic_rc_box_acquire(replay),
	                      unref_replay);
	g_source_set_priority(replay->source, G_PRIORITY_DEFAULT);
	g_source_attach(replay->source, host->context);
	return replay;
}

static void stop(void *replay)
{
	import_cancel(((Replay *)replay)->import);
}

static void release(void *data)
{
	Replay *replay = data;

	import_cancel(replay->import);
	g_source_destroy(replay->source);
	unref_replay(replay);
}

static const DriverSetting *settings(G_GNUC_UNUSED int group)
{
	static const DriverSetting list[] = { { SR_CONF_SAMPLERATE, SR_CONF_GET | SR_CONF_SET,
		                                false },
		                              { SR_CONF_CAPTURE_UNITSIZE, SR_CONF_GET, false },
		                              { 0 } };

	return list;
}

static GVariant *get(const void *unit, G_GNUC_UNUSED int group, uint32_t key)
{
	const SessionFile *file = unit;

	return g_variant_new_uint64(key == SR_CONF_SAMPLERATE
	                                    ? file->device.device->samplerate
	                                    : shape_unitsize(&file->device.plan->shape));
}

static bool set_rate(void *unit, G_GNUC_UNUSED int group, G_GNUC_UNUSED uint32_t key,
                     GVariant *value, G_GNUC_UNUSED GError **error)
{
	SessionFile *file = unit;

	file->device.device->samplerate = g_variant_get_uint64(value);
	file->rate_is_clients = true;
	return true;
}

static UnitIdentity identify(G_GNUC_UNUSED const void *unit)
{
	return (UnitIdentity){ NULL, NULL };
}

static bool open_unit(G_GNUC_UNUSED void *unit, G_GNUC_UNUSED GError **error)
{
	return true;
}

/* The unit owns its device, and holds nothing that closing would give up. */
static void leave_unit(G_GNUC_UNUSED void *unit)
{
}

static const Driver driver = {
	.model = "session file",
	.free = leave_unit,
	.identify = identify,
	.open = open_unit,
	.close = leave_unit,
	.settings = settings,
	.get = get,
	.set = set_rate,
	.start = start,
	.stop = stop,
	.release = release,
};

/* By this name, programs know that a device is a loaded session. */
static struct sr_dev_driver driver_handle = { .name = "virtual-session",
	                                      .longname = "Session file",
	                                      .api_version = 1 };

bool session_file_load(struct sr_session *session, const char *path, bool *is_too_large,
                       GError **error)
{
	SessionFile *file = g_atomic_rc_box_new0(SessionFile);

	file->path = g_strdup(path);
	file->next_import = begin_import(file, error);
	registry_add(&files, session, file);
	if (!file->next_import)
		return false;

	Device *device = file->device.device;

	*is_too_large = import_is_too_large(file->next_import);
	device->samplerate = (uint64_t)import_file_rate(file->next_import);
	device->driver = &driver;
	device->driver_handle = &driver_handle;
	device->unit = file;
	device->is_open = true;
	session_add_device(session_of(session), device);
	return true;
}

void session_file_forget(struct sr_session *session)
{
	SessionFile *file = registry_remove(&files, session);

	if (file)
		g_atomic_rc_box_release_full(file, clear_file);
}
