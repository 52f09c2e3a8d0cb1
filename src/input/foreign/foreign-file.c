/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/foreign/foreign-file.h"

#include <string.h>

#include "base/error.h"

#define SAVE_AS_CSV "On the oscilloscope, save the waveform as CSV, and open that"
#define OLS_CAPTURE "a capture of the OLS client (Open Bench Logic Sniffer)"
#define OLS_EXPORT "In that client, export it as VCD or CSV, and open that"

/*
 * In place of an offset. BINARY asks for a zero byte early on, since "AG10" may also head a table's
 * column.
 */
enum { ANYWHERE = -1, BINARY = -2 };
enum { SEARCHED_BYTES = 64 << 10, BINARY_HEADER_BYTES = 16 };

typedef struct {
	const char *text; /* NULL: no condition */
	int offset;
} Mark;

typedef struct {
	const char *kind, *way_out;
	const char *extension; /* NULL if it says too little */
	Mark marks[2];         /* a file has both; none if only its name tells */
} ForeignKind;

static const ForeignKind kinds[] = {
	{ "a Git LFS pointer",
	  "Fetch the file that it stands for with 'git lfs pull'",
	  NULL,
	  { { "version https://git-lfs.", 0 } } },
	{ "a Vivado ILA capture",
	  "It is a ZIP archive: unpack waveform.vcd from it, and open that",
	  "ila",
	  { { "PK\3\4", 0 }, { "waveform.vcd", ANYWHERE } } },
	{ OLS_CAPTURE, OLS_EXPORT, "ols", { { ";Size:", 0 }, { "@", ANYWHERE } } },
	{ OLS_CAPTURE, OLS_EXPORT, NULL, { { ";Rate:", 0 }, { "@", ANYWHERE } } },
	{ "a binary export of Saleae Logic 2",
	  "Open the capture's .sal file, or export it as CSV (File > Export Raw Data)",
	  NULL,
	  { { "<SALEAE>", 0 } } },
	{ "a capture of Saleae Logic 1",
	  "In Logic 1, export it as VCD or CSV, and open that",
	  "logicdata",
	  { { 0 } } },
	{ "a Kingst VIS capture",
	  "In Kingst VIS, export the data as CSV, and open that",
	  "kvdat",
	  { { "<settings", ANYWHERE }, { "kvdat", ANYWHERE } } },
	{ "an IKALOGIC ScanaStudio workspace",
	  "In ScanaStudio, export the samples as CSV, and open that",
	  "scana",
	  { { "[", 0 }, { "[workspace]", ANYWHERE } } },
	{ "a Keysight or Agilent binary waveform",
	  SAVE_AS_CSV,
	  NULL,
	  { { "AG10", 0 }, { "", BINARY } } },
	{ "a Rigol binary waveform", SAVE_AS_CSV, NULL, { { "RG01", 0 }, { "", BINARY } } },
	{ "a Rigol binary waveform", SAVE_AS_CSV, NULL, { { "RG03", 0 }, { "", BINARY } } },
	/* Siglent has several layouts, and none has a signature. */
	{ "a binary waveform, such as a Siglent oscilloscope's", SAVE_AS_CSV, "bin", { { 0 } } },
	{ "a GHDL waveform (GHW)",
	  "Run the simulation with --fst=FILE or --vcd=FILE, and open that",
	  "ghw",
	  { { "GHDLwave", 0 } } },
	{ "a Tektronix ISF waveform", SAVE_AS_CSV, "isf", { { ":WFMP", 0 } } },
	{ "a Tektronix WFM waveform", SAVE_AS_CSV, NULL, { { ":WFM#", 2 } } },
	{ "a Tektronix or Rigol waveform", SAVE_AS_CSV, "wfm", { { 0 } } },
	{ "a LeCroy trace", SAVE_AS_CSV, "trc", { { "WAVEDESC", 11 } } },
	{ "a SPICE raw file",
	  "Export the traces as text (LTspice: File > Export data as text; ngspice: wrdata), and "
	  "open that",
	  "raw",
	  { { "Title:", 0 }, { "\nPlotname:", ANYWHERE } } },
};

static bool has_mark(const char *start, size_t size, const Mark *mark)
{
	if (!mark->text)
		return true;

	size_t length = strlen(mark->text), offset = (size_t)mark->offset;

	if (mark->offset == BINARY)
		return memchr(start, 0, MIN(size, BINARY_HEADER_BYTES));
	if (mark->offset == ANYWHERE)
		return memmem(start, MIN(size, SEARCHED_BYTES), mark->text, length);
	return offset + length <= size && !memcmp(start + offset, mark->text, length);
}

bool foreign_check_content(const char *start, size_t size, GError **error)
{
	for (const ForeignKind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++)
		if (kind->marks[0].text && has_mark(start, size, &kind->marks[0]) &&
		    has_mark(start, size, &kind->marks[1]))
			return fail(error, ERROR_DATA, "this is %s, which cannot be opened. %s",
			            kind->kind, kind->way_out);
	return true;
}

bool foreign_check_name(const char *filename, GError **error)
{
	const char *dot = strrchr(filename, '.');

	for (const ForeignKind *kind = kinds; dot && kind < kinds + G_N_ELEMENTS(kinds); kind++)
		if (kind->extension && !g_ascii_strcasecmp(dot + 1, kind->extension))
			return fail(
				error, ERROR_DATA,
				"by its name this is %s, which cannot be opened. %s. If it holds "
				"bare samples, use -I binary or -I raw_analog",
				kind->kind, kind->way_out);
	return true;
}
