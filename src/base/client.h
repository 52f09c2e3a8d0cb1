/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which program we are loaded into, and what it can hold. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { CLIENT_OTHER, CLIENT_SIGROK_CLI, CLIENT_PULSEVIEW } ClientKind;

typedef struct {
	size_t logic_channels;
	uint64_t sample_bytes; /* of one import, expanded */
	bool keeps_samples;    /* in memory, where others stream them */
} ClientLimits;

ClientKind client_kind(void);
ClientLimits client_limits(ClientKind kind);

/* Whether the client has set up a protocol decoder, as sigrok-cli does for -P before it starts. */
bool client_is_decoding(void);
void client_note_decoding(void);
