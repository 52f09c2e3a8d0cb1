/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What the decoding module offers. It is a library of its own, loaded when a client starts to
 * decode, because it needs Python's symbols and most programs under the preload have none.
 */
#pragma once

#include "decode/host.h"
#include "runs/samples.h"

#define DECODE_MODULE "libedgewise-decode.so"
#define DECODE_ENGINE_SYMBOL "edgewise_decode_engine"

/* The one release whose hand-over of samples to a decoder's thread the module takes part in. */
#define DECODE_KNOWN_VERSION "0.5.3"

typedef struct {
	/* The engine is told of these after the real library has made them. */
	void (*add_session)(struct srd_session *session, const DecodeHost *host);
	void (*add_callback)(struct srd_session *session, const struct srd_pd_callback *callback);

	/* These take the place of the real library's. */
	__typeof__(srd_inst_new) *new_instance;
	int (*send)(struct srd_session *session, uint64_t start, const Samples *samples);
	__typeof__(srd_session_terminate_reset) *terminate_reset;
	__typeof__(srd_session_destroy) *destroy;

	/* No sample follows those that were sent, so what waited for one is reported. */
	void (*finish)(struct srd_session *session);

	/* Destroys the sessions that are left. Call it before srd_exit(). */
	void (*close)(void);
} DecodeEngine;

extern __attribute__((visibility("default"))) const DecodeEngine edgewise_decode_engine;
