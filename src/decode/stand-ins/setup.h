/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a decoder instance has been told by its first sample: channels, options and the rate. */
#pragma once

#include "decode/instance.h"
#include "runs/channel-pick.h"

/* Reading it needs Python's lock. */
typedef struct {
	const Instance *instance;
	ChannelPick pick;    /* of the connected channels */
	uint64_t samplerate; /* 0 if it is not known */
	bool is_unusable; /* an option that was asked for is missing, or has no value that we know
	                   */
} Setup;

void setup_read(Setup *setup, const Instance *instance);

/* A channel's mask in the levels of the pick, or 0 if it is not connected. */
uint64_t setup_line(const Setup *setup, int channel);

int64_t setup_integer(Setup *setup, const char *option);
double setup_real(Setup *setup, const char *option);

/* The place of the option's text among the choices, which end with NULL. */
int setup_choice(Setup *setup, const char *option, const char *const *choices);
#define SETUP_CHOICE(setup, option, ...)                                                           \
	setup_choice(setup, option, (const char *const[]){ __VA_ARGS__, NULL })

/* For an option that is a rate in bits per second. Not above 0 if either rate is none. */
double setup_samples_per_bit(Setup *setup, const char *option);
