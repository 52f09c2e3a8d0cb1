/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What an output format offers. */
#pragma once

#include <libsigrok/libsigrok.h>

#include "base/options.h"
#include "output/text-out.h"
#include "runs/packet-note.h"

/* See output/tables/. */
typedef struct RowFormat RowFormat;
typedef struct TableAnnotation TableAnnotation;
typedef struct TablePlan TablePlan;

typedef struct {
	char *name;
	int index;  /* of a logic channel, its bit in a sample */
	char *unit; /* of an analog channel, once it has had samples; otherwise NULL */
} OutputChannel;

/* What is being written. The rate and the unit size are final from the first samples on. */
typedef struct {
	GArray *logic, *analog; /* OutputChannel, the enabled ones only */
	size_t logic_slots;     /* one more than the highest index of any logic channel */
	size_t all_channels;
	size_t unitsize;
	uint64_t samplerate;  /* or 0 */
	const char *source;   /* the driver's long name, or NULL */
	const char *filename; /* or NULL */
	TextOut *text;
	CaptureClock clock; /* as of the packet at hand */
	/* False for a stock device, whose frames do not say when they begin. */
	bool has_frame_starts;
	bool is_in_tail;        /* the packet at hand lies past the source's end */
	const TablePlan *table; /* for a format of rows */
} Recording;

static inline OutputChannel *output_channel(const GArray *channels, size_t index)
{
	return &g_array_index(channels, OutputChannel, index);
}

/* The true start of the frame that begins after `samples`. If the source has none, it is that. */
static inline uint64_t recording_frame_start(const Recording *recording, uint64_t samples)
{
	return recording->has_frame_starts ? recording->clock.frame_start : samples;
}

static inline size_t recording_channel_count(const Recording *recording)
{
	return recording->logic->len + recording->analog->len;
}

/* Counts through the logic channels, then the analog ones. */
static inline const OutputChannel *recording_channel(const Recording *recording, size_t index)
{
	return index < recording->logic->len
	               ? output_channel(recording->logic, index)
	               : output_channel(recording->analog, index - recording->logic->len);
}

typedef struct {
	const char *id, *name, *description;
	const char *const *extensions; /* ends with NULL */
	const OptionSpec *options;
	bool needs_file; /* it is no text, and writes the file itself */
	bool takes_tail; /* it decodes, and so gets the packets of a tail too; see PacketNote */
	bool is_report;  /* it tells about the samples, and does not hold them */
	const RowFormat *rows; /* if it writes what decoders find in place of samples */
	/* Whether its time and its output grow only with the edges. NULL means no. */
	bool (*follows_edges)(const Options *options);

	/* What it is given outlives it. It touches no file before it has samples. */
	void *(*open)(const Recording *recording, const Options *options, GError **error);
	void (*close)(void *writer);

	bool (*write_logic)(void *writer, const Samples *samples, GError **error);
	bool (*write_analog)(void *writer, size_t channel, const Samples *values, GError **error);
	/* SR_DF_TRIGGER, SR_DF_FRAME_BEGIN or SR_DF_FRAME_END. May be NULL. */
	bool (*write_event)(void *writer, int type, GError **error);
	/* Only for a format of rows. */
	void (*write_annotation)(void *writer, const TableAnnotation *annotation);
	/* Notes how far the samples go, if nothing written shows it. May be NULL. */
	void (*note_time)(void *writer);
	/* Returns once all samples so far are in the file. May be NULL. */
	bool (*sync)(void *writer, GError **error);
	/* Called only if there have been samples. */
	bool (*end)(void *writer, GError **error);
} OutputFormat;
