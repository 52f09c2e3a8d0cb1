/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/srzip/sr-description.h"

#include <inttypes.h>

#include "base/sr-additions.h"

#define DEVICE_GROUP "device 1"

static void set_name(GKeyFile *file, const char *kind, size_t number, const char *name)
{
	char key[32];

	g_snprintf(key, sizeof(key), "%s%zu", kind, number);
	g_key_file_set_string(file, DEVICE_GROUP, key, name);
}

/* libsigrok reads a fraction such as "33.333333 MHz" through a double, which may cost a hertz. */
static char *spell_rate(uint64_t rate)
{
	g_autofree char *spelled = sr_samplerate_string(rate);
	uint64_t read_back;

	if (sr_parse_sizestring(spelled, &read_back) == SR_OK && read_back == rate)
		return g_steal_pointer(&spelled);
	return g_strdup_printf("%" PRIu64 " Hz", rate);
}

/* libsigrok needs the totals before the names. */
char *sr_description_new(const Recording *recording, size_t unitsize)
{
	g_autoptr(GKeyFile) file = g_key_file_new();
	g_autofree char *rate = spell_rate(recording->samplerate);
	const GArray *logic = recording->logic, *analog = recording->analog;

	g_key_file_set_string(file, "global", "sigrok version", sr_package_version_string_get());
	if (logic->len) {
		g_key_file_set_string(file, DEVICE_GROUP, "capturefile", SR_LOGIC_PREFIX);
		g_key_file_set_uint64(file, DEVICE_GROUP, "total probes", logic->len);
	}
	g_key_file_set_string(file, DEVICE_GROUP, "samplerate", rate);
	g_key_file_set_uint64(file, DEVICE_GROUP, "total analog", analog->len);
	for (guint i = 0; i < logic->len; i++)
		set_name(file, "probe", i + 1, output_channel(logic, i)->name);
	for (guint i = 0; i < analog->len; i++)
		set_name(file, "analog", sr_analog_number(recording, i),
		         output_channel(analog, i)->name);
	if (logic->len)
		g_key_file_set_uint64(file, DEVICE_GROUP, "unitsize", unitsize);
	if (recording->clock.has_start)
		g_key_file_set_int64(file, SR_OWN_GROUP, SR_START_KEY, recording->clock.start_ns);
	return g_key_file_to_data(file, NULL, NULL);
}
