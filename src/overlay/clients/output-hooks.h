/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Our steps beside a client's calls that make and free outputs. A client has all or none. */
#pragma once

#include "overlay/outputs/output.h"

struct OutputHooks {
	/* As output_new(), for a format of rows. A client without hooks is offered no such format.
	 */
	Output *(*new_table)(const OutputFormat *format, GHashTable *options,
	                     const struct sr_dev_inst *device, const char *filename);
	/* `is_written_by_us` is false if the output's text is for the client to print. */
	void (*after_new)(Output *output, bool is_written_by_us);
	void (*before_free)(Output *output);
};
