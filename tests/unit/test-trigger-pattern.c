/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Trigger patterns as users type them. */
#include <inttypes.h>

#include "bus/channel-origins.h"
#include "bus/triggers/trigger.h"

#define RATE SR_MHZ(100)

#define LONGEST_PULSE UINT64_C(1000000000000)

/* Where it first fires on one pulse of a channel, which begins at sample 1; 0 if it does not. */
static uint64_t firing_sample(Trigger *trigger, int channel, bool is_high, uint64_t length)
{
	uint64_t mask = UINT64_C(1) << channel, rest = is_high ? 0 : UINT16_MAX, sample;
	const uint64_t runs[] = { 1, rest, length, rest ^ mask, 1, rest };

	trigger_restart(trigger);
	trigger_feed(trigger, runs, 3);
	return trigger_find(trigger, 1, &sample) ? sample : 0;
}

/* By halving, for a trigger on pulses that are shorter than 4096 samples. */
static uint64_t least_ignored_length(Trigger *trigger, int channel, bool is_high)
{
	uint64_t fires = 0;

	for (uint64_t step = 2048; step; step /= 2)
		fires += firing_sample(trigger, channel, is_high, fires + step) ? step : 0;
	return fires + 1;
}

/* Finds out what a trigger does by trying pulses on it. */
static char *behaviour_of(Trigger *trigger, int channels)
{
	for (int i = 0; i < 2 * channels; i++) {
		uint64_t on_long = firing_sample(trigger, i / 2, i % 2, LONGEST_PULSE),
			 too_long = 1;

		if (on_long && on_long <= LONGEST_PULSE &&
		    on_long != firing_sample(trigger, channels, i % 2, LONGEST_PULSE))
			return g_strdup_printf("%d %s > %" PRIu64, i / 2 + 1,
			                       i % 2 ? "high" : "low", on_long - 1);
		if (!on_long && firing_sample(trigger, i / 2, i % 2, 1))
			too_long = least_ignored_length(trigger, i / 2, i % 2);
		if (too_long > 1)
			return g_strdup_printf("%d %s < %" PRIu64, i / 2 + 1,
			                       i % 2 ? "high" : "low", too_long);
	}
	return g_strdup("never fires");
}

/* Such as "3 high < 2", with the channel's number and the width in samples; or the refusal. */
static char *meaning_of(const char *text)
{
	static char names[][16] = {
		"1", "Chip Select", "3", "SDA", "sda", "overflow", "9", "x", "x"
	};
	struct sr_channel channels[G_N_ELEMENTS(names)];
	g_autoptr(GSList) list = NULL;
	g_auto(TriggerPattern) pattern = { 0 };
	g_autoptr(GError) error = NULL;

	for (int i = 0; i < (int)G_N_ELEMENTS(names); i++) {
		channels[i] = (struct sr_channel){
			.index = i, .type = SR_CHANNEL_LOGIC, .enabled = TRUE, .name = names[i]
		};
		list = g_slist_append(list, &channels[i]);
	}
	if (!trigger_pattern_read(&pattern, text, RATE, &error))
		return g_strdup(error->message);
	if (!pattern.kind)
		return g_strdup(trigger_pattern_text(&pattern));

	g_autoptr(ChannelOrigins) origins = channel_origins_new();

	origins->are_numbered = true;
	channel_origins_attach(list, origins);

	Trigger *trigger =
		trigger_new(&(SampleShape){ .logic_channels = G_N_ELEMENTS(names) }, NULL, &pattern,
	                    &(TriggerSource){ .channels = list, .samplerate = RATE }, &error);
	char *meaning =
		trigger ? behaviour_of(trigger, G_N_ELEMENTS(names)) : g_strdup(error->message);

	channel_origins_attach(list, NULL);
	trigger_free(trigger);
	return meaning;
}

