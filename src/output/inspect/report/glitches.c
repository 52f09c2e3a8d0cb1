/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/report/glitches.h"

#include "output/inspect/identify/finding.h"
#include "output/inspect/identify/spikes.h"

/* On a bus, a pulse is a glitch if it is this many times shorter than any should be. */
#define GLITCH_RATIO 3

/* Among more channels that change, as in a simulation, a lone short pulse is no news. */
enum { MOST_WATCHED_CHANNELS = 64 };

static void group_clear(void *group)
{
	g_ptr_array_unref(((GlitchGroup *)group)->names);
}

static const Pin *pin_of(const GPtrArray *findings, size_t channel)
{
	for (guint i = 0; i < findings->len; i++) {
		const Pin *pin = finding_pin_on(g_ptr_array_index(findings, i), channel);

		if (pin)
			return pin;
	}
	return NULL;
}

/* The least width above the glitches that are below `limit`. A wider filter moves more edges. */
static uint64_t narrowed(const PulseMeter *meter, double limit)
{
	uint64_t width = 0;

	for (unsigned i = 0; i + 1 < WIDTH_CLASSES && (double)width_class_start(i + 1) - 1 < limit;
	     i++)
		if (meter->dips[i])
			width = width_class_start(i + 1);
	return width;
}

static GlitchGroup glitches_on(const PulseMeter *meter, const Pin *pin, uint64_t samplerate)
{
	uint64_t width =
		pin ? MAX(pin->deglitched, narrowed(meter, pin->least_pulse / GLITCH_RATIO))
		    : spike_limit(meter, samplerate, false);

	return (GlitchGroup){ .count = count_below(meter->dips, width),
		              .width = width,
		              .safe_width = MAX(width, pin && pin->least_pulse > 0
		                                               ? (uint64_t)(pin->least_pulse / 2)
		                                               : 2 * width - 1) };
}

static void join_group(GArray *groups, GlitchGroup own, char *name)
{
	for (guint i = 0; i < groups->len; i++) {
		GlitchGroup *group = &g_array_index(groups, GlitchGroup, i);

		if (MAX(group->width, own.width) <= MIN(group->safe_width, own.safe_width)) {
			group->count += own.count;
			group->width = MAX(group->width, own.width);
			group->safe_width = MIN(group->safe_width, own.safe_width);
			g_ptr_array_add(group->names, name);
			return;
		}
	}
	own.names = g_ptr_array_new();
	g_ptr_array_add(own.names, name);
	g_array_append_val(groups, own);
}

GArray *find_glitches(const Survey *survey, const GPtrArray *findings)
{
	GArray *groups = g_array_new(FALSE, FALSE, sizeof(GlitchGroup));
	const GArray *channels = survey->recording->logic;
	size_t changing = 0;

	g_array_set_clear_func(groups, group_clear);
	for (size_t i = 0; i < channels->len; i++)
		changing += survey->tracks[i].meter != NULL;
	for (size_t i = 0; i < channels->len; i++) {
		const PulseMeter *meter = survey->tracks[i].meter;
		const Pin *pin = meter ? pin_of(findings, i) : NULL;

		if (!pin && (!meter || changing > MOST_WATCHED_CHANNELS))
			continue;

		GlitchGroup own = glitches_on(meter, pin, survey->recording->samplerate);

		if (own.count)
			join_group(groups, own, output_channel(channels, i)->name);
	}
	return groups;
}
