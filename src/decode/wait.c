/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/wait.h"

#include "decode/conditions.h"
#include "decode/hand-over.h"

enum { NOT_CONNECTED = 0xff };

static PyObject *make_levels(const Search *search, int channels)
{
	PyObject *tuple = PyTuple_New(channels);

	for (int i = 0; tuple && i < channels; i++)
		PyTuple_SetItem(tuple, i,
		                PyLong_FromLong(search->connected >> i & 1
		                                        ? (long)(search->levels >> i & 1)
		                                        : NOT_CONNECTED));
	return tuple;
}

static PyObject *levels_tuple(Instance *instance)
{
	const Search *search = &instance->search;
	int channels = instance->stock->dec_num_channels;

	if (instance->tuples_connected != search->connected) {
		instance->tuples_connected = search->connected;
		for (size_t i = 0; i < KEPT_TUPLES; i++)
			Py_CLEAR(instance->level_tuples[i]);
	}
	if (search->levels >= KEPT_TUPLES)
		return make_levels(search, channels);
	if (!instance->level_tuples[search->levels])
		instance->level_tuples[search->levels] = make_levels(search, channels);
	return Py_XNewRef(instance->level_tuples[search->levels]);
}

static PyObject *make_matches(const Search *search, Py_ssize_t conditions)
{
	PyObject *tuple = PyTuple_New(conditions);
	const Clause *clause = search->clauses;

	for (Py_ssize_t i = 0; tuple && i < conditions; clause++)
		if (clause->is_last)
			PyTuple_SetItem(tuple, i++, PyBool_FromLong(clause->has_matched));
	return tuple;
}

static PyObject *matches_tuple(Instance *instance)
{
	const Search *search = &instance->search;
	Py_ssize_t conditions = 0;
	size_t key = 1; /* a bit for each condition, below a 1 that tells their number */

	if (instance->takes_any_sample)
		return Py_NewRef(Py_None);
	for (size_t i = 0; i < search->clause_count; i++) {
		if (!search->clauses[i].is_last)
			continue;
		key = MIN(2 * key + search->clauses[i].has_matched, KEPT_TUPLES);
		conditions++;
	}
	if (key == KEPT_TUPLES)
		return make_matches(search, conditions);
	if (!instance->match_tuples[key])
		instance->match_tuples[key] = make_matches(search, conditions);
	return Py_XNewRef(instance->match_tuples[key]);
}

/* Takes over `value`, which is NULL if making it has failed. */
static bool set_attribute(Instance *instance, PyObject *name, PyObject *value)
{
	bool is_set = value && !PyObject_SetAttr(instance->object, name, value);

	Py_XDECREF(value);
	return is_set;
}

static bool set_conditions(Instance *instance, PyObject *argument)
{
	Search *search = &instance->search;

	if (instance->is_replaced) {
		search->clause_count = 0;
		*search_add_clause(search) = (Clause){ .is_never = true, .is_last = true };
		instance->takes_any_sample = false;
		return true;
	}

	ConditionsVerdict verdict =
		conditions_read(argument, instance->stock->dec_num_channels, search);

	if (verdict == CONDITIONS_MALFORMED)
		return false;
	if (verdict == CONDITIONS_ABSENT) {
		search->clause_count = 0;
		*search_add_clause(search) =
			(Clause){ .skip = instance->has_waited, .is_last = true };
	}
	if (verdict == CONDITIONS_BAD_LETTER && !instance->said_bad_letter) {
		instance->said_bad_letter = true;
		instance_log_error(instance,
		                   "%s waits for a term that is none of h, l, r, f, e, n.",
		                   instance->stock->inst_id);
	}
	instance->takes_any_sample = verdict == CONDITIONS_ALL_EMPTY;
	instance->has_waited = true;
	return true;
}

PyObject *instance_wait(Instance *instance, PyObject *const *args, Py_ssize_t count)
{
	if (count > 1 || instance->stock->dec_num_channels > SEARCH_MAX_CHANNELS ||
	    !set_conditions(instance, count ? args[0] : Py_None))
		return NULL;
	if (!hand_over_await_match(instance))
		return PyErr_Format(PyExc_SystemError, "decoding is over");
	if (!set_attribute(instance, instance->samplenum_name,
	                   PyLong_FromUnsignedLongLong(instance->search.position)) ||
	    !set_attribute(instance, instance->matched_name, matches_tuple(instance)))
		return NULL;
	return levels_tuple(instance);
}
