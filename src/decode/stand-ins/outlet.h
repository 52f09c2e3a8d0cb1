/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Where a stand-in's results go: to the client's callbacks and to stacked decoders, as if the
 * instance had put() them. Python's lock is held only from a packet until the next callback.
 */
#pragma once

#include "decode/instance.h"

typedef struct {
	uint64_t start, end;
} Span;

typedef struct {
	const Instance *instance;
	struct srd_pd_output *outputs[OUTPUT_TYPES];
	uint64_t shown[OUTPUT_TYPES]; /* a bit for each class that somebody takes */
	bool wants_packets;
	bool wants_details; /* the packets BITS and IDLE too */
	PyObject **names;   /* of the protocol's packets */
	size_t name_count;
	PythonLock lock;
} Outlet;

/* Both need Python's lock. `names` ends with NULL, or is NULL if the protocol has no packets. */
void outlet_init(Outlet *outlet, const Instance *instance, const char *const *names);
void outlet_clear(Outlet *outlet);

static inline bool outlet_shows(const Outlet *outlet, int class)
{
	return outlet->shown[SRD_OUTPUT_ANN] >> class & 1;
}

/* The client may wait for a thread that needs Python's lock. */
static inline void outlet_call_client(Outlet *outlet, Span span, int type, void *data)
{
	const struct srd_pd_callback *callback = &outlet->instance->context->callbacks[type];

	python_lock_pause(&outlet->lock);
	callback->cb(&(struct srd_proto_data){ span.start, span.end, outlet->outputs[type], data },
	             callback->cb_data);
}

/* The functions that put something do nothing if nobody takes its class. */

static inline void outlet_put_text(Outlet *outlet, Span span, int class, const char *text)
{
	if (outlet_shows(outlet, class))
		outlet_call_client(outlet, span, SRD_OUTPUT_ANN,
		                   &(struct srd_proto_data_annotation){
					   class, (char *[]){ (char *)text, NULL } });
}

static inline void outlet_put_bit(Outlet *outlet, Span span, int class, bool level)
{
	static const char digits[][2] = { "0", "1" };

	outlet_put_text(outlet, span, class, digits[level]);
}

static inline void outlet_put_bytes(Outlet *outlet, Span span, int class, const uint8_t *bytes,
                                    size_t size)
{
	if (outlet->shown[SRD_OUTPUT_BINARY] >> class & 1)
		outlet_call_client(outlet, span, SRD_OUTPUT_BINARY,
		                   &(struct srd_proto_data_binary){ class, size, bytes });
}

/* An annotation's texts, the longest first, with '|' between them and '@' for the value. */
void outlet_put_texts(Outlet *outlet, Span span, int class, const char *pattern, const char *value);

/* The meta output: how many bits a second, for that many in that many samples. */
void outlet_put_bitrate(Outlet *outlet, Span span, uint64_t bits, uint64_t samples,
                        uint64_t samplerate);

/* If packets are wanted, takes Python's lock, so that the caller can make them. */
static inline bool outlet_begin_packets(Outlet *outlet)
{
	if (outlet->wants_packets)
		python_lock_take(&outlet->lock);
	return outlet->wants_packets;
}

/* Sends the list of a name and one or two items, which it takes over. `second` may be NULL. */
void outlet_put_packet(Outlet *outlet, Span span, int name, PyObject *first, PyObject *second);
