/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/input.h"

#include <dlfcn.h>

#include "base/error.h"
#include "base/log.h"
#include "base/progress.h"
#include "input/import.h"
#include "input/source/prefetch.h"
#include "overlay/failure.h"
#include "overlay/input-source.h"
#include "overlay/session.h"

/* A live source gets this long to show its layout; then what it has shown must do. */
enum { PATIENCE_US = 2 * G_USEC_PER_SEC };

enum { HEAD_STEP_BYTES = 64 << 10 };

/* One pass over the file. A reset starts another. */
typedef struct {
	Import *import;
	InputSource *source;
	uint64_t sends, bytes_sent, bytes_read; /* the last includes what we have read ahead */
	bool has_channels;
	Progress progress;
	GError *error;
} Pass;

struct Input {
	const InputFormat *format;
	Options *options;
	Pass pass;
	ChannelPlan *plan; /* that the device was made from */
	Device *device;
	AnalogOutlet *analog;
};

static bool begin_pass(Input *input, GError **error)
{
	ClientLimits limits = client_limits(client_kind());

	input->pass = (Pass){ .import = import_new(input->format, input->options, &limits, error),
		              .progress = progress_begin(client_kind() == CLIENT_SIGROK_CLI &&
		                                         log_shows_notices()) };
	return input->pass.import;
}

static void end_pass(Pass *pass)
{
	import_free(pass->import);
	input_source_free(pass->source);
	g_clear_error(&pass->error);
}

Input *input_new(const InputFormat *format, GHashTable *options, GError **error)
{
	Input *input = g_new0(Input, 1);

	input->format = format;
	input->options = options_new(format->options, options, error);
	if (input->options && begin_pass(input, error))
		return input;
	input_free(input);
	return NULL;
}

void input_free(Input *input)
{
	if (input->device)
		session_remove_device(input->device);
	end_pass(&input->pass);
	g_clear_pointer(&input->device, device_free);
	channel_plan_free(input->plan);
	options_free(input->options);
	g_free(input->analog);
	g_free(input);
}

const InputFormat *input_format(const Input *input)
{
	return input->format;
}

static void make_device(Input *input)
{
	const ChannelPlan *plan = input->plan;
	Device *device = input->device = device_new(NULL, NULL);

	for (guint i = 0; i < plan->logic_names->len; i++)
		device_add_channel(device, SR_CHANNEL_LOGIC, plan->logic_names->pdata[i]);
	input->analog = g_new0(AnalogOutlet, plan->analog_names->len);
	for (guint i = 0; i < plan->analog_names->len; i++)
		input->analog[i].channel =
			device_add_channel(device, SR_CHANNEL_ANALOG, plan->analog_names->pdata[i]);

	GSList *channels = sr_dev_inst_channels_get(device->handle);

	for (size_t i = 0, at = 0; i < plan->groups->len; i++) {
		const PlannedGroup *group = &g_array_index(plan->groups, PlannedGroup, i);

		channels = g_slist_nth(channels, (guint)(group->first_channel - at));
		at = group->first_channel;
		device_add_group(device, group->name, channels, group->channel_count);
	}
	device_publish(device);
}

/* After a reset the client still holds the old channels, so the new ones must be the same. */
static bool adopt_channels(Input *input, GError **error)
{
	g_autoptr(ChannelPlan) plan = import_take_plan(input->pass.import);

	if (!plan)
		return true;
	if (input->plan && !channel_plan_has_same_channels(plan, input->plan))
		return fail(error, ERROR_DATA,
		            "the file's signals have changed since it was opened; open it again in "
		            "place of reloading");
	channel_plan_free(input->plan);
	input->plan = g_steal_pointer(&plan);
	if (!input->device)
		make_device(input);
	for (guint i = 0; i < input->plan->meanings->len; i++)
		input->analog[i].meaning = g_array_index(input->plan->meanings, AnalogMeaning, i);
	input->pass.has_channels = true;
	return true;
}

static bool settle(Input *input, bool has_ended, GError **error)
{
	return import_settle(input->pass.import, has_ended, error) && adopt_channels(input, error);
}

static bool connect_if_in_session(Input *input, GError **error)
{
	return !input->pass.has_channels || !input->device->session ||
	       import_connect(input->pass.import,
	                      &(BusOutlet){ session_deliver, input->device, input->analog }, error);
}

static bool read_ahead(Input *input, GError **error)
{
	Pass *pass = &input->pass;
	g_autoptr(GString) bytes = g_string_new(NULL);
	gint64 deadline = g_get_monotonic_time() + PATIENCE_US;

	while (!pass->has_channels) {
		SourceStatus status = input_source_read(pass->source, pass->bytes_read,
		                                        g_string_truncate(bytes, 0));

		pass->bytes_read += bytes->len;
		pass->bytes_sent += pass->source->is_shared ? bytes->len : 0;
		if (!import_read(pass->import, bytes->str, bytes->len, error) ||
		    !adopt_channels(input, error))
			return false;
		if (status == SOURCE_ENDED)
			return settle(input, true, error);
		if (pass->source->is_shared && g_get_monotonic_time() > deadline &&
		    !settle(input, false, error))
			return false;
	}
	return true;
}

