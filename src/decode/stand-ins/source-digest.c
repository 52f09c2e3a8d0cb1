/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/stand-ins/source-digest.h"

PyObject *source_definition(const struct srd_decoder *decoder, const char *name)
{
	PyObject *module_name = PyObject_GetAttrString(decoder->py_dec, "__module__");
	PyObject *module = module_name ? PyImport_GetModule(module_name) : NULL;
	PyObject *definition = module ? PyObject_GetAttrString(module, name) : NULL;

	PyErr_Clear();
	Py_XDECREF(module);
	Py_XDECREF(module_name);
	return definition;
}

bool source_has_digest(const struct srd_decoder *decoder, const char *digest)
{
	PyObject *name = source_definition(decoder, "__file__");
	PyObject *path = name ? PyUnicode_EncodeFSDefault(name) : NULL;
	g_autofree char *text = NULL, *found = NULL;
	gsize size;

	if (path && g_file_get_contents(PyBytes_AsString(path), &text, &size, NULL))
		found = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)text, size);
	PyErr_Clear();
	Py_XDECREF(path);
	Py_XDECREF(name);
	return found && g_str_has_prefix(found, digest);
}
