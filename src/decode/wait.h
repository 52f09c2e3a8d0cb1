/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A decoder's wait(), answered by our search. */
#pragma once

#include "decode/instance.h"

/*
 * Gives the levels, or NULL with an exception. NULL with no exception means that the call is one
 * for libsigrokdecode's own method.
 */
PyObject *instance_wait(Instance *instance, PyObject *const *args, Py_ssize_t count);
