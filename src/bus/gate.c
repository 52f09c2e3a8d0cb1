/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/gate.h"

#include "base/words.h"
#include "bus/history.h"
#include "bus/trigger.h"

struct Gate {
	Trigger *trigger; /* this and the history are gone once it has fired */
	History *history;
	uint64_t limit, passed;
};

Gate *gate_new(const GateSettings *settings, GError **error)
{
	Gate gate = { .limit = settings->limit ? settings->limit : UINT64_MAX };

	if (settings->trigger) {
		gate.trigger = trigger_new(settings->trigger, error);
		if (!gate.trigger)
			return NULL;
		gate.history = history_new(
			(uint64_t)((Uint128)settings->limit * settings->capture_ratio / 100));
	}
	return g_memdup2(&gate, sizeof(gate));
}

void gate_free(Gate *gate)
{
	if (!gate)
		return;
	trigger_free(gate->trigger);
	history_free(gate->history);
	g_free(gate);
}

static void pass_up_to_limit(Gate *gate, Bus *bus, uint64_t *runs, size_t count)
{
	uint64_t room = gate->limit - gate->passed;
	size_t taken = 0;

	for (; taken < count && room; taken++) {
		uint64_t *length = &runs[taken * NARROW_RUN_WORDS + RUN_LENGTH];

		if (*length > room)
			*length = room;
		room -= *length;
	}
	gate->passed = gate->limit - room;
	bus_send_runs(bus, runs, taken);
}

static bool fire(Gate *gate, Bus *bus, GError **error)
{
	if (!history_send(gate->history, bus, error))
		return false;
	gate->passed = history_samples(gate->history);
	bus_send_trigger(bus);
	g_clear_pointer(&gate->trigger, trigger_free);
	g_clear_pointer(&gate->history, history_free);
	return true;
}

bool gate_pass(Gate *gate, Bus *bus, uint64_t *runs, size_t count, GError **error)
{
	TriggerPoint point = { 0 };

	if (gate->trigger) {
		if (!trigger_search(gate->trigger, runs, count, &point))
			return history_add(gate->history, runs, count, error);

		uint64_t *length = &runs[point.run * NARROW_RUN_WORDS + RUN_LENGTH];
		uint64_t from_trigger_on = *length - point.sample;

		*length = point.sample;
		if (!history_add(gate->history, runs, point.run + 1, error) ||
		    !fire(gate, bus, error))
			return false;
		*length = from_trigger_on;
	}
	pass_up_to_limit(gate, bus, runs + point.run * NARROW_RUN_WORDS, count - point.run);
	return true;
}

bool gate_awaits_trigger(const Gate *gate)
{
	return gate->trigger;
}

bool gate_reached_limit(const Gate *gate)
{
	return gate->passed == gate->limit;
}

uint64_t gate_samples_passed(const Gate *gate)
{
	return gate->passed;
}
