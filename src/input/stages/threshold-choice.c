/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/threshold-choice.h"

#include <math.h>

#include "base/error.h"
#include "base/log.h"
#include "input/stages/two-levels.h"

#define BAND_SHARE_OF_SWING 0.1
/* No logic family swings by less, but an idle probe's noise may. */
#define LEAST_SWING_IN_VOLTS 0.1

typedef struct {
	double first, least, greatest; /* NaN until there is a finite value */
	Histogram *histogram;          /* or NULL */
} Survey;

typedef struct {
	const GArray *comparators;
	size_t run_words;
	Survey *surveys;
} Surveyor;

static bool survey_runs(void *data, uint64_t *runs, size_t count, G_GNUC_UNUSED GError **error)
{
	Surveyor *surveyor = data;

	for (guint i = 0; i < surveyor->comparators->len; i++) {
		size_t offset = g_array_index(surveyor->comparators, Comparator, i).offset;
		Survey *survey = &surveyor->surveys[i];

		for (size_t n = 0; n < count; n++) {
			const uint64_t *run = runs + n * surveyor->run_words;
			double value = state_analog(run + RUN_STATE, offset);

			if (!isfinite(value))
				continue;
			if (isnan(survey->first))
				survey->first = survey->least = survey->greatest = value;
			survey->least = MIN(survey->least, value);
			survey->greatest = MAX(survey->greatest, value);
			if (survey->histogram)
				histogram_add(survey->histogram, value, run[RUN_LENGTH]);
		}
	}
	return true;
}

static Survey *surveys_new(size_t count)
{
	Survey *surveys = g_new(Survey, count);

	for (size_t i = 0; i < count; i++)
		surveys[i] = (Survey){ NAN, NAN, NAN, NULL };
	return surveys;
}

static void say_choice(const GString *chosen, const GPtrArray *left)
{
	g_autofree char *names = channel_names_list(left);

	if (chosen->len)
		log_notice("threshold=auto chose %s", chosen->str);
	if (left->len)
		log_notice("threshold=auto finds no two clear levels in %s, which %s analog "
		           "(threshold=NAME=LEVEL sets a level)",
		           names, left->len == 1 ? "stays" : "stay");
}

static void keep_those_with_levels(GArray *comparators, const Survey *surveys)
{
	g_autoptr(GString) chosen = g_string_new(NULL);
	g_autoptr(GPtrArray) left = g_ptr_array_new();
	guint kept = 0;

	for (guint i = 0; i < comparators->len; i++) {
		Comparator comparator = g_array_index(comparators, Comparator, i);
		bool is_volts = comparator.meaning.unit == SR_UNIT_VOLT;
		TwoLevels levels = { 0 };

		if (comparator.is_automatic &&
		    !histogram_find_levels(surveys[i].histogram,
		                           is_volts ? LEAST_SWING_IN_VOLTS : 0, &levels)) {
			g_ptr_array_add(left, (char *)comparator.name);
			continue;
		}
		if (comparator.is_automatic) {
			comparator.level = (levels.low + levels.high) / 2;
			comparator.swing = levels.high - levels.low;
			g_string_append_printf(chosen, "%s%.4g%s for %s", chosen->len ? ", " : "",
			                       comparator.level, is_volts ? " V" : "",
			                       excerpt_of(comparator.name).text);
		}
		g_array_index(comparators, Comparator, kept++) = comparator;
	}
	g_array_set_size(comparators, kept);
	say_choice(chosen, left);
}

bool comparators_choose_levels(GArray *comparators, const SampleShape *shape, Backlog *runs,
                               GError **error)
{
	g_autofree Survey *surveys = surveys_new(comparators->len);
	g_autofree Histogram *histograms = g_new0(Histogram, comparators->len);
	RunSink sink = { survey_runs, &(Surveyor){ comparators, shape_run_words(shape), surveys } };

	if (!backlog_replay(runs, UINT64_MAX, sink, error))
		return false;
	for (guint i = 0; i < comparators->len; i++) {
		histograms[i].least = surveys[i].least;
		histograms[i].greatest = surveys[i].greatest;
		surveys[i].histogram = &histograms[i];
	}
	if (!backlog_replay(runs, UINT64_MAX, sink, error))
		return false;
	keep_those_with_levels(comparators, surveys);
	return true;
}

/* The band stays clear of the extremes seen so far, so that the signal can cross it. */
static double automatic_width(const Comparator *comparator, const Survey *survey)
{
	double level = comparator->level;

	if (comparator->is_automatic)
		return comparator->swing * BAND_SHARE_OF_SWING;
	if (isnan(survey->first))
		return fabs(level) * BAND_SHARE_OF_SWING;
	return fmin(fmax(survey->greatest - survey->least, fabs(level)) * BAND_SHARE_OF_SWING,
	            fmin(fabs(level - survey->least), fabs(survey->greatest - level)));
}

bool comparators_choose_bands(GArray *comparators, const SampleShape *shape, Backlog *runs,
                              uint64_t count, double width, GError **error)
{
	g_autofree Survey *surveys = surveys_new(comparators->len);
	RunSink sink = { survey_runs, &(Surveyor){ comparators, shape_run_words(shape), surveys } };

	if (!backlog_replay(runs, count, sink, error))
		return false;
	for (guint i = 0; i < comparators->len; i++) {
		Comparator *comparator = &g_array_index(comparators, Comparator, i);
		double band = width < 0 ? automatic_width(comparator, &surveys[i]) : width;

		comparator->falls_below = (float)(comparator->level - band / 2);
		comparator->rises_above = (float)(comparator->level + band / 2);
		comparator->is_high = surveys[i].first > (float)comparator->level;
	}
	return true;
}
