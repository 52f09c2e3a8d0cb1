/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-vendors.h"

#include <glib.h>

enum { SIGNATURE_SEARCH_BYTES = 2048 };

#define SIGROK_QUIRKS (VENDOR_SIGROK | VENDOR_TRIGGER | VENDOR_RATE_IS_SAMPLING)

#define DECODER_TABLE "a table of a decoder's results. Export the raw data instead"

/* The first match counts. */
static const CsvVendor vendors[] = {
	{ "edgewise", "csvgeneratedbyedgewise", SIGROK_QUIRKS | VENDOR_ESCAPED_NAMES, NULL },
	{ "DSView", "libsigrok4dsl", VENDOR_SPLIT_TIME | VENDOR_RATE_IS_SAMPLING, NULL },
	{ "sigrok", "csvgeneratedbylibsigrok", SIGROK_QUIRKS, NULL },
	{ "Saleae", "time[s]analyzername", 0, DECODER_TABLE },
	{ "Saleae or Kingst", "time[s]packetid", 0, DECODER_TABLE },
	{ "Saleae or Kingst", "time[s]valueparityerror", 0, DECODER_TABLE },
	{ "Saleae", "nametypestarttime", 0, DECODER_TABLE },
	{ "LTspice", "^freqv", 0,
	  "a sweep over frequency, not over time (column_formats= reads it anyway)" },
	{ "Digilent WaveForms", "digilentwaveformslogic", VENDOR_LOGIC, NULL },
	{ "Vivado ILA", "sampleinbuffersampleinwindow", VENDOR_TRIGGER, NULL },
	{ "Tektronix", "waveformtypedigital", VENDOR_TIME_FIRST, NULL },
	{ "Tektronix or Siglent", "recordlength", VENDOR_ANALOG | VENDOR_TIME_FIRST, NULL },
	{ "LeCroy", "segmenttrigtimetimesincesegment",
	  VENDOR_ANALOG | VENDOR_TIME_FIRST | VENDOR_SEGMENTS, NULL },
	{ "no particular", "", 0, NULL },
};

const CsvVendor *csv_vendor_of(const char *text, size_t size)
{
	char reduced[SIGNATURE_SEARCH_BYTES + 2] = "^";
	size_t length = 1;
	const CsvVendor *vendor = vendors;

	for (size_t i = 0; i < MIN(size, SIGNATURE_SEARCH_BYTES); i++)
		if (g_ascii_isalnum(text[i]) || text[i] == '[' || text[i] == ']')
			reduced[length++] = g_ascii_tolower(text[i]);
	reduced[length] = '\0';
	while (!strstr(reduced, vendor->signature))
		vendor++;
	return vendor;
}
