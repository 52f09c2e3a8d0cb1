/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/zip/named-channels.h"

static void append_name(const void *names, size_t signal, GString *path)
{
	g_string_append(path, ((const GPtrArray *)names)->pdata[signal]);
}

GArray *choose_named_channels(Pipeline *pipeline, const GPtrArray *names, size_t logic_count,
                              GError **error)
{
	g_autoptr(GPtrArray) given = g_ptr_array_new();
	g_autofree Signal *signals = g_new(Signal, names->len);
	g_autofree size_t *places = g_new(size_t, names->len);

	for (size_t i = 0; i < names->len; i++) {
		if (!names->pdata[i])
			continue;
		signals[given->len] =
			(Signal){ .width = 1, .source = given->len, .is_analog = i >= logic_count };
		places[given->len] = i;
		g_ptr_array_add(given, names->pdata[i]);
	}

	SignalList list = {
		.signals = signals, .count = given->len, .append_path = append_name, .data = given
	};
	GArray *picks = pipeline_choose_signals(pipeline, &list, error);

	for (guint i = 0; picks && i < picks->len; i++)
		g_array_index(picks, Pick, i).signal = places[picked_signal(picks, i)];
	return picks;
}
