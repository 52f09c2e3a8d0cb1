/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The file that a client is reading for an input. libsigrok gives an input neither the file's name
 * nor word of its end, so we find it among the client's open files.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
	char *name; /* for messages */
	char *path; /* or NULL */
	int fd;
	bool is_regular;
	bool is_taken_over; /* the client finds it at its end, and the reading is left to us */
	uint64_t size;      /* of a regular file */
	uint64_t offset;    /* of a regular file's next byte */
} ClientFile;

/*
 * `first_chunk` is what the client sent first, and reading goes on after it. sigrok-cli's file is
 * taken over; another client's is found only if it is regular. NULL if there is none.
 */
ClientFile *client_file_find(const GString *first_chunk);

/* Finds a regular file only, and never takes it over. */
ClientFile *client_file_find_by_content(const GString *first_chunk);

void client_file_free(ClientFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClientFile, client_file_free)

typedef enum { FILE_GAVE_BYTES, FILE_IS_SLOW, FILE_ENDED, FILE_FAILED } ReadStatus;

/* Appends the next bytes. Waits for them briefly at most, and not at all after Ctrl-C. */
ReadStatus client_file_read(ClientFile *file, GString *bytes, GError **error);

/* Reading has ended at the offset `end`. Fails if that is because the file shrank. */
bool client_file_check_end(const ClientFile *file, uint64_t end, GError **error);

/* How many bytes a pipe or a terminal could give at once. */
size_t client_file_waiting_bytes(const ClientFile *file);

/* sigrok-cli's standard input, to look at its start. */
ClientFile *client_file_borrow_stdin(void);

/*
 * sigrok-cli sets up its channels only after a send, yet does not send the bytes by which the
 * format was recognised. This makes it read them once more, ahead of the rest. Frees `borrowed`.
 */
bool client_file_unread_stdin(ClientFile *borrowed, const GString *bytes);

/* For a stock format: waits until sigrok-cli's pipe has more to give. On Ctrl-C, ends the pipe. */
void client_file_await_or_end(void);
