/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Python's stable ABI, so that the module fits whichever version libsigrokdecode embeds. */
#pragma once

#define Py_LIMITED_API 0x030a0000
#include <Python.h>
#include <stdbool.h>

/* In the stable ABI a test for a subclass is a call, so these try the exact type first. */

static inline bool is_int(PyObject *object)
{
	return PyLong_CheckExact(object) || PyLong_Check(object);
}

static inline bool is_str(PyObject *object)
{
	return PyUnicode_CheckExact(object) || PyUnicode_Check(object);
}

static inline bool is_list(PyObject *object)
{
	return PyList_CheckExact(object) || PyList_Check(object);
}

static inline bool is_dict(PyObject *object)
{
	return PyDict_CheckExact(object) || PyDict_Check(object);
}

/* A type's __new__, as a C function. */
static inline newfunc new_function_of(PyTypeObject *type)
{
	void *slot = PyType_GetSlot(type, Py_tp_new);
	newfunc function;

	memcpy(&function, &slot, sizeof(slot));
	return function;
}
