/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Our side of a client's session: its callbacks, our devices in it, and their acquisitions. */
#pragma once

#include "overlay/sessions/device.h"

/* Makes one at first use. */
Session *session_of(struct sr_session *handle);
Session *session_find(struct sr_session *handle);
void session_forget(struct sr_session *handle);

void session_add_callback(Session *session, sr_datafeed_callback callback, void *data);
void session_remove_callbacks(Session *session);
void session_set_stopped_callback(Session *session, sr_session_stopped_callback callback,
                                  void *data);

/* Our devices are kept out of the real session, which could not start them. */
void session_add_device(Session *session, Device *device);
const GSList *session_devices(const Session *session);

/* These two abandon a capture that is still running. They accept a device that is in no session. */
void session_remove_device(Device *device);
void session_abandon_capture(Device *device);

/* The session that this thread last gave a callback, if it still has no device. */
Session *session_waiting_for_device(void);

/* Sends a Device's packet through its transforms to its session's callbacks. */
void session_deliver(void *data, const struct sr_datafeed_packet *packet, const PacketNote *note);

/* These return libsigrok's codes. Starting also starts any stock devices in the session. */
int session_start(Session *session);
int session_run(Session *session);
void session_stop(Session *session);
bool session_is_running(const Session *session);
bool session_has_failed_to_start(const Session *session);

/* Asks every session, ours or stock, to stop. */
void session_stop_all(void);
