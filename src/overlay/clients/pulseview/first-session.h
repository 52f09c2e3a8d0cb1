/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * libsigrokdecode crashes if a decoder runs while the library's oldest session has no instance.
 * PulseView sets up each stack's session on a thread of its own, so that happens now and then.
 */
#pragma once

/* The first call makes a session that has an instance, is never used and stays until the exit. */
void first_session_occupy(void);
