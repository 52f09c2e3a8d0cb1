/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/run-filters.h"

#include <inttypes.h>

#include "base/log.h"

void run_filters_clear(RunFilters *filters)
{
	deglitcher_free(filters->deglitcher);
	downsampler_free(filters->downsampler);
}

static void tell_of_loss(RunFilters *filters, uint64_t sample)
{
	if (!filters->has_told_of_loss)
		log_notice("%s swallows pulses that are shorter than a sample, the first near "
		           "sample %" PRIu64,
		           filters->factor > 1 ? "downsample" : "this samplerate", sample);
	filters->has_told_of_loss = true;
}

static RunList tell_of_losses(RunFilters *filters, RunList kept)
{
	if (downsampler_loss_count(filters->downsampler))
		tell_of_loss(filters, downsampler_loss(filters->downsampler, 0).sample);
	return kept;
}

static RunList downsample(RunFilters *filters, RunList runs)
{
	return filters->downsampler
	               ? tell_of_losses(filters, downsampler_take(filters->downsampler, runs.runs,
	                                                          runs.count))
	               : runs;
}

RunList run_filters_take(RunFilters *filters, RunList runs)
{
	return downsample(filters, filters->deglitcher ? deglitcher_take(filters->deglitcher,
	                                                                 runs.runs, runs.count)
	                                               : runs);
}

RunList run_filters_drain(RunFilters *filters)
{
	return downsample(filters, filters->deglitcher ? deglitcher_drain(filters->deglitcher)
	                                               : (RunList){ 0 });
}

RunList run_filters_complete_group(RunFilters *filters)
{
	return filters->downsampler
	               ? tell_of_losses(filters, downsampler_complete_group(filters->downsampler))
	               : (RunList){ 0 };
}

void run_filters_end(RunFilters *filters)
{
	if (!filters->downsampler)
		return;

	OpenGroup group = downsampler_open_group(filters->downsampler);

	if (group.has_lost_pulse)
		tell_of_loss(filters, group.number);
	else if (group.has_changes && !filters->has_told_of_loss)
		log_notice("downsample drops the last changes, which come after the last whole "
		           "sample");
}
