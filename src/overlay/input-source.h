/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The file that a client is reading for an input. libsigrok gives an input neither its name nor
 * word of its end, yet sigrok-cli and PulseView need the channels as soon as they have sent a
 * chunk. So for those two, we find the file and read ahead in it.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
	char *name;
	int fd;
	bool is_shared; /* a pipe or standard input: what we read, the client will not send */
	uint64_t size;  /* or 0 */
} InputSource;

/* sigrok-cli tries every named file as a .sr file first, which tells us its name. */
void input_source_note_name(const char *name);

/* `first_chunk` is what the client sent first. NULL if the file cannot be found. */
InputSource *input_source_find(const GString *first_chunk);
void input_source_free(InputSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InputSource, input_source_free)

typedef enum { SOURCE_GAVE_BYTES, SOURCE_IS_SLOW, SOURCE_ENDED } SourceStatus;

/* Appends the next bytes, which are at `offset` unless the source is shared. Waits briefly at most.
 */
SourceStatus input_source_read(const InputSource *source, uint64_t offset, GString *bytes);

/* If standard input has ended, makes it give `bytes` once more. Returns whether it did. */
bool input_source_unread(const GString *bytes);
