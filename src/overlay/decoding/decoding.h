/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The client's protocol decoding, through our engine or, failing that, the library as it is. */
#pragma once

#include <stdbool.h>

#include "decode/engine.h"

/* After the real library has made a session. */
void decoding_add_session(struct srd_session *session);

/* NULL if there has been no session yet, or the library decodes as it is. */
const DecodeEngine *decoding_engine(void);

/* As srd_session_send(). */
int decoding_send(struct srd_session *session, uint64_t start, uint64_t end, const uint8_t *samples,
                  uint64_t size, uint64_t unitsize);

/* Before srd_exit(). */
void decoding_end(void);
