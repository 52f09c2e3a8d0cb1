/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * sigrok-cli exits with status 0 when a decoder has raised an exception or its text was lost.
 * This notices both, and makes a failure of them.
 */
#pragma once

/* Once a session is there. Keeps the library's messages in order with the annotations, too. */
void decoding_outcome_watch_log(void);

/* On any thread. */
void decoding_outcome_note_exception(const char *instance_id);

/* Takes the status of a send, and gives that for the client. */
int decoding_outcome_of_send(int status);

/* Before srd_exit(). */
void decoding_outcome_report(void);
