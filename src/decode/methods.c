/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/methods.h"

#include "decode/put.h"
#include "decode/wait.h"

enum { WAIT, PUT, HAS_CHANNEL, NEW, METHOD_COUNT };

static PyObject *decoder_type, *stock_methods[METHOD_COUNT];

static PyObject *call_stock(int method, PyObject *self, PyObject *const *args, Py_ssize_t count)
{
	PyObject *all = PyTuple_New(1 + count);

	if (!all)
		return NULL;
	for (Py_ssize_t i = 0; i <= count; i++)
		PyTuple_SetItem(all, i, Py_NewRef(i ? args[i - 1] : self));

	PyObject *result = PyObject_CallObject(stock_methods[method], all);

	Py_DECREF(all);
	return result;
}

static PyObject *decoder_wait(PyObject *self, PyObject *const *args, Py_ssize_t count)
{
	Instance *instance = instance_of(self);
	PyObject *levels = instance ? instance_wait(instance, args, count) : NULL;

	return levels || PyErr_Occurred() ? levels : call_stock(WAIT, self, args, count);
}

static PyObject *decoder_put(PyObject *self, PyObject *const *args, Py_ssize_t count)
{
	Instance *instance = instance_of(self);

	return instance && instance_put(instance, args, count) ? Py_NewRef(Py_None)
	                                                       : call_stock(PUT, self, args, count);
}

/* libsigrokdecode's takes no reference to its result, so Python soon frees True and aborts. */
static PyObject *decoder_has_channel(PyObject *self, PyObject *const *args, Py_ssize_t count)
{
	return Py_XNewRef(call_stock(HAS_CHANNEL, self, args, count));
}

/*
 * As the base of most classes, `object` gives an instance the layout for which Python 3.11 has its
 * quick access to attributes and methods. libsigrokdecode's __new__ does not.
 */
static PyObject *decoder_new(G_GNUC_UNUSED PyObject *unused, PyObject *const *args,
                             Py_ssize_t count)
{
	newfunc object_new = new_function_of(&PyBaseObject_Type);

	if (!count || !PyType_Check(args[0]) ||
	    !PyType_IsSubtype((PyTypeObject *)args[0], (PyTypeObject *)decoder_type))
		return PyErr_Format(PyExc_TypeError, "__new__ needs a decoder's class");

	PyObject *no_args = PyTuple_New(0);
	PyObject *object = no_args ? object_new((PyTypeObject *)args[0], no_args, NULL) : NULL;

	Py_XDECREF(no_args);
	return object;
}

#define FAST_METHOD(name, function, summary)                                                       \
	{                                                                                          \
		name, (PyCFunction)(void (*)(void))(function), METH_FASTCALL, summary              \
	}

static PyMethodDef methods[METHOD_COUNT] = {
	[WAIT] = FAST_METHOD("wait", decoder_wait, "Go to the next sample that meets a condition"),
	[PUT] = FAST_METHOD("put", decoder_put, "Send data about a span of samples to an output"),
	[HAS_CHANNEL] = FAST_METHOD("has_channel", decoder_has_channel,
	                            "Tell whether a channel is connected"),
	[NEW] = FAST_METHOD("__new__", decoder_new, "Make a decoder"),
};

void methods_install(void)
{
	if (decoder_type)
		return;

	PyObject *module = PyImport_ImportModule("sigrokdecode");

	decoder_type = module ? PyObject_GetAttrString(module, "Decoder") : NULL;
	g_assert(decoder_type);
	for (int i = 0; i < METHOD_COUNT; i++) {
		PyObject *ours =
			i == NEW ? PyCFunction_NewEx(&methods[i], NULL, NULL)
				 : PyDescr_NewMethod((PyTypeObject *)decoder_type, &methods[i]);

		stock_methods[i] = PyObject_GetAttrString(decoder_type, methods[i].ml_name);
		g_assert(ours && stock_methods[i]);
		PyObject_SetAttrString(decoder_type, methods[i].ml_name, ours);
		Py_DECREF(ours);
	}
	Py_DECREF(module);
}

void methods_restore(void)
{
	for (int i = 0; decoder_type && i < METHOD_COUNT; i++) {
		PyObject_SetAttrString(decoder_type, methods[i].ml_name, stock_methods[i]);
		Py_CLEAR(stock_methods[i]);
	}
	Py_CLEAR(decoder_type);
}
