/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The file that a client is reading for an input. libsigrok gives an input neither its name nor
 * word of its end, yet sigrok-cli and PulseView need the channels as soon as they have sent a
 * chunk. So for those two, we find the file among their open ones and read ahead in it.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
	char *name;
	int fd;         /* a duplicate of the client's, with which it shares its position */
	bool is_shared; /* our reads move that position, so the client skips what we read */
	uint64_t size;  /* 0 for all but a regular file */
} InputSource;

/* sigrok-cli tries every named file as a .sr file first, which tells us its name. */
void input_source_note_name(const char *name);

/* `first_chunk` is what the client sent first. NULL if the file cannot be found. */
InputSource *input_source_find(const GString *first_chunk);
void input_source_free(InputSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InputSource, input_source_free)

typedef enum { SOURCE_GAVE_BYTES, SOURCE_IS_SLOW, SOURCE_ENDED } SourceStatus;

/*
 * Appends the next bytes, which are at `offset` unless the source
 * is shared. Waits briefly at most.
 */
SourceStatus input_source_read(const InputSource *source, uint64_t offset, GString *bytes);

/* Makes a shared regular file give its latest bytes once more. */
bool input_source_go_back(const InputSource *source, size_t size, GError **error);

/* If standard input has ended, makes it give `bytes` once more. Returns whether it did. */
bool input_source_unread(const GString *bytes);
