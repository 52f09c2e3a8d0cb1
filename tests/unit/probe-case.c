/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "probe-case.h"

#include <math.h>

#include "output/inspect/report/wording.h"

static void channel_clear(void *channel)
{
	g_free(((OutputChannel *)channel)->name);
}

ProbeCase *probe_case_new(guint32 seed)
{
	ProbeCase probe = {
		.random = g_rand_new_with_seed(seed),
		.recording = { .logic = g_array_new(FALSE, FALSE, sizeof(OutputChannel)),
		               .analog = g_array_new(FALSE, FALSE, sizeof(OutputChannel)),
		               .unitsize = sizeof(uint64_t),
		               .samplerate = PROBE_RATE },
		.waves = g_array_new(FALSE, FALSE, sizeof(Wave)),
		.wanted = g_ptr_array_new_with_free_func(g_free)
	};

	g_test_message("seed %u", seed);
	g_array_set_clear_func(probe.recording.logic, channel_clear);
	g_array_set_clear_func(probe.waves, (GDestroyNotify)wave_clear);
	return g_memdup2(&probe, sizeof(probe));
}

void probe_case_free(ProbeCase *probe)
{
	g_rand_free(probe->random);
	g_array_unref(probe->recording.logic);
	g_array_unref(probe->recording.analog);
	g_array_unref(probe->waves);
	g_ptr_array_unref(probe->wanted);
	g_free(probe);
}

uint64_t probe_case_add_line(ProbeCase *probe, const char *stem)
{
	guint index = probe->recording.logic->len;
	OutputChannel channel = { .name = g_strdup_printf("%s%u", stem, index),
		                  .index = (int)index };

	g_array_append_val(probe->recording.logic, channel);
	return UINT64_C(1) << index;
}

const char *probe_case_name(const ProbeCase *probe, uint64_t line)
{
	return output_channel(probe->recording.logic, (size_t)__builtin_ctzll(line))->name;
}

void probe_case_add_wave(ProbeCase *probe, Wave wave)
{
	g_array_append_val(probe->waves, wave);
}

static void shuffle_channels(ProbeCase *probe)
{
	GArray *channels = probe->recording.logic;

	for (guint i = 1; i < channels->len; i++) {
		OutputChannel *other = output_channel(channels, random_below(probe->random, i + 1)),
			      own = *output_channel(channels, i);

		*output_channel(channels, i) = *other;
		*other = own;
	}
}

typedef struct {
	guint next_run;
	uint64_t run_end, levels;
} Cursor;

/* Brings all waves to that time. Returns when the next run ends, or UINT64_MAX. */
static uint64_t advance(const GArray *waves, Cursor *cursors, uint64_t time, uint64_t *levels)
{
	uint64_t end = UINT64_MAX;

	*levels = 0;
	for (guint i = 0; i < waves->len; i++) {
		const GArray *runs = g_array_index(waves, Wave, i).runs;
		Cursor *cursor = &cursors[i];

		if (cursor->run_end == time && cursor->next_run < runs->len) {
			NarrowRun run = g_array_index(runs, NarrowRun, cursor->next_run++);

			cursor->run_end += run.length;
			cursor->levels = run.levels;
		}
		if (cursor->run_end > time)
			end = MIN(end, cursor->run_end);
		*levels |= cursor->levels;
	}
	return end;
}

Survey *probe_case_survey(ProbeCase *probe)
{
	g_autofree Cursor *cursors = g_new0(Cursor, probe->waves->len);
	uint64_t levels;

	shuffle_channels(probe);

	Survey *survey = survey_new(&probe->recording);

	for (uint64_t time = 0, end;
	     (end = advance(probe->waves, cursors, time, &levels)) != UINT64_MAX; time = end) {
		uint32_t length = (uint32_t)(end - time);

		survey_add_logic(survey, &(Samples){ &levels, sizeof(levels), length, &length, 1 });
	}
	survey_end_frame(survey);
	return survey;
}

static int compare_texts(const void *one, const void *other)
{
	return strcmp(*(char *const *)one, *(char *const *)other);
}

static char *join_sorted(GPtrArray *texts)
{
	GString *joined = g_string_new(NULL);

	g_ptr_array_sort(texts, compare_texts);
	for (guint i = 0; i < texts->len; i++)
		g_string_append_printf(joined, "%s ", (const char *)g_ptr_array_index(texts, i));
	return g_string_free(joined, FALSE);
}

void probe_case_check(ProbeCase *probe)
{
	g_autoptr(Survey) survey = probe_case_survey(probe);
	g_auto(Identification) identification = identify(survey, 0);
	g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);

	for (guint i = 0; i < identification.findings->len; i++)
		g_ptr_array_add(arguments,
		                decoder_argument(g_ptr_array_index(identification.findings, i)));

	g_autofree char *found = join_sorted(arguments), *wanted = join_sorted(probe->wanted);

	g_assert_cmpstr(found, ==, wanted);
}

double random_between(GRand *random, double least, double most)
{
	return least * pow(most / least, g_rand_double(random));
}
