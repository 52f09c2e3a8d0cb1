/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/stacks.h"

#include "decode/hand-over.h"
#include "decode/stand-ins/stand-in.h"

typedef struct {
	Instance *instance;
	StandIn *stand_in; /* may be NULL */
	bool is_bottom;    /* it reads samples, and not the output of another decoder */
} Member;

struct Stacks {
	const InstanceContext *context;
	Member *members;
	size_t count;
};

Stacks *stacks_new(const InstanceContext *context)
{
	return g_memdup2(&(Stacks){ .context = context }, sizeof(Stacks));
}

void stacks_free(Stacks *stacks)
{
	for (size_t i = 0; i < stacks->count; i++) {
		stand_in_free(stacks->members[i].stand_in);
		instance_free(stacks->members[i].instance);
	}
	g_free(stacks->members);
	g_free(stacks);
}

void stacks_add(Stacks *stacks, struct srd_decoder_inst *stock)
{
	Instance *instance = instance_new(stock, stacks->context);

	stacks->members = g_renew(Member, stacks->members, stacks->count + 1);
	stacks->members[stacks->count++] = (Member){ instance, stand_in_new(instance), false };
}

static bool is_bottom(const Stacks *stacks, const Instance *instance)
{
	for (size_t i = 0; i < stacks->count; i++)
		if (g_slist_find(stacks->members[i].instance->stock->next_di, instance->stock))
			return false;
	return true;
}

static void prepare_members(Stacks *stacks)
{
	for (size_t i = 0; i < stacks->count; i++) {
		Member *member = &stacks->members[i];

		member->is_bottom = is_bottom(stacks, member->instance);
		if (member->is_bottom && member->stand_in)
			stand_in_prepare(member->stand_in);
	}
}

/* Waking a thread costs as much as searching 200 KiB, so it is done only for a match. */
static bool skip_if_uneventful(const Stacks *stacks, const Chunk *chunk)
{
	bool is_uneventful = true;

	for (size_t i = 0; i < stacks->count; i++)
		if (stacks->members[i].is_bottom)
			is_uneventful &= hand_over_search_ahead(stacks->members[i].instance, chunk);
	for (size_t i = 0; is_uneventful && i < stacks->count; i++)
		if (stacks->members[i].is_bottom)
			hand_over_skip_chunk(stacks->members[i].instance);
	return is_uneventful;
}

static void note_exceptions(const Stacks *stacks)
{
	for (size_t i = 0; i < stacks->count; i++) {
		Instance *instance = stacks->members[i].instance;

		if (hand_over_has_raised(instance))
			stacks->context->host->note_exception(instance->stock->inst_id);
	}
}

/* The library can only send to all stacks at once, the replaced ones included. */
static int send_to_python(const Stacks *stacks, struct srd_session *session, uint64_t start,
                          const Samples *samples)
{
	uint64_t end = start + samples->count;

	if (skip_if_uneventful(stacks, &(Chunk){ start, end, samples->data, samples->size,
	                                         samples->run_count ? samples->run_ends : NULL }))
		return SRD_OK;

	int status = stacks->context->host->send(session, start, end, samples->data,
	                                         samples->count * samples->size, samples->size);

	if (status == SRD_ERR_TERM_REQ && !stacks->context->cancels)
		note_exceptions(stacks);
	return status;
}

int stacks_send(Stacks *stacks, struct srd_session *session, uint64_t start, const Samples *samples)
{
	bool has_sent_to_python = false;
	int status = SRD_OK;

	prepare_members(stacks);
	for (size_t i = 0; status == SRD_OK && i < stacks->count; i++) {
		const Member *member = &stacks->members[i];

		if (member->instance->is_replaced) {
			status = stand_in_send(member->stand_in, start, samples);
			if (status == SRD_OK && !stacks->context->host->tells_end)
				stand_in_finish_chunk(member->stand_in);
		} else if (member->is_bottom && !has_sent_to_python) {
			has_sent_to_python = true;
			status = send_to_python(stacks, session, start, samples);
		}
	}
	return status;
}

void stacks_finish(Stacks *stacks)
{
	for (size_t i = 0; i < stacks->count; i++)
		if (stacks->members[i].stand_in)
			stand_in_finish(stacks->members[i].stand_in);
}

void stacks_reset(Stacks *stacks)
{
	for (size_t i = 0; i < stacks->count; i++) {
		instance_reset(stacks->members[i].instance);
		if (stacks->members[i].stand_in)
			stand_in_reset(stacks->members[i].stand_in);
	}
}
