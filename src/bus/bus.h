/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The bus: runs in, sigrok's datafeed packets out. */
#pragma once

#include "bus/packets.h"
#include "runs/run.h"

typedef struct Bus Bus;

/* Sends the header and, unless it is 0, the rate. */
Bus *bus_open(const SampleShape *shape, const BusOutlet *outlet, uint64_t samplerate);

/* Sends what is left and the end packet, and frees the bus. Accepts NULL. */
void bus_close(Bus *bus);

void bus_send_runs(Bus *bus, const uint64_t *runs, size_t count);

/* For dense sources: the same as bus_send_runs(), when every run is known to have one sample. */
void bus_send_samples(Bus *bus, const uint64_t *runs, size_t count);

/*
 * For sources that have their samples laid out as the packets are: `count` samples of the shape's
 * unit size, and as many values for each analog channel. The receiver may change them in place.
 */
void bus_send_block(Bus *bus, uint8_t *logic, float *const *analog, size_t count);

/* Before the first samples, if the source knows it: see CaptureClock. */
void bus_set_start_time(Bus *bus, int64_t start_ns);

/* `true_start` is the number that its first sample would have if no samples were left out. */
void bus_begin_frame(Bus *bus, uint64_t true_start);
void bus_end_frame(Bus *bus);

/* Marks the next sample as the trigger point. */
void bus_send_trigger(Bus *bus);

/*
 * Has the last logic levels go on for `length` samples (see PacketNote), when the open frame ends
 * or the bus closes.
 */
void bus_set_tail(Bus *bus, uint64_t length);

/* Sends the samples gathered so far, though they do not fill a packet. */
void bus_flush(Bus *bus);
