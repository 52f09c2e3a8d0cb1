/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the argument of a decoder's wait() into the clauses of a search. */
#pragma once

#include "decode/python.h"
#include "decode/search.h"

typedef enum {
	CONDITIONS_READ,
	CONDITIONS_ABSENT,    /* None, {} or [] */
	CONDITIONS_ALL_EMPTY, /* a list of empty dicts */
	CONDITIONS_MALFORMED, /* such that libsigrokdecode raises an exception */
	CONDITIONS_BAD_LETTER /* read, but a term with an unknown letter can never hold */
} ConditionsVerdict;

ConditionsVerdict conditions_read(PyObject *argument, int channels, Search *search);
