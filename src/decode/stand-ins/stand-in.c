/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/stand-ins/stand-in.h"

#include "decode/stand-ins/kind.h"
#include "decode/stand-ins/source-digest.h"
#include "runs/edge-reader.h"

enum { RUNS_AT_ONCE = 512 };

static const StandInKind *const kinds[] = { &can_stand_in, &i2c_stand_in, &spi_stand_in,
	                                    &uart_stand_in };

struct StandIn {
	const StandInKind *kind;
	Instance *instance;
	bool has_read_settings;
	/* The rest holds while the instance is replaced. */
	void *state;
	Outlet outlet;
	EdgeReader reader;
	uint64_t position;
	uint64_t starts_low, starts_high; /* the lines whose level before sample 0 was given */
};

static const StandInKind *kind_named(const char *id)
{
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		if (g_str_equal(kinds[i]->id, id))
			return kinds[i];
	return NULL;
}

StandIn *stand_in_new(Instance *instance)
{
	const struct srd_decoder_inst *stock = instance->stock;
	const DecodeHost *host = instance->context->host;
	const StandInKind *kind = kind_named(stock->decoder->id);

	if (!kind)
		return NULL;

	DecoderChoice choice = host->forces_python ? PYTHON_IS_FORCED
	                       : source_has_digest(stock->decoder, kind->digest)
	                               ? RUNS_IN_C
	                               : PYTHON_IS_OTHER_VERSION;

	host->note_choice(stock->inst_id, choice);
	if (choice != RUNS_IN_C)
		return NULL;
	return g_memdup2(&(StandIn){ .kind = kind, .instance = instance }, sizeof(StandIn));
}

void stand_in_reset(StandIn *stand_in)
{
	if (stand_in->state) {
		g_auto(PythonLock) lock = { 0 };

		python_lock_take(&lock);
		stand_in->kind->free(stand_in->state);
		outlet_clear(&stand_in->outlet);
	}
	edge_reader_clear(&stand_in->reader);
	stand_in->instance->is_replaced = false;
	*stand_in = (StandIn){ .kind = stand_in->kind, .instance = stand_in->instance };
}

void stand_in_free(StandIn *stand_in)
{
	if (stand_in)
		stand_in_reset(stand_in);
	g_free(stand_in);
}

/* Returns false if two of the decoder's channels are on one line, and disagree about it. */
static bool read_initial_levels(StandIn *stand_in, const Setup *setup)
{
	const GArray *given = stand_in->instance->stock->old_pins_array;
	uint64_t low = 0, high = 0, unknown = 0;

	for (int i = 0; given && i < (int)given->len; i++) {
		if (given->data[i] == SRD_INITIAL_PIN_LOW)
			low |= setup_line(setup, i);
		else if (given->data[i] == SRD_INITIAL_PIN_HIGH)
			high |= setup_line(setup, i);
		else
			unknown |= setup_line(setup, i);
	}
	stand_in->starts_low = low;
	stand_in->starts_high = high;
	return !(low & high) && !((low | high) & unknown);
}

void stand_in_prepare(StandIn *stand_in)
{
	Instance *instance = stand_in->instance;
	g_auto(PythonLock) lock = { 0 };
	Setup setup;

	if (stand_in->has_read_settings)
		return;
	stand_in->has_read_settings = true;
	python_lock_take(&lock);
	setup_read(&setup, instance);
	outlet_init(&stand_in->outlet, instance, stand_in->kind->packet_names);
	/* An instance has no outputs until its session has been started. */
	if (instance->stock->pd_output && read_initial_levels(stand_in, &setup))
		stand_in->state = stand_in->kind->start(&setup, &stand_in->outlet);
	if (!stand_in->state) {
		outlet_clear(&stand_in->outlet);
		instance->context->host->note_choice(instance->stock->inst_id,
		                                     PYTHON_TAKES_THE_SETTINGS);
		return;
	}
	instance->is_replaced = true;
	stand_in->reader.pick = setup.pick;
}

static void assume_initial_levels(const StandIn *stand_in, const Samples *samples)
{
	uint64_t first = channel_pick_levels(&stand_in->reader.pick, samples->data, samples->size);

	if (stand_in->kind->assume_levels)
		stand_in->kind->assume_levels(stand_in->state, (first & ~stand_in->starts_low) |
		                                                       stand_in->starts_high);
}

int stand_in_send(StandIn *stand_in, uint64_t start, const Samples *samples)
{
	const InstanceContext *context = stand_in->instance->context;
	NarrowRun runs[RUNS_AT_ONCE];
	size_t count;

	if (start != stand_in->position) {
		instance_log_error(stand_in->instance,
		                   "%s expects sample %" PRIu64 " next, but is sent sample %" PRIu64
		                   ".",
		                   stand_in->instance->stock->inst_id, stand_in->position, start);
		return SRD_ERR_ARG;
	}
	if (!start && samples->count)
		assume_initial_levels(stand_in, samples);
	stand_in->position += samples->count;
	edge_reader_enter(&stand_in->reader, samples);
	while (!context->cancels &&
	       (count = edge_reader_read(&stand_in->reader, runs, RUNS_AT_ONCE)))
		stand_in->kind->feed(stand_in->state, runs, count);
	python_lock_release(&stand_in->outlet.lock);
	return context->cancels ? SRD_ERR_TERM_REQ : SRD_OK;
}

static void finish_with(StandIn *stand_in, void (*finish)(void *state))
{
	if (stand_in->state && finish)
		finish(stand_in->state);
	python_lock_release(&stand_in->outlet.lock);
}

void stand_in_finish(StandIn *stand_in)
{
	finish_with(stand_in, stand_in->kind->finish);
}

void stand_in_finish_chunk(StandIn *stand_in)
{
	finish_with(stand_in, stand_in->kind->finish_chunk);
}
