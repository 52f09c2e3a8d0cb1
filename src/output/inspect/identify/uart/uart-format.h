/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Works out the format of one line, and whether it is a UART at all. */
#pragma once

#include "output/inspect/identify/uart/uart-trial.h"

typedef struct {
	UartTrial trial; /* of the whole line, at `rate` */
	uint64_t rate;
	double measured_rate;
	/* A stop bit looks like a high data bit, so few words can leave the length open. */
	bool is_length_guessed;
} UartReading;

/* Returns false if no format is convincing. */
bool uart_read_line(const Line *line, uint64_t samplerate, UartReading *reading);
