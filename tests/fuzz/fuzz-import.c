/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A libFuzzer target for one input format: no crash, and the same
 * result wherever the input is cut.
 */
#include <stdlib.h>

#include "../unit/capture.h"
#include "input/csv/csv-input.h"
#include "input/import.h"
#include "input/vcd/vcd-input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/*
 * The environment's FUZZ_FORMAT is vcd or csv. The input's length
 * picks the options and the chunks.
 */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const vcd_options[] = { NULL, NULL, "downsample=3:compress=5",
		                                   "skip=2:stop=90:names=full",
		                                   "integers=analog:signals=*a*,v[1-3]" };
	static const char *const csv_options[] = { NULL, NULL, "threshold=0.5:downsample=2",
		                                   "column_formats=t,x9,*a",
		                                   "samplerate=1k:header=true" };
	bool is_vcd = !g_strcmp0(getenv("FUZZ_FORMAT"), "vcd");
	/* Small limits keep each run short. */
	ClientLimits limits = { size % 2 ? 64 : 4096, 1 << 16, size % 2 };
	ImportSetup setup = { is_vcd ? &vcd_input : &csv_input,
		              (is_vcd ? vcd_options
		                      : csv_options)[size % G_N_ELEMENTS(vcd_options)],
		              &limits, 0, 0 };
	g_autoptr(Capture) whole = capture_import(&setup, (const char *)data, size);

	setup.chunk = 1 + size % 37;

	g_autoptr(Capture) pieces = capture_import(&setup, (const char *)data, size);

	import_recognise((const InputFormat *const[]){ setup.format, NULL }, (const char *)data,
	                 size);
	if (!capture_equal(whole, pieces))
		abort();
	return 0;
}
