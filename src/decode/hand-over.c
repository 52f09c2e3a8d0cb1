/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/hand-over.h"

static void take_initial_levels(Instance *instance)
{
	const GArray *given = instance->stock->old_pins_array;

	for (guint i = 0; given && i < given->len; i++) {
		instance->search.was_high |= (uint64_t)(given->data[i] == SRD_INITIAL_PIN_HIGH)
		                             << i;
		instance->search.was_low |= (uint64_t)(given->data[i] == SRD_INITIAL_PIN_LOW) << i;
	}
}

static void enter_chunk(Instance *instance, const Chunk *chunk)
{
	if (!chunk->start)
		take_initial_levels(instance);
	search_enter(&instance->search, chunk, instance->stock->dec_channelmap,
	             (size_t)instance->stock->dec_num_channels);
	instance->has_chunk = true;
}

static bool find(Instance *instance)
{
	Search *search = &instance->search;

	if (!instance->takes_any_sample || search->position == search->chunk.end)
		return search_find(search);
	search->levels = search_read_levels(search);
	return true;
}

static bool find_in_lent_chunk(Instance *instance)
{
	struct srd_decoder_inst *stock = instance->stock;

	if (!instance->has_chunk)
		enter_chunk(instance,
		            &(Chunk){ stock->abs_start_samplenum, stock->abs_end_samplenum,
		                      stock->inbuf, (size_t)stock->data_unitsize, NULL });

	bool has_match = instance->has_match || find(instance);

	instance->has_match = false;
	stock->abs_cur_samplenum = instance->search.position;
	return has_match;
}

static void give_chunk_back(Instance *instance)
{
	struct srd_decoder_inst *stock = instance->stock;

	instance->has_chunk = false;
	stock->inbuf = NULL;
	stock->got_new_samples = FALSE;
	stock->handled_all_samples = TRUE;
	g_cond_signal(&stock->handled_all_samples_cond);
}

/* Python's lock is never asked for with the data mutex held, since we take them the other way. */
static void sleep_until_chunk(Instance *instance)
{
	struct srd_decoder_inst *stock = instance->stock;
	PyThreadState *thread = PyEval_SaveThread();

	instance->is_asleep = true;
	while (!stock->got_new_samples && !stock->want_wait_terminate)
		g_cond_wait(&stock->got_new_samples_cond, &stock->data_mutex);
	instance->is_asleep = false;
	g_mutex_unlock(&stock->data_mutex);
	PyEval_RestoreThread(thread);
	g_mutex_lock(&stock->data_mutex);
}

bool hand_over_await_match(Instance *instance)
{
	struct srd_decoder_inst *stock = instance->stock;
	bool has_match = false;

	g_mutex_lock(&stock->data_mutex);
	while (!has_match && !stock->want_wait_terminate) {
		if (instance->context->cancels)
			stock->want_wait_terminate = TRUE;
		else if (!stock->got_new_samples)
			sleep_until_chunk(instance);
		else if (find_in_lent_chunk(instance))
			has_match = true;
		else
			give_chunk_back(instance);
	}
	if (!has_match)
		give_chunk_back(instance);
	g_mutex_unlock(&stock->data_mutex);
	return has_match;
}

bool hand_over_search_ahead(Instance *instance, const Chunk *chunk)
{
	struct srd_decoder_inst *stock = instance->stock;

	g_mutex_lock(&stock->data_mutex);

	bool is_ready = instance->is_asleep && !instance->has_chunk &&
	                stock->abs_cur_samplenum == chunk->start;

	if (is_ready) {
		enter_chunk(instance, chunk);
		instance->has_match = find(instance);
	}

	bool holds_nothing = is_ready && !instance->has_match;

	g_mutex_unlock(&stock->data_mutex);
	return holds_nothing;
}

void hand_over_skip_chunk(Instance *instance)
{
	g_mutex_lock(&instance->stock->data_mutex);
	instance->stock->abs_cur_samplenum = instance->search.position;
	instance->has_chunk = false;
	g_mutex_unlock(&instance->stock->data_mutex);
}

bool hand_over_has_raised(Instance *instance)
{
	struct srd_decoder_inst *stock = instance->stock;

	g_mutex_lock(&stock->data_mutex);

	bool has_raised = stock->want_wait_terminate && stock->decoder_state != SRD_OK;

	g_mutex_unlock(&stock->data_mutex);
	return has_raised;
}
