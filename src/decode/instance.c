/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/instance.h"

static GHashTable *instances;
static Instance *latest_found;

Instance *instance_new(struct srd_decoder_inst *stock, const InstanceContext *context)
{
	Instance *instance = g_new0(Instance, 1);

	instance->stock = stock;
	/* The reference keeps another object from getting the address that is our key. */
	instance->object = Py_NewRef((PyObject *)stock->py_inst);
	instance->context = context;
	instance->samplenum_name = PyUnicode_InternFromString("samplenum");
	instance->matched_name = PyUnicode_InternFromString("matched");
	instance->decode_name = PyUnicode_InternFromString("decode");
	search_init(&instance->search);
	if (!instances)
		instances = g_hash_table_new(NULL, NULL);
	g_hash_table_insert(instances, instance->object, instance);
	return instance;
}

void instance_free(Instance *instance)
{
	g_hash_table_remove(instances, instance->object);
	latest_found = NULL;
	for (size_t i = 0; i < KEPT_TUPLES; i++) {
		Py_XDECREF(instance->level_tuples[i]);
		Py_XDECREF(instance->match_tuples[i]);
	}
	Py_XDECREF(instance->samplenum_name);
	Py_XDECREF(instance->matched_name);
	Py_XDECREF(instance->decode_name);
	Py_DECREF(instance->object);
	search_clear(&instance->search);
	g_free(instance);
}

Instance *instance_of(PyObject *object)
{
	if (!latest_found || latest_found->object != object)
		latest_found = g_hash_table_lookup(instances, object);
	return latest_found;
}

void instance_reset(Instance *instance)
{
	search_clear(&instance->search);
	search_init(&instance->search);
	instance->has_waited = instance->is_asleep = false;
	instance->has_chunk = instance->has_match = false;
}

void instance_log_error(const Instance *instance, const char *format, ...)
{
	const DecodeHost *host = instance->context->host;
	srd_log_callback callback;
	void *data;
	va_list args;

	if (host->loglevel_get() < SRD_LOG_ERR ||
	    host->log_callback_get(&callback, &data) != SRD_OK)
		return;
	va_start(args, format);
	callback(data, SRD_LOG_ERR, format, args);
	va_end(args);
}
