/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/conditions.h"

typedef struct {
	Search *search;
	int channels;
	bool has_terms, has_bad_letter;
} Reading;

/* -1 if it is out of range. */
static long long value_of(PyObject *number)
{
	int overflow;

	return PyLong_AsLongLongAndOverflow(number, &overflow);
}

static bool add_letter(Clause *clause, char letter, uint64_t channel)
{
	uint64_t high = letter == 'h' || letter == 'r', low = letter == 'l' || letter == 'f';
	uint64_t edge = letter == 'e' || letter == 'r' || letter == 'f', no_edge = letter == 'n';

	clause->high |= high << channel;
	clause->low |= low << channel;
	clause->edge |= edge << channel;
	clause->no_edge |= no_edge << channel;
	return high | low | edge | no_edge;
}

static bool read_channel_term(Reading *reading, Clause *clause, PyObject *key, PyObject *value)
{
	long long channel = value_of(key);
	const char *letters = is_str(value) ? PyUnicode_AsUTF8AndSize(value, NULL) : NULL;

	if (!letters) {
		PyErr_Clear();
		return false;
	}
	if (channel < 0 || channel >= reading->channels)
		clause->is_never = true;
	else if (!add_letter(clause, *letters, (uint64_t)channel))
		clause->is_never = reading->has_bad_letter = true;
	return true;
}

/* As in libsigrokdecode, any string is taken for "skip". */
static bool read_skip(Clause *clause, PyObject *key, PyObject *value)
{
	if (!is_str(key) || !is_int(value))
		return false;

	long long count = value_of(value);

	clause->is_never |= count < 0;
	clause->skip = (uint64_t)MAX(count, 0);
	return true;
}

static bool read_condition(Reading *reading, PyObject *terms)
{
	if (!is_dict(terms))
		return false;

	Clause *clause = search_add_clause(reading->search);
	Py_ssize_t count = PyDict_Size(terms), place = 0;
	PyObject *key, *value;

	clause->is_never = !count;
	reading->has_terms |= count > 0;
	for (; count && PyDict_Next(terms, &place, &key, &value); count--) {
		if (clause->skip)
			clause = search_add_clause(reading->search);
		if (!PyUnicode_CheckExact(key) && is_int(key)
		            ? !read_channel_term(reading, clause, key, value)
		            : !read_skip(clause, key, value))
			return false;
	}
	clause->is_last = true;
	return true;
}

ConditionsVerdict conditions_read(PyObject *argument, int channels, Search *search)
{
	Reading reading = { search, channels, false, false };
	bool is_single = PyDict_CheckExact(argument) || !is_list(argument);
	Py_ssize_t count = is_single ? argument != Py_None : PyList_Size(argument);

	search->clause_count = 0;
	for (Py_ssize_t i = 0; i < count; i++)
		if (!read_condition(&reading, is_single ? argument : PyList_GetItem(argument, i)))
			return CONDITIONS_MALFORMED;
	if (!reading.has_terms)
		return is_single || !count ? CONDITIONS_ABSENT : CONDITIONS_ALL_EMPTY;
	return reading.has_bad_letter ? CONDITIONS_BAD_LETTER : CONDITIONS_READ;
}
