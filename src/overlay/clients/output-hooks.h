/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Our steps beside a client's own use of an output. Any of them may be NULL. */
#pragma once

#include "overlay/clients/profile.h"

#include "output/writer.h"

typedef struct Output Output;

/* Writes a packet into an output. `note` may be NULL. */
typedef struct {
	bool (*write)(void *data, const struct sr_datafeed_packet *packet, const PacketNote *note,
	              GError **error);
	void *data;
} PacketWriter;

struct OutputHooks {
	/* Whether the user chose that stock format. Only then is it refused for getting nothing. */
	bool (*is_chosen)(const char *id);
	/* Makes the output for a format that writes rows. A client without it is offered none. */
	Output *(*new_table)(const OutputFormat *format, GHashTable *options,
	                     const struct sr_dev_inst *device, const char *filename);
	/* `is_written_by_us`: it has a file, or is a table, so the client gets no text from it. */
	void (*after_new)(Output *output, bool is_written_by_us);
	/* We have claimed a regular file for an output. */
	void (*after_file_claim)(void);
	void (*before_free)(Output *output);

	/* A relay takes the client's packets, and adds what the client has left out. NULL: none. */
	void *(*relay_new)(const struct sr_dev_inst *device, PacketWriter writer);
	bool (*relay_packet)(void *relay, const struct sr_datafeed_packet *packet, GError **error);
	void (*relay_free)(void *relay);
};
