/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The bus: runs in, sigrok's datafeed packets out. */
#pragma once

#include "bus/packets.h"
#include "bus/runs.h"

typedef struct Bus Bus;

/* Sends the header and, unless it is 0, the rate. */
Bus *bus_open(const SampleShape *shape, const BusOutlet *outlet, uint64_t samplerate);

/* Sends what is left and the end packet, and frees the bus. Accepts NULL. */
void bus_close(Bus *bus);

void bus_send_runs(Bus *bus, const uint64_t *runs, size_t count);
void bus_send_run(Bus *bus, const uint64_t *state, uint64_t length);

/* For dense sources: the same as bus_send_runs(), when every run is known to have one sample. */
void bus_send_samples(Bus *bus, const uint64_t *runs, size_t count);

/*
 * For sources that have their samples laid out as the packets are: `count` samples of the shape's
 * unit size, and as many values for each analog channel. The receiver may change them in place.
 */
void bus_send_block(Bus *bus, uint8_t *logic, float *const *analog, size_t count);

void bus_begin_frame(Bus *bus);
void bus_end_frame(Bus *bus);

/* Marks the next sample as the trigger point. */
void bus_send_trigger(Bus *bus);

/* Sends the samples gathered so far, though they do not fill a packet. */
void bus_flush(Bus *bus);
