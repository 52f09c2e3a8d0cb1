/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/inspect-output.h"

#include <unistd.h>

#include "base/error.h"
#include "output/inspect/report/report.h"

typedef struct {
	Survey *survey;
	uint64_t tail; /* in samples */
	bool writes_json;
	const char *setup_path; /* or empty */
} Inspection;

/* At once, so that a long capture does not end in this error. */
static bool can_write(const char *path, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);

	return !access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : folder, W_OK) ||
	       fail_errno(error, "cannot write %s", path);
}

static void *open_writer(const Recording *recording, const Options *options, GError **error)
{
	const char *setup_path = options_text(options, "pvs");

	if (*setup_path && !can_write(setup_path, error))
		return NULL;

	Inspection inspection = { .survey = survey_new(recording),
		                  .writes_json = options_flag(options, "json"),
		                  .setup_path = setup_path };

	return g_memdup2(&inspection, sizeof(inspection));
}

static void close_writer(void *data)
{
	survey_free(((Inspection *)data)->survey);
	g_free(data);
}

static bool write_logic(void *data, const Samples *samples, G_GNUC_UNUSED GError **error)
{
	Inspection *inspection = data;

	if (inspection->survey->recording->is_in_tail)
		inspection->tail += samples->count;
	else
		survey_add_logic(inspection->survey, samples);
	return true;
}

static bool write_analog(void *data, size_t channel, const Samples *values,
                         G_GNUC_UNUSED GError **error)
{
	if (!((Inspection *)data)->survey->recording->is_in_tail)
		analog_meter_add(&((Inspection *)data)->survey->analog[channel], values);
	return true;
}

static bool write_event(void *data, int type, G_GNUC_UNUSED GError **error)
{
	if (type != SR_DF_TRIGGER)
		survey_end_frame(((Inspection *)data)->survey);
	return true;
}

static bool save_setup(const char *path, const GPtrArray *findings, GError **error)
{
	TextOut *out = text_out_new(path, -1);

	write_setup_file(out, findings);

	bool is_saved = text_out_close(out, error);

	text_out_free(out);
	return is_saved;
}

static bool end(void *data, GError **error)
{
	const Inspection *inspection = data;
	Survey *survey = inspection->survey;
	TextOut *out = survey->recording->text;

	survey_end_frame(survey);

	g_auto(Identification) identification = identify(survey, inspection->tail);
	g_autoptr(GArray) advice = advise(survey, &identification);

	(inspection->writes_json ? write_json_report : write_text_report)(
		out, &(Report){ survey, &identification, advice });
	return text_out_flush(out, error) &&
	       (!*inspection->setup_path ||
	        save_setup(inspection->setup_path, identification.findings, error));
}

static bool follows_edges(G_GNUC_UNUSED const Options *options)
{
	return true;
}

const OutputFormat inspect_output = {
	.id = "inspect",
	.name = "Inspection",
	.description = "Measurements of each channel, and the buses found",
	.extensions = (const char *const[]){ NULL },
	.options =
		(const OptionSpec[]){
			{ "json", "JSON", "Write one JSON object in place of the text", OPTION_FLAG,
	                  "false", NULL },
			{ "pvs", "Set-up file",
	                  "Also write this file, with which PulseView has the decoders in place",
	                  OPTION_TEXT, "", NULL },
			{ 0 } },
	.takes_tail = true,
	.is_report = true,
	.follows_edges = follows_edges,
	.open = open_writer,
	.close = close_writer,
	.write_logic = write_logic,
	.write_analog = write_analog,
	.write_event = write_event,
	.end = end,
};
