/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A libsigrok client that `edgewise --doctor` runs under the overlay: it tries to open each
 * ScanaPLUS.
 */
#include <libsigrok/libsigrok.h>
#include <stdbool.h>
#include <stdlib.h>

static bool has_complaints;

G_GNUC_PRINTF(3, 0)
static int print_complaint(G_GNUC_UNUSED void *data, G_GNUC_UNUSED int level, const char *format,
                           va_list args)
{
	g_autofree char *message = g_strdup_vprintf(format, args);

	if (g_str_has_prefix(message, "edgewise: ")) {
		puts(message + strlen("edgewise: "));
		has_complaints = true;
	}
	return SR_OK;
}

static void try_devices(struct sr_context *context, struct sr_dev_driver *driver)
{
	sr_driver_init(context, driver);

	g_autoptr(GSList) devices = sr_driver_scan(driver, NULL);

	for (GSList *each = devices; each; each = each->next) {
		if (sr_dev_open(each->data) != SR_OK)
			continue;
		printf("the ScanaPLUS %s at conn=%s can be opened\n",
		       sr_dev_inst_sernum_get(each->data), sr_dev_inst_connid_get(each->data));
		sr_dev_close(each->data);
	}
}

int main(void)
{
	struct sr_context *context;

	sr_log_callback_set(print_complaint, NULL);
	if (sr_init(&context) != SR_OK) {
		puts("libsigrok cannot start, as happens where there is no USB subsystem");
		return EXIT_FAILURE;
	}

	struct sr_dev_driver **driver = sr_driver_list(context);

	while (*driver && strcmp((*driver)->name, "scanaplus") != 0)
		driver++;

	bool has_driver = *driver;

	if (has_driver)
		try_devices(context, *driver);
	else
		puts("the overlay does not take effect; install edgewise again");
	sr_exit(context);
	return has_driver && !has_complaints ? EXIT_SUCCESS : EXIT_FAILURE;
}
