/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The one path that the samples of every source take, a device's or a file's:
 *
 *     deglitcher -> gate -> bus
 *
 * Without a request from the client, they go straight to the bus.
 */
#pragma once

#include "bus/gate/gate.h"

typedef struct Path Path;

/* Refuses a request that could never give a capture. The rate may be 0. Nothing is sent yet. */
Path *path_new(const SampleShape *shape, uint64_t samplerate, const BusOutlet *outlet,
               GError **error);
/* Sends the end packet, if path_end() has not. */
void path_free(Path *path);

/* Sends the header and the rate, unless they have been sent. It comes before the calls below. */
void path_open(Path *path);

/* These are as the bus's. No run may be empty. A failure shows at path_end(). */
void path_send_runs(Path *path, const uint64_t *runs, size_t count);
void path_send_samples(Path *path, const uint64_t *runs, size_t count);
void path_send_trigger(Path *path);
void path_begin_frame(Path *path, uint64_t true_start);
void path_end_frame(Path *path);
void path_set_start_time(Path *path, int64_t start_ns);
void path_flush(Path *path);

/* As the bus's. Returns whether anything reads it: the client, or a trigger on content. */
bool path_set_tail(Path *path, uint64_t length);

/* For a source that has whole packets, if the client has no request. */
Bus *path_bus(const Path *path);

/* False once the capture is whole or has failed. */
bool path_wants_more(const Path *path);

/* For a path with a request. */
GateFigures path_figures(const Path *path);

typedef enum {
	SOURCE_IS_EXHAUSTED, /* a file or a recording has no more samples */
	SOURCE_WAS_STOPPED,  /* by the user, or because no more was wanted */
} SourceEnd;

/*
 * Sends what waits, and the end packet. `*error` is the source's own failure, or NULL. It is then
 * the reason why the capture is not whole, with how far that has come; or NULL if there is no
 * fault.
 */
void path_end(Path *path, SourceEnd end, GError **error);
