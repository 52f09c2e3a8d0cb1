/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A libFuzzer target for the protocol that the environment's FUZZ_FORMAT names: no crash, and the
 * same events however the runs are split and whichever kinds are wanted.
 */
#include <stdlib.h>

#include "../unit/event-log.h"

static const EventLogger *chosen_logger(void)
{
	for (const EventLogger *logger = event_loggers; logger->id; logger++)
		if (!g_strcmp0(getenv("FUZZ_FORMAT"), logger->id))
			return logger;
	g_error("FUZZ_FORMAT names no protocol");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Two bytes pick the settings. Each further one is a run: four levels and a length. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const uint8_t lengths[] = {
		1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 16, 20, 24, 40, 100
	};
	g_auto(Wave) wave = wave_new(0);

	if (size < 3)
		return 0;
	for (size_t i = 2; i < size; i++) {
		wave.levels = data[i] & LOGGED_LINES;
		wave_wait(&wave, lengths[data[i] >> 4]);
	}
	event_log_check(chosen_logger(), &wave, (guint32)(data[0] << 8 | data[1]));
	return 0;
}
