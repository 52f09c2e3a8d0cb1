/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/inputs/input.h"

#include "base/error.h"
#include "overlay/clients/client.h"
#include "overlay/inputs/input-device.h"
#include "overlay/inputs/intake.h"
#include "overlay/inputs/late-device.h"
#include "overlay/library/failure.h"
#include "overlay/sessions/session.h"

struct Input {
	const InputFormat *format;
	GHashTable *options;
	InputDevice device;

	/* One pass over the file. A reset starts another. */
	Import *import;
	Intake *intake;
	GError *error;
};

static bool begin_pass(Input *input, GError **error)
{
	ClientLimits limits = client_profile()->limits();

	input->import = import_new(input->format, input->options, &limits, error);
	input->intake = intake_new(input->import, input->format);
	return input->import;
}

static void end_pass(Input *input)
{
	intake_free(input->intake);
	import_free(input->import);
	g_clear_error(&input->error);
}

static void copy_option(void *id, void *value, void *copy)
{
	g_hash_table_insert(copy, g_strdup(id), g_variant_ref(value));
}

Input *input_new(const InputFormat *format, GHashTable *options, GError **error)
{
	Input *input = g_new0(Input, 1);

	input->format = format;
	input->options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
	                                       (GDestroyNotify)g_variant_unref);
	if (options)
		g_hash_table_foreach(options, copy_option, input->options);
	if (begin_pass(input, error))
		return input;
	input_free(input);
	return NULL;
}

void input_free(Input *input)
{
	if (input->device.device)
		session_remove_device(input->device.device);
	end_pass(input);
	input_device_clear(&input->device);
	g_hash_table_unref(input->options);
	g_free(input);
}

const InputFormat *input_format(const Input *input)
{
	return input->format;
}

static bool adopt_channels(Input *input)
{
	ChannelPlan *plan = import_take_plan(input->import);

	return !plan || input_device_adopt(&input->device, plan, &input->error);
}

static bool connect_if_in_session(Input *input)
{
	if (!import_has_channels(input->import) || !input->device.device->session)
		return true;
	client_before_samples(input->device.device->handle);

	BusOutlet outlet = input_device_outlet(&input->device);

	return import_connect(input->import, &outlet, &input->error);
}

static bool join_session(Input *input)
{
	Device *device = input->device.device;
	Session *session = device->session ? NULL : late_device_session();

	if (session)
		session_add_device(session, device);
	return device->session ||
	       fail(&input->error, ERROR_ARGUMENT,
	            "the input's device is in no session, so its samples have nowhere to go");
}

static int status_of(Input *input, bool has_succeeded)
{
	if (has_succeeded)
		return SR_OK;
	if (intake_file_name(input->intake))
		g_prefix_error(&input->error, "%s: ", intake_file_name(input->intake));
	return failure_must_show(input->error);
}

struct sr_dev_inst *input_device(Input *input)
{
	/* A client that asks at once, or whose device cannot be added later, may not ask again. */
	if (!input->device.device && !input->error &&
	    (intake_sends(input->intake) == 1 || !late_device_session()))
		status_of(input, import_settle(input->import, false, &input->error) &&
		                         adopt_channels(input));
	return input->device.device ? input->device.device->handle : NULL;
}

int input_send(Input *input, const GString *chunk)
{
	if (input->error)
		return failure_repeat(input->error);
	return status_of(input, connect_if_in_session(input) &&
	                                intake_send(input->intake, chunk, &input->error) &&
	                                adopt_channels(input));
}

int input_end(Input *input)
{
	if (input->error)
		return failure_repeat(input->error);
	return status_of(input, intake_settle(input->intake, &input->error) &&
	                                adopt_channels(input) && join_session(input) &&
	                                connect_if_in_session(input) &&
	                                intake_finish(input->intake, &input->error));
}

int input_reset(Input *input)
{
	end_pass(input);
	/* The options were accepted before, so this cannot fail. */
	begin_pass(input, NULL);
	return SR_OK;
}
