/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/sources/source-switches.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/interrupt.h"
#include "bus/transform.h"
#include "overlay/clients/sigrok-cli/job.h"
#include "overlay/clients/sigrok-cli/sources/file-settings.h"
#include "overlay/library/failure.h"
#include "overlay/sessions/device.h"

/* The client has one source, so these last until it ends. */
static CaptureSettings file_settings;
static struct sr_trigger *file_trigger;
static Transform *file_transform;
static GStrv lowest_decoders;

static bool check_transform(const CliModule *given, GError **error)
{
	g_autoptr(Transform) transform =
		given->id ? transform_new(given->id, given->options, NULL, error) : NULL;

	return transform || !given->id;
}

void source_switches_read(void)
{
	const CliJob *job = cli_job();
	g_autoptr(GError) error = NULL;

	if (!check_transform(&job->transform, &error) ||
	    (job->input_file && !file_settings_read(job, &file_settings, &error)))
		failure_end_now(error);
}

KeptPart source_switches_kept_part(void)
{
	double frames = (double)MAX(1, file_settings.limit_frames);

	return (KeptPart){ .samples = (double)file_settings.limit_samples * frames,
		           .seconds = file_settings.limit_seconds * frames,
		           .rate = (double)file_settings.samplerate };
}

/* The first that is given of those which the gate obeys; or NULL. */
static const char *gate_switch(const CliJob *job)
{
	return job->samples    ? "--samples"
	       : job->time     ? "--time"
	       : job->frames   ? "--frames"
	       : job->triggers ? "-t"
	       : *job->configs ? "--config"
	                       : NULL;
}

static bool refuse_for_stock_format(const CliJob *job, GError **error)
{
	const char *given = job->transform.id ? "-T" : gate_switch(job);

	return !given ||
	       fail(error, ERROR_ARGUMENT,
	            "%s does not work on a file of this format, which stock sigrok reads; "
	            "save it as a .sr file with -o first, and use %s on that",
	            given, given);
}

static bool apply_to_file(const CliJob *job, Device *device, GError **error)
{
	const GSList *channels = sr_dev_inst_channels_get(device->handle);

	if (job->triggers && !(file_trigger = file_trigger_read(job->triggers, channels, error)))
		return false;
	if (job->transform.id) {
		file_transform =
			transform_new(job->transform.id, job->transform.options, channels, error);
		if (!file_transform || !transform_check_effect(file_transform, channels, error))
			return false;
		device->transforms = g_slist_append(device->transforms, file_transform);
	}
	if (file_settings.pattern.is_stop)
		interrupt_expect();
	device->request.settings = file_settings;
	device->request.trigger = file_trigger;
	device->has_file_settings = gate_switch(job);
	return true;
}

static uint64_t number_setting(const struct sr_dev_inst *handle, uint32_t key)
{
	g_autoptr(GVariant) value = NULL;

	return sr_config_get(sr_dev_inst_driver_get(handle), handle, NULL, key, &value) == SR_OK
	               ? g_variant_get_uint64(value)
	               : 0;
}

/* The client has set --time in whole milliseconds, rounded up. A limit in samples cuts the rest. */
static bool keep_exact_time(const char *text, struct sr_dev_inst *handle, GError **error)
{
	double seconds;

	if (!text || !duration_read(text, 1e-3, &seconds) ||
	    duration_in_samples(seconds, 1000) == (double)duration_in_whole_samples(seconds, 1000))
		return true;
	if (!device_find(handle))
		return fail(error, ERROR_ARGUMENT,
		            "a stock driver takes --time in whole milliseconds; give --samples "
		            "instead");

	CaptureSettings limits = { .limit_samples = number_setting(handle, SR_CONF_LIMIT_SAMPLES),
		                   .limit_seconds = seconds };
	uint64_t samples =
		capture_settings_limit(&limits, number_setting(handle, SR_CONF_SAMPLERATE));

	sr_config_set(handle, NULL, SR_CONF_LIMIT_SAMPLES, g_variant_new_uint64(samples));
	return true;
}

static GStrv list_lowest_decoders(const CliJob *job)
{
	GStrv texts = g_new0(char *, job->stack_count + 1);

	for (size_t i = 0, count = 0; i < job->stack_count; i++) {
		const CliModule *lowest = job->stacks[i].count ? job->stacks[i].decoders : NULL;
		g_autofree char *settings = lowest ? g_strjoinv(":", lowest->settings) : NULL;

		if (lowest && lowest->id)
			texts[count++] =
				g_strjoin(":", lowest->id, *settings ? settings : NULL, NULL);
	}
	return texts;
}

void source_switches_apply(struct sr_dev_inst *handle)
{
	const CliJob *job = cli_job();
	Device *device = device_find(handle);
	g_autoptr(GError) error = NULL;

	if (lowest_decoders)
		return;
	lowest_decoders = list_lowest_decoders(job);
	if (device)
		device->request.decoders = (const char *const *)lowest_decoders;
	if (!job->input_file)
		keep_exact_time(job->time, handle, &error);
	else if (device)
		apply_to_file(job, device, &error);
	else
		refuse_for_stock_format(job, &error);
	if (error)
		failure_end_now(error);
}
