/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the client is going to do with the samples. */
#pragma once

#include <stdbool.h>

/*
 * Whether the time and the output grow only with the edges: so it is when sigrok-cli counts the
 * samples, decodes them with our search, or lists their changes as a VCD or CSV.
 */
bool client_job_follows_edges(void);
