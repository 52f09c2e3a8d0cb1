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

/* With a descriptor of its own. NULL if the client's is not open. */
ClientFile *client_file_new(int client_fd, const char *name, const char *path);

/*
 * Finds a regular file by what the client has sent first; or NULL. Reading goes on after that
 * chunk, and the client's own position stays as it is.
 */
ClientFile *client_file_find(const GString *first_chunk);

void client_file_free(ClientFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClientFile, client_file_free)

typedef enum { FILE_GAVE_BYTES, FILE_IS_SLOW, FILE_ENDED, FILE_FAILED } ReadStatus;

/* Appends the next bytes. Waits for them briefly at most, and not at all after Ctrl-C. */
ReadStatus client_file_read(ClientFile *file, GString *bytes, GError **error);

/* Reading has ended at the offset `end`. Fails if that is because the file shrank. */
bool client_file_check_end(const ClientFile *file, uint64_t end, GError **error);

/* How many bytes a pipe or a terminal could give at once. */
size_t client_file_waiting_bytes(const ClientFile *file);

/* Returns whether there are bytes to read. Ctrl-C ends the wait. A timeout of -1 is none. */
bool wait_for_input(int fd, int timeout_ms);

/* For a client whose file we read in its place, be it regular or a pipe. */
typedef struct InputTakeover {
	/* As client_file_find(), but the client then finds its file at the end. */
	ClientFile *(*take_file)(const GString *first_chunk);

	/* Its standard input, to look at the start. */
	ClientFile *(*borrow_stdin)(void);
	/*
	 * The client sets up its channels only after a send, yet does not send the bytes by which
	 * the format was recognised. This makes it read them once more. Frees `borrowed`.
	 */
	bool (*unread_stdin)(ClientFile *borrowed, const GString *bytes);

	/* For a stock format: waits until its pipe has more to give. On Ctrl-C, ends the pipe. */
	void (*await_or_end)(void);
} InputTakeover;
