/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Our protocols by name, and their settings as users write them: "baudrate=9600", "rx=TX0". */
#pragma once

#include "protocols/protocol.h"

/* Ends with NULL. */
extern const Protocol *const protocols[];

/* In any letter case. NULL if it is none of ours. */
const Protocol *protocol_named(const char *id);

size_t protocol_input_count(const Protocol *protocol);

#define NO_CHANNEL SIZE_MAX

typedef struct {
	const Protocol *protocol;
	double values[MAX_PROTOCOL_OPTIONS];
	char *channel_names[MAX_PROTOCOL_INPUTS]; /* NULL unless one was given */
	/* Bits of a sample, once the names have been looked up; until then NO_CHANNEL. */
	size_t channels[MAX_PROTOCOL_INPUTS];
} ProtocolSettings;

/* Starts with the defaults. */
void protocol_settings_init(ProtocolSettings *settings, const Protocol *protocol);
void protocol_settings_clear(ProtocolSettings *settings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProtocolSettings, protocol_settings_clear)

/* Reads one "id=value", of an input or an option. The error names the word at fault. */
bool protocol_settings_read(ProtocolSettings *settings, const char *setting, GError **error);

/* The same for each of a list that ends with NULL. Empty ones are passed over. */
bool protocol_settings_read_all(ProtocolSettings *settings, char *const *list, GError **error);

size_t protocol_settings_word_bits(const ProtocolSettings *settings);
