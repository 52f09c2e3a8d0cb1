/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What is special to the files of one instrument or program. All else is worked out. */
#pragma once

#include <stddef.h>

typedef enum {
	VENDOR_LOGIC = 1 << 0,  /* a column of nothing but X is an idle decoder, and whole numbers
	                           are a bus */
	VENDOR_ANALOG = 1 << 1, /* columns of 0 and 1 are voltages too */
	VENDOR_TIME_FIRST = 1 << 2, /* the first data column is the time, whatever its name */
	VENDOR_SPLIT_TIME = 1 << 3, /* times may have an unquoted decimal comma */
	VENDOR_SEGMENTS = 1 << 4,   /* the time starts again with each segment */
	VENDOR_TRIGGER = 1 << 5,    /* a column called Trigger is no signal */
	VENDOR_SIGROK = 1 << 6,     /* names in a comment; the stated rate is exact; values hold */
	VENDOR_ESCAPED_NAMES = 1 << 7,    /* as name_escape() does it */
	VENDOR_RATE_IS_SAMPLING = 1 << 8, /* changes lie on the stated rate */
} VendorQuirk;

typedef struct {
	const char *name;
	/* In the file's start, reduced to ^ and then its lower-case letters, digits and []. */
	const char *signature;
	unsigned quirks;
	const char *refusal; /* what such a file is, if it holds no samples */
} CsvVendor;

/* Never NULL: the last row of the table is for any other file. */
const CsvVendor *csv_vendor_of(const char *text, size_t size);
