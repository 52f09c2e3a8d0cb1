/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Takes a file's bytes from a client to an import, and makes up for the clients' habits:
 *  - sigrok-cli and PulseView ask for the channels after their first send, and give up or skip
 *    their setup if there are none. So we read ahead in their file.
 *  - sigrok-cli would read and parse by turns, and wait in read() through Ctrl-C. So we read its
 *    file ourselves.
 *  - Every client sends pieces, while some formats need the whole file. So we lend them the
 *    client's file.
 */
#pragma once

#include "input/import.h"

typedef struct Intake Intake;

/* The import, which is of that format, outlives it. */
Intake *intake_new(Import *import, const InputFormat *format);
void intake_free(Intake *intake);

bool intake_send(Intake *intake, const GString *chunk, GError **error);
uint64_t intake_sends(const Intake *intake);

/* The client has sent all that it will, so the channels must be known now. */
bool intake_settle(Intake *intake, GError **error);

/* Reads what the client has left to us, and ends the import, which must be connected. */
bool intake_finish(Intake *intake, GError **error);

/* NULL if it is not known. */
const char *intake_file_name(const Intake *intake);