static void show_progress(Pass *pass)
{
	if (!progress_is_due(&pass->progress))
		return;
	if (pass->source && pass->source->size)
		progress_show("imported %.0f MB of %.0f MB", (double)pass->bytes_read / 1e6,
		              (double)pass->source->size / 1e6);
	else
		progress_show("imported %.0f MB", (double)pass->bytes_read / 1e6);
}

static bool take_prefetched(void *data, const char *bytes, size_t size, GError **error)
{
	Pass *pass = data;

	pass->bytes_sent = pass->bytes_read += size;
	show_progress(pass);
	/* If the output has failed, the rest is of no use. */
	return import_read(pass->import, bytes, size, error) && !failure_is_pending();
}

static bool is_regular_cli_file(const InputSource *source)
{
	return source && source->is_shared && source->size;
}

/* sigrok-cli would read and parse by turns. It finds its file at the end when we return. */
static bool read_rest_of_file(Input *input, GError **error)
{
	Pass *pass = &input->pass;

	if (is_regular_cli_file(pass->source) && pass->source->size > pass->bytes_read &&
	    input->device->session)
		prefetch_file(pass->source->fd, (ByteSink){ take_prefetched, pass }, error);
	return !*error;
}

/* What follows the channels cannot be used yet. Reading it again is cheaper than holding it. */
static bool read_first_chunk_of_file(Input *input, const GString *chunk, GError **error)
{
	Pass *pass = &input->pass;

	while (pass->bytes_read < chunk->len && !pass->has_channels) {
		size_t size = MIN(HEAD_STEP_BYTES, chunk->len - pass->bytes_read);

		if (!import_read(pass->import, chunk->str + pass->bytes_read, size, error) ||
		    !adopt_channels(input, error))
			return false;
		pass->bytes_sent = pass->bytes_read += size;
	}
	return input_source_go_back(pass->source, chunk->len - pass->bytes_read, error) &&
	       read_ahead(input, error);
}

static bool read_chunk(Input *input, const GString *chunk, GError **error)
{
	Pass *pass = &input->pass;
	size_t known = MIN(chunk->len, pass->bytes_read - pass->bytes_sent);

	if (!pass->sends++)
		pass->source = input_source_find(chunk);
	if (pass->sends == 1 && is_regular_cli_file(pass->source))
		return read_first_chunk_of_file(input, chunk, error);
	pass->bytes_sent += chunk->len;
	pass->bytes_read += chunk->len - known;
	show_progress(pass);
	return connect_if_in_session(input, error) &&
	       import_read(pass->import, chunk->str + known, chunk->len - known, error) &&
	       adopt_channels(input, error) &&
	       (!pass->source || (read_ahead(input, error) && read_rest_of_file(input, error)));
}

/* libsigrokcxx ends the process at a packet from a device that it has not added itself. */
static Session *session_to_join(void)
{
	return dlsym(RTLD_DEFAULT, "_ZN6sigrok7Context6createEv") ? NULL
	                                                          : session_waiting_for_device();
}

static bool finish(Input *input, GError **error)
{
	Pass *pass = &input->pass;

	if (!pass->sends)
		pass->source = input_source_find(&(GString){ 0 });
	if (!settle(input, true, error))
		return false;

	/* The channels of a short input may have come too late for the client to add its device. */
	Session *session = input->device->session ? NULL : session_to_join();

	if (session)
		session_add_device(session, input->device);
	if (!input->device->session)
		return fail(
			error, ERROR_ARGUMENT,
			"the input's device is in no session, so its samples have nowhere to go");
	return connect_if_in_session(input, error) && import_end(pass->import, error);
}

static int report(Pass *pass)
{
	if (pass->source)
		g_prefix_error(&pass->error, "%s: ", pass->source->name);
	return failure_must_show(pass->error);
}

struct sr_dev_inst *input_device(Input *input)
{
	Pass *pass = &input->pass;

	/*
	 * Another client may have sent all there is. If it can wait for the end, the layout is
	 * surer.
	 */
	if (!input->device && !pass->error && (pass->sends == 1 || !session_to_join()) &&
	    !settle(input, false, &pass->error))
		report(pass);
	return input->device ? input->device->handle : NULL;
}

int input_send(Input *input, const GString *chunk)
{
	Pass *pass = &input->pass;

	if (pass->error)
		return failure_repeat(pass->error);
	return read_chunk(input, chunk, &pass->error) ? SR_OK : report(pass);
}

int input_end(Input *input)
{
	Pass *pass = &input->pass;

	if (pass->error)
		return failure_repeat(pass->error);

	bool is_finished = finish(input, &pass->error);

	progress_clear();
	return is_finished ? SR_OK : report(pass);
}

int input_reset(Input *input)
{
	end_pass(&input->pass);
	/* The options were accepted before, so this cannot fail. */
	begin_pass(input, NULL);
	return SR_OK;
}
