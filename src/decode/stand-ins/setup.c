/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/stand-ins/setup.h"

void setup_read(Setup *setup, const Instance *instance)
{
	const struct srd_decoder_inst *stock = instance->stock;
	PyObject *rate = PyObject_GetAttrString(instance->object, "samplerate");

	*setup = (Setup){ .instance = instance };
	if (rate && is_int(rate))
		setup->samplerate = PyLong_AsUnsignedLongLongMask(rate);
	Py_XDECREF(rate);
	PyErr_Clear();
	for (int i = 0; i < stock->dec_num_channels; i++)
		if (stock->dec_channelmap[i] >= 0)
			channel_pick_add(&setup->pick, (size_t)stock->dec_channelmap[i]);
}

uint64_t setup_line(const Setup *setup, int channel)
{
	int bit = setup->instance->stock->dec_channelmap[channel];

	return bit < 0 ? 0 : channel_pick_mask(&setup->pick, (size_t)bit);
}

/* None if there is no such option. The instance keeps the reference. */
static PyObject *value_of(const Setup *setup, const char *option)
{
	PyObject *options = PyObject_GetAttrString(setup->instance->object, "options");
	PyObject *value =
		options && is_dict(options) ? PyDict_GetItemString(options, option) : NULL;

	Py_XDECREF(options);
	return value ? value : Py_None;
}

static void note_outcome(Setup *setup)
{
	setup->is_unusable |= PyErr_Occurred() != NULL;
	PyErr_Clear();
}

int64_t setup_integer(Setup *setup, const char *option)
{
	int64_t value = PyLong_AsLongLong(value_of(setup, option));

	note_outcome(setup);
	return value;
}

double setup_real(Setup *setup, const char *option)
{
	double value = PyFloat_AsDouble(value_of(setup, option));

	note_outcome(setup);
	return value;
}

int setup_choice(Setup *setup, const char *option, const char *const *choices)
{
	const char *text = PyUnicode_AsUTF8AndSize(value_of(setup, option), NULL);

	note_outcome(setup);
	for (int i = 0; text && choices[i]; i++)
		if (g_str_equal(text, choices[i]))
			return i;
	setup->is_unusable = true;
	return 0;
}

double setup_samples_per_bit(Setup *setup, const char *option)
{
	double bitrate = setup_real(setup, option);

	return bitrate > 0 ? (double)setup->samplerate / bitrate : 0;
}
