/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A libFuzzer target for the input format that the environment's FUZZ_FORMAT names: no crash, and
 * the same result wherever the input is cut.
 */
#include <stdlib.h>

#include "../unit/capture.h"
#include "input/csv/csv-input.h"
#include "input/fst/fst-input.h"
#include "input/import.h"
#include "input/vcd/vcd-input.h"

enum { OPTION_SETS = 7 };

#define DUMP_OPTIONS                                                                               \
	{                                                                                          \
		NULL, NULL, "downsample=3:compress=5", "skip=2:stop=90:names=full",                \
			"integers=analog:signals=*a*,v[1-3]", "z_level=high:threshold=auto",       \
			"skip=70:signals=*l*"                                                      \
	}

typedef struct {
	const InputFormat *format;
	const char *options[OPTION_SETS];
} Target;

static const Target targets[] = {
	{ &vcd_input, DUMP_OPTIONS },
	{ &fst_input, DUMP_OPTIONS },
	{ &csv_input,
	  { NULL, NULL, "threshold=0.5:downsample=2", "column_formats=t,x9,*a",
	    "samplerate=1k:header=true", "threshold=auto", "skip=2:stop=9" } },
};

static const Target *chosen_target(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
		if (!g_strcmp0(getenv("FUZZ_FORMAT"), targets[i].format->id))
			return &targets[i];
	g_error("FUZZ_FORMAT names no format");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The input's length picks the options, the client and the chunks. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const Target *target = chosen_target();
	/* Small limits keep each run short. */
	ClientLimits limits = { .logic_channels = size % 2 ? 64 : 4096,
		                .sample_bytes = 1 << 16,
		                .keeps_samples = size % 2 };
	ImportSetup setup = { target->format, target->options[size % OPTION_SETS], &limits, 0, 0 };
	g_autoptr(Capture) whole = capture_import(&setup, (const char *)data, size);

	/* A reader of whole files never sees the chunks, and each costs a write to its copy. */
	setup.chunk = target->format->need == READS_FILE ? 0 : 1 + size % 37;

	g_autoptr(Capture) pieces = capture_import(&setup, (const char *)data, size);

	import_recognise((const InputFormat *const[]){ setup.format, NULL }, (const char *)data,
	                 size);
	if (!capture_equal(whole, pieces))
		abort();
	return 0;
}
