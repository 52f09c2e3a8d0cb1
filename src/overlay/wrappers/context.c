/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers of sr_init() and sr_exit(). */
#include "overlay/clients/client.h"
#include "overlay/library/failure.h"
#include "overlay/library/real.h"
#include "overlay/sessions/driver-list.h"

SR_API int sr_init(struct sr_context **ctx)
{
	real_library_is_calling = true;
	int status = stock_status(REAL(sr_init)(ctx));

	real_library_is_calling = false;
	if (status != SR_OK)
		return status;
	driver_list_add_context(*ctx);
	if (client_profile()->after_init)
		client_profile()->after_init();
	return status;
}

SR_API int sr_exit(struct sr_context *ctx)
{
	if (ctx)
		driver_list_remove_context(ctx);
	real_library_is_calling = true;
	int status = stock_status(REAL(sr_exit)(ctx));

	real_library_is_calling = false;
	if (ctx && client_profile()->after_exit)
		client_profile()->after_exit();
	return status;
}
