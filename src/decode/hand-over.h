/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * How chunks of samples reach a decoder's search. libsigrokdecode runs each stack on a thread, and
 * srd_session_send() lends it a chunk through the fields of the public instance structure.
 */
#pragma once

#include "decode/instance.h"

/*
 * On the decoder's thread, with Python's lock: goes through chunks until the search has a match.
 * Returns false if the decoder is to end.
 */
bool hand_over_await_match(Instance *instance);

/*
 * On the sender's thread: searches a chunk for a decoder that sleeps in wait(). Returns true if
 * the chunk holds nothing for the decoder, whose thread then need not be woken.
 */
bool hand_over_search_ahead(Instance *instance, const Chunk *chunk);

/* Instead of sending a chunk that holds nothing for any decoder of the session. */
void hand_over_skip_chunk(Instance *instance);

/* Whether the decoder's thread has ended with an exception. */
bool hand_over_has_raised(Instance *instance);
