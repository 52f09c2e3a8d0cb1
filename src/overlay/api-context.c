/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers of sr_init() and sr_exit(). */
#include "base/interrupt.h"
#include "overlay/driver-list.h"
#include "overlay/failure.h"
#include "overlay/real.h"

SR_API int sr_init(struct sr_context **ctx)
{
	real_library_is_calling = true;
	int status = stock_status(REAL(sr_init)(ctx));

	real_library_is_calling = false;
	if (status == SR_OK)
		driver_list_add_context(*ctx);
	return status;
}

SR_API int sr_exit(struct sr_context *ctx)
{
	if (ctx)
		driver_list_remove_context(ctx);
	real_library_is_calling = true;
	int status = stock_status(REAL(sr_exit)(ctx));

	real_library_is_calling = false;
	failure_raise_pending();
	interrupt_pass_on();
	return status;
}
