/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The Python objects that packets are made of. Each function gives a new reference. */
#pragma once

#include "decode/python.h"

#include <glib.h>

/* Making these can fail only for lack of memory, which ends the process as it does in GLib. */
static inline PyObject *made(PyObject *object)
{
	if (G_UNLIKELY(!object))
		g_error("Python has no memory for a decoder's packet");
	return object;
}

static inline PyObject *none(void)
{
	return Py_NewRef(Py_None);
}

static inline PyObject *number(uint64_t value)
{
	return made(PyLong_FromUnsignedLongLong(value));
}

/* Takes over the items. */
static inline PyObject *list_of(Py_ssize_t count, PyObject *const *items)
{
	PyObject *list = made(PyList_New(count));

	for (Py_ssize_t i = 0; i < count; i++)
		PyList_SetItem(list, i, items[i]);
	return list;
}

/* Takes over the items. */
static inline PyObject *tuple_of(Py_ssize_t count, PyObject *const *items)
{
	PyObject *tuple = made(PyTuple_New(count));

	for (Py_ssize_t i = 0; i < count; i++)
		PyTuple_SetItem(tuple, i, items[i]);
	return tuple;
}

/* The form in which all three buses pass a single bit on. Takes over the level. */
static inline PyObject *bit_entry(PyObject *level, uint64_t start, uint64_t end)
{
	return list_of(3, (PyObject *[]){ level, number(start), number(end) });
}
