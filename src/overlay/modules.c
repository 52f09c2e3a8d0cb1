/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/modules.h"

#include "hardware/scanaplus/scanaplus.h"
#include "input/csv/csv-input.h"
#include "input/dsl/dsl-input.h"
#include "input/fst/fst-input.h"
#include "input/sal/sal-input.h"
#include "input/srzip/srzip-input.h"
#include "input/vcd/vcd-input.h"
#include "output/csv/csv-output.h"
#include "output/inspect/inspect-output.h"
#include "output/srzip/srzip-output.h"
#include "output/tables/jsonl-output.h"
#include "output/tables/pcapng-output.h"
#include "output/tables/table-output.h"
#include "output/vcd/vcd-output.h"

const Driver *const module_drivers[] = { &scanaplus_driver, NULL };
const InputFormat *const module_inputs[] = { &srzip_input, &sal_input, &dsl_input, &fst_input,
	                                     &vcd_input,   &csv_input, NULL };
const OutputFormat *const module_outputs[] = { &srzip_output,   &vcd_output,   &csv_output,
	                                       &jsonl_output,   &table_output, &pcapng_output,
	                                       &inspect_output, NULL };

const InputFormat *input_format_named(const char *id)
{
	const InputFormat *const *format = module_inputs;

	while (*format && g_strcmp0((*format)->id, id))
		format++;
	return *format;
}

const OutputFormat *output_format_named(const char *id)
{
	const OutputFormat *const *format = module_outputs;

	while (*format && g_strcmp0((*format)->id, id))
		format++;
	return *format;
}