static void test_spellings(void)
{
	static const char *const cases[][2] = {
		{ "3 high < 20ns", "3 high < 2" },
		{ "  3  HIGH<20 NS ", "3 high < 2" },
		{ "3high<0.02us", "3 high < 2" },
		{ "3 high < 2e-8 s", "3 high < 2" },
		{ "3 high < 20000ps", "3 high < 2" },
		{ "3 high < 21ns", "3 high < 3" },
		{ "3 high <= 20ns", "3 high < 3" },
		{ "3 high <= 10ns", "3 high < 2" },
		{ "3 Low > 8us", "3 low > 800" },
		{ "3 low > 8 \u00b5s", "3 low > 800" },
		{ "3 low > 8\u03bcs", "3 low > 800" },
		{ "3 low > 8 usec", "3 low > 800" },
		{ "3 low >= 8us", "3 low > 799" },
		{ "3 low > 29ns", "3 low > 2" },
		{ "3 low > 0ns", "3 low > 0" },
		{ "3 low > 1,5ms", "3 low > 150000" },
		{ "3 low > .5 MS", "3 low > 50000" },
		{ "3 low > 2 seconds", "3 low > 200000000" },
		{ "3 low > 2min", "3 low > 12000000000" },
		{ "3 low > 1h", "3 low > 360000000000" },
		{ "chip select low > 1us", "2 low > 100" },
		{ "2 low > 1us", "2 low > 100" },
		{ "CH2 low > 1us", "2 low > 100" },
		{ "channel 2 low > 1us", "2 low > 100" },
		{ "SDA low > 1us", "4 low > 100" },
		{ "sda low > 1us", "5 low > 100" },
		{ "overflow low > 1us", "6 low > 100" },
		{ "9 low > 1us", "7 low > 100" },
		{ " Stop ", "stop" },
		{ "NONE", "none" },
		{ "", "none" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *meaning = meaning_of(cases[i][0]);

		g_assert_cmpstr(meaning, ==, cases[i][1]);
	}
}

static void test_whole_samples_stay_whole(void)
{
	for (unsigned samples = 2; samples < 1500; samples++) {
		char relation = samples % 2 ? '<' : '>';
		g_autofree char *text = g_strdup_printf("1 low %c %u.%02uus", relation,
		                                        samples / 100, samples % 100);
		g_autofree char *wanted = g_strdup_printf("1 low %c %u", relation, samples);
		g_autofree char *meaning = meaning_of(text);

		g_assert_cmpstr(meaning, ==, wanted);
	}
}

static void test_refusals(void)
{
	static const char *const cases[][2] = {
		{ "3 high", "is not a channel, high or low" },
		{ "high < 20ns", "is not a channel, high or low" },
		{ "3 high = 20ns", "is not a channel, high or low" },
		{ "3 high < -20ns", "is not a channel, high or low" },
		{ "3 high < 1,000ns", "is not a channel, high or low" },
		{ "3 high < 20ns or so", "is not a channel, high or low" },
		{ "\xff", "is not a channel, high or low" },
		{ "3 high < 20", "needs ns, us, ms" },
		{ "3 high < 20m", "needs ns, us, ms" },
		{ "3 high < 10ns", "can never fire" },
		{ "3 high <= 9ns", "can never fire" },
		{ "3 high < 0s", "can never fire" },
		{ "3 high > 1e999s", "too long a time" },
		{ "10 high < 20ns", "no channel '10'; the logic channels are '1', 'Chip Select'" },
		{ "0 high < 20ns", "no channel '0'" },
		{ "D3 high < 20ns", "no channel 'D3'" },
		{ "1 low > 1us, 3 high < 20ns", "there is no channel" },
		{ "Sda high < 20ns", "is more than one wire" },
		{ "x high < 20ns", "is more than one wire" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *refusal = meaning_of(cases[i][0]);

		if (!strstr(refusal, cases[i][1]) || !strstr(refusal, "as in \"3 high < 20ns\""))
			g_test_fail_printf("%s: %s", cases[i][0], refusal);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/trigger-pattern/spellings", test_spellings);
	g_test_add_func("/trigger-pattern/whole-samples-stay-whole", test_whole_samples_stay_whole);
	g_test_add_func("/trigger-pattern/refusals", test_refusals);
	return g_test_run();
}
