/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/put.h"

enum { ARG_START, ARG_END, ARG_OUTPUT, ARG_DATA, ARG_COUNT };
enum { MOST_TEXTS = 15 };

/* -1 if it is no index into the list. */
static int index_into(GSList *list, PyObject *number)
{
	int overflow;
	long index = is_int(number) ? PyLong_AsLongAndOverflow(number, &overflow) : -1;

	return index >= 0 && index <= INT_MAX && g_slist_nth(list, (guint)index) ? (int)index : -1;
}

/* Reads [class, content], and returns the content or NULL. */
static PyObject *read_pair(PyObject *pair, GSList *classes, int *class)
{
	if (!is_list(pair) || PyList_Size(pair) != 2)
		return NULL;
	*class = index_into(classes, PyList_GetItem(pair, 0));
	return *class < 0 ? NULL : PyList_GetItem(pair, 1);
}

/* The client may wait for a thread that needs Python's lock. */
static void call_client(const struct srd_pd_callback *callback, struct srd_proto_data event,
                        void *data)
{
	PyThreadState *thread = PyEval_SaveThread();

	event.data = data;
	callback->cb(&event, callback->cb_data);
	PyEval_RestoreThread(thread);
}

static bool put_annotation(const struct srd_pd_callback *callback, struct srd_proto_data event,
                           PyObject *pair)
{
	char *texts[MOST_TEXTS + 1];
	struct srd_proto_data_annotation annotation = { .ann_text = texts };
	PyObject *list =
		read_pair(pair, event.pdo->di->decoder->annotations, &annotation.ann_class);

	if (!list || !is_list(list) || PyList_Size(list) > MOST_TEXTS)
		return false;

	/* The texts are not copied, so they are held where no other thread can change them. */
	PyObject *held[MOST_TEXTS];
	Py_ssize_t count = PyList_Size(list);

	for (Py_ssize_t i = 0; i < count; i++) {
		held[i] = PyList_GetItem(list, i);
		texts[i] = (char *)PyUnicode_AsUTF8AndSize(held[i], NULL);
		if (!texts[i]) {
			PyErr_Clear();
			return false;
		}
	}
	texts[count] = NULL;
	for (Py_ssize_t i = 0; i < count; i++)
		Py_INCREF(held[i]);
	call_client(callback, event, &annotation);
	for (Py_ssize_t i = 0; i < count; i++)
		Py_DECREF(held[i]);
	return true;
}

static bool put_binary(const struct srd_pd_callback *callback, struct srd_proto_data event,
                       PyObject *pair)
{
	struct srd_proto_data_binary binary;
	PyObject *bytes = read_pair(pair, event.pdo->di->decoder->binary, &binary.bin_class);

	if (!bytes || !PyBytes_Check(bytes) || !PyBytes_Size(bytes))
		return false;
	binary.size = (uint64_t)PyBytes_Size(bytes);
	binary.data = (const unsigned char *)PyBytes_AsString(bytes);
	Py_INCREF(bytes);
	call_client(callback, event, &binary);
	Py_DECREF(bytes);
	return true;
}

/* Takes over `object`, which is NULL if making it has failed. Free the result. */
static char *text_of(PyObject *object)
{
	const char *utf8 = object ? PyUnicode_AsUTF8AndSize(object, NULL) : NULL;
	char *text = g_strdup(utf8 ? utf8 : "?");

	PyErr_Clear();
	Py_XDECREF(object);
	return text;
}

static char *format_traceback(PyObject *type, PyObject *value, PyObject *traceback)
{
	PyObject *module = PyImport_ImportModule("traceback"), *joint = PyUnicode_FromString("");
	PyObject *lines = module ? PyObject_CallMethod(module, "format_exception", "OOO", type,
	                                               value, traceback)
	                         : NULL;
	char *text = text_of(lines && joint ? PyUnicode_Join(joint, lines) : NULL);

	Py_XDECREF(lines);
	Py_XDECREF(joint);
	Py_XDECREF(module);
	return text;
}

/* The message has the form that users of libsigrokdecode know. */
static void report_exception(const Instance *instance, const char *upper_id)
{
	PyObject *type, *value, *traceback;

	PyErr_Fetch(&type, &value, &traceback);
	PyErr_NormalizeException(&type, &value, &traceback);

	g_autofree char *name = text_of(PyObject_GetAttrString(type, "__name__"));
	g_autofree char *cause = text_of(PyObject_Str(value));
	g_autofree char *calls = traceback ? format_traceback(type, value, traceback) : NULL;

	instance_log_error(instance, "%s: Calling %s decode() failed: %s", name, upper_id, cause);
	if (calls)
		instance_log_error(instance, "%s", calls);
	instance->context->host->note_exception(upper_id);
	Py_XDECREF(type);
	Py_XDECREF(value);
	Py_XDECREF(traceback);
}

/* Stacked decoders get sample numbers as plain unsigned 64-bit integers. */
static PyObject *plain_number(PyObject *given, uint64_t value)
{
	int overflow;

	return PyLong_CheckExact(given) && PyLong_AsLongLongAndOverflow(given, &overflow) >= 0
	               ? Py_NewRef(given)
	               : PyLong_FromUnsignedLongLong(value);
}

void instance_put_packet(const Instance *instance, struct srd_proto_data *event, PyObject *start,
                         PyObject *end)
{
	const struct srd_pd_callback *callback = &instance->context->callbacks[SRD_OUTPUT_PYTHON];

	for (GSList *each = instance->stock->next_di; each; each = each->next) {
		const struct srd_decoder_inst *upper = each->data;
		PyObject *result =
			start && end
				? PyObject_CallMethodObjArgs(upper->py_inst, instance->decode_name,
		                                             start, end, event->data, NULL)
				: NULL;

		if (!result)
			report_exception(instance, upper->inst_id);
		Py_XDECREF(result);
	}
	if (callback->cb)
		callback->cb(event, callback->cb_data);
}

bool instance_put(Instance *instance, PyObject *const *args, Py_ssize_t count)
{
	GSList *outputs = instance->stock->pd_output;
	int index = count == ARG_COUNT ? index_into(outputs, args[ARG_OUTPUT]) : -1;
	struct srd_pd_output *output = index < 0 ? NULL : g_slist_nth_data(outputs, (guint)index);

	if (instance->is_replaced)
		return true;
	if (!output || (size_t)output->output_type >= SRD_OUTPUT_META || !is_int(args[ARG_START]) ||
	    !is_int(args[ARG_END]))
		return false;

	const struct srd_pd_callback *callback = &instance->context->callbacks[output->output_type];
	struct srd_proto_data event = { PyLong_AsUnsignedLongLongMask(args[ARG_START]),
		                        PyLong_AsUnsignedLongLongMask(args[ARG_END]), output,
		                        args[ARG_DATA] };

	if (output->output_type == SRD_OUTPUT_ANN)
		return !callback->cb || put_annotation(callback, event, args[ARG_DATA]);
	if (output->output_type == SRD_OUTPUT_BINARY)
		return !callback->cb || put_binary(callback, event, args[ARG_DATA]);

	PyObject *start = plain_number(args[ARG_START], event.start_sample);
	PyObject *end = plain_number(args[ARG_END], event.end_sample);

	instance_put_packet(instance, &event, start, end);
	Py_XDECREF(start);
	Py_XDECREF(end);
	return true;
}
