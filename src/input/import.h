/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One import: a file's bytes, through the source, a format's reader and the stages, to the bus. */
#pragma once

#include "input/format.h"

typedef struct Import Import;

/* All of a format's options, the shared ones last. The table is never freed. */
const OptionSpec *import_option_specs(const InputFormat *format);

/* `given_options` maps ids to GVariants, and may be NULL. */
Import *import_new(const InputFormat *format, GHashTable *given_options, const ClientLimits *limits,
                   GError **error);
void import_free(Import *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Import, import_free)

/*
 * Once the channels are known, an error waits for import_connect(), so that the samples before the
 * damage can be delivered. When a call below fails, they and the end packet have been sent, and
 * every later call gives the same error.
 */

/* Takes the file's next bytes. Between the channels and import_connect(), it holds them. */
bool import_read(Import *import, const char *bytes, size_t size, GError **error);

/* For READS_FILE, in place of all import_read(): a regular file. `path` may be NULL. */
bool import_read_file(Import *import, int fd, const char *path, GError **error);

/* The rest of the bytes will not come, which is not the file's fault. */
void import_break_off(Import *import);

/* False once further bytes would be ignored. */
bool import_wants_more(const Import *import);

/* Whether the channels of a slow source are better left open for now. */
bool import_gains_by_waiting(Import *import);

/* Makes the channels known: it must if the input has ended, and otherwise it may. */
bool import_settle(Import *import, bool input_has_ended, GError **error);

bool import_has_channels(const Import *import);

/* The rate that the file itself states, once its channels are known; 0 if it has none. */
double import_file_rate(const Import *import);

/* Whether that rate is known to give more samples than the client can take. */
bool import_is_too_large(const Import *import);

/* NULL until the channels are known. The caller takes the plan over, once. */
ChannelPlan *import_take_plan(Import *import);

/* Lets samples flow. The channels must be known. Further calls do nothing. */
bool import_connect(Import *import, const BusOutlet *outlet, GError **error);

/* Delivers the rest. The import must be connected. */
bool import_end(Import *import, GError **error);

/* Drops the rest, so that import_end() returns soon. Any thread may call it. */
void import_cancel(Import *import);

/*
 * Ctrl-C ends the reading of a READS_FILE, and what was read is still delivered. After this call,
 * a Ctrl-C that comes when all has been read ends a long delivery: the file can be read again.
 */
void import_cancel_on_interrupt(Import *import);

/* The first of `formats`, which ends with NULL, to recognise a file that starts with `bytes`. */
const InputFormat *import_recognise(const InputFormat *const *formats, const char *bytes,
                                    size_t size);
