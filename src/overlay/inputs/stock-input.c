/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/inputs/stock-input.h"

#include "overlay/inputs/client-file.h"
#include "overlay/library/registry.h"

typedef struct {
	ClientFile *file; /* NULL for a pipe */
	uint64_t bytes_sent;
} Watch;

static Registry watches;

void stock_input_note_chunk(const struct sr_input *input, const GString *chunk)
{
	Watch *watch = registry_find(&watches, input);

	if (!watch) {
		watch = g_new0(Watch, 1);
		watch->file = client_file_find(chunk);
		registry_add(&watches, input, watch);
	}
	watch->bytes_sent += chunk->len;
}

bool stock_input_check_whole(const struct sr_input *input, GError **error)
{
	const Watch *watch = registry_find(&watches, input);

	if (!watch || !watch->file || client_file_check_end(watch->file, watch->bytes_sent, error))
		return true;
	g_prefix_error(error, "%s: ", watch->file->name);
	return false;
}

void stock_input_forget(const struct sr_input *input)
{
	g_autofree Watch *watch = registry_remove(&watches, input);

	if (watch)
		client_file_free(watch->file);
}
