/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One export: datafeed packets from any device, sorted out for a format's writer. */
#pragma once

#include "output/writer.h"
#include "runs/packet-note.h"

typedef struct Export Export;

typedef struct {
	const GSList *channels; /* struct sr_channel, enabled or not */
	const char *name;       /* the driver's long name, or NULL */
	uint64_t samplerate;    /* or 0; a packet may state another */
	bool is_live;           /* so it may be killed, and cannot be read again */
	bool starts_at_header; /* of a stock device: that packet has the time of the first sample */
} ExportSource;

typedef struct {
	const char *filename;   /* or NULL */
	TextOut *text;          /* the export takes it over */
	const TablePlan *table; /* for a format of rows, which it outlives */
} ExportTarget;

Export *export_new(const OutputFormat *format, const Options *options, const ExportSource *source,
                   const ExportTarget *target, GError **error);

/* Ends the file if no end packet has. */
void export_free(Export *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Export, export_free)

/* After an error the file holds what could be written, and later packets are ignored. `note` is
 * NULL for a stock device. */
bool export_packet(Export *export, const struct sr_datafeed_packet *packet, const PacketNote *note,
                   GError **error);

/* For a format of rows. A failure to write it shows with the next packet. */
void export_annotation(Export *export, const TableAnnotation *annotation);

/* Returns once all samples so far are in the file. */
bool export_sync(Export *export, GError **error);

/* What the client is to write itself. */
GString *export_take_text(Export *export);
