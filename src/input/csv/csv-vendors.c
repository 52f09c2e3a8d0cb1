/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-vendors.h"

#include <glib.h>

enum { SIGNATURE_SEARCH_BYTES = 2048 };

#define SIGROK_QUIRKS (VENDOR_SIGROK | VENDOR_TRIGGER | VENDOR_RATE_IS_SAMPLING)

/* The first match counts. */
static const CsvVendor vendors[] = {
	{ "edgewise", "csvgeneratedbyedgewise", SIGROK_QUIRKS | VENDOR_ESCAPED_NAMES },
	{ "DSView", "libsigrok4dsl", VENDOR_SPLIT_TIME | VENDOR_RATE_IS_SAMPLING },
	{ "sigrok", "csvgeneratedbylibsigrok", SIGROK_QUIRKS },
	{ "Saleae", "time[s]analyzername", VENDOR_NO_SAMPLES },
	{ "Saleae or Kingst", "time[s]packetid", VENDOR_NO_SAMPLES },
	{ "Saleae or Kingst", "time[s]valueparityerror", VENDOR_NO_SAMPLES },
	{ "Saleae", "nametypestarttime", VENDOR_NO_SAMPLES },
	{ "Digilent WaveForms", "digilentwaveformslogic", VENDOR_X_IS_TEXT },
	{ "Vivado ILA", "sampleinbuffersampleinwindow", VENDOR_TRIGGER },
	{ "Tektronix or Siglent", "recordlength", VENDOR_ANALOG | VENDOR_TIME_FIRST },
	{ "LeCroy", "segmenttrigtimetimesincesegment", VENDOR_ANALOG | VENDOR_TIME_FIRST },
	{ "no particular", "", 0 },
};

const CsvVendor *csv_vendor_of(const char *text, size_t size)
{
	char reduced[SIGNATURE_SEARCH_BYTES + 1];
	size_t length = 0;
	const CsvVendor *vendor = vendors;

	for (size_t i = 0; i < MIN(size, SIGNATURE_SEARCH_BYTES); i++)
		if (g_ascii_isalnum(text[i]) || text[i] == '[' || text[i] == ']')
			reduced[length++] = g_ascii_tolower(text[i]);
	reduced[length] = '\0';
	while (!strstr(reduced, vendor->signature))
		vendor++;
	return vendor;
}
