/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the decoding module needs from the overlay that loads it. */
#pragma once

#include <libsigrokdecode/libsigrokdecode.h>
#include <stdbool.h>

/* How an instance of uart, spi, i2c or can decodes. */
typedef enum {
	RUNS_IN_C,
	PYTHON_IS_FORCED,
	PYTHON_IS_OTHER_VERSION,
	PYTHON_TAKES_THE_SETTINGS, /* found at the first sample, after RUNS_IN_C */
} DecoderChoice;

typedef struct {
	/* The real library's functions. */
	__typeof__(srd_inst_new) *new_instance;
	__typeof__(srd_session_send) *send;
	__typeof__(srd_session_terminate_reset) *terminate_reset;
	__typeof__(srd_session_destroy) *destroy;
	__typeof__(srd_log_callback_get) *log_callback_get;
	__typeof__(srd_log_loglevel_get) *loglevel_get;

	bool forces_python;
	/* The client calls finish(). Otherwise each chunk is finished, as it may be the last. */
	bool tells_end;
	/* A bit for each class of a decoder's output that the client's callback makes use of. */
	uint64_t (*shown_classes)(const struct srd_decoder *decoder, int output_type);

	void (*note_choice)(const char *instance_id, DecoderChoice choice);
	/* Called, on any thread, when a decoder has raised an exception. */
	void (*note_exception)(const char *instance_id);
} DecodeHost;
