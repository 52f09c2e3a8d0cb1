/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/zip/unpacker.h"

#include <stdatomic.h>

#include "base/workers.h"
#include "input/zip/member-cache.h"
#include "input/zip/member-reader.h"
#include "input/zip/quiet-member.h"

enum {
	MOST_THREADS = 4,
	/* A step is folded while it is still in the second-level cache. */
	STEP_BYTES = 256 << 10,
	ALL_PIECES_BYTES = 64 << 20,
	/* PulseView saves members of 10 MiB, and these are best unpacked in one piece. */
	MOST_PIECE_BYTES = 10 << 20,
	LEAST_PIECE_BYTES = 4 << 10,
	/* So that the reader can stop soon, however well a member folds. */
	MOST_UNFOLDED_BYTES = 64 << 20,
	/* A smaller member is done before a thread has woken. */
	LEAST_THREAD_BYTES = 64 << 10,
};

/* A member, or the next part of a large one. */
typedef struct {
	Job job;
	const Member *member;
	MemberReader *reader; /* kept if more of the member is to come */
	FoldedBytes *content; /* its memory serves piece after piece */
	FoldedBytes *cached;  /* if set, it stands in place of `content` */
	GError *error;
} Piece;

struct PieceQueue {
	Unpacker *unpacker;
	const Member *const *members;
	size_t members_left;
	uint64_t bytes_to_queue, bytes_to_give;
	uint64_t queued, given; /* counts of pieces */
	Piece pieces[];         /* a ring */
};

struct Unpacker {
	Archive *archive;
	MemberCache *cache;
	GPtrArray *queues;
	size_t ring_size, piece_bytes;
	unsigned thread_count;
	Workers *workers;
	atomic_bool is_closing;
};

static void fill_piece(void *data, Job *job, G_GNUC_UNUSED unsigned thread)
{
	Unpacker *unpacker = data;
	Piece *piece = (Piece *)job;
	FoldedBytes *content = piece->content;
	const Member *member = piece->member;
	bool is_first = !piece->reader;

	if (is_first &&
	    quiet_member_unpack(unpacker->archive, member, unpacker->piece_bytes, content))
		return;
	if (is_first)
		piece->reader = member_reader_new(unpacker->archive, member);
	while (!member_reader_has_ended(piece->reader) && content->size < unpacker->piece_bytes &&
	       content->unfolded_size < MOST_UNFOLDED_BYTES && !unpacker->is_closing) {
		size_t size = MIN(MIN(STEP_BYTES, unpacker->piece_bytes), MAX(1, member->size));

		folded_bytes_add(content,
		                 member_read(piece->reader, folded_bytes_room(content, size), size,
		                             &piece->error));
	}
	if (member_reader_has_ended(piece->reader))
		g_clear_pointer(&piece->reader, member_reader_free);
	else if (is_first && member_is_held_back(member) && !unpacker->is_closing)
		member_check(unpacker->archive, member, &piece->error);
	if (piece->error && member_is_held_back(member))
		folded_bytes_empty(content);
}

Unpacker *unpacker_new(Archive *archive, size_t queue_count)
{
	Unpacker *unpacker = g_new0(Unpacker, 1);

	queue_count = MAX(1, queue_count);
	unpacker->archive = archive;
	unpacker->cache = member_cache_new(archive);
	unpacker->queues = g_ptr_array_new_with_free_func(g_free);
	unpacker->thread_count = MIN(g_get_num_processors(), MOST_THREADS);
	/* One is being read, and the others keep the threads busy. */
	unpacker->ring_size = 2 + unpacker->thread_count / queue_count;
	unpacker->piece_bytes = CLAMP(ALL_PIECES_BYTES / unpacker->ring_size / queue_count,
	                              LEAST_PIECE_BYTES, MOST_PIECE_BYTES);
	unpacker->workers = workers_new(fill_piece, unpacker);
	return unpacker;
}

static Piece *piece_at(PieceQueue *queue, uint64_t number)
{
	return &queue->pieces[number % queue->unpacker->ring_size];
}

static void clear_queue(PieceQueue *queue)
{
	for (size_t i = 0; i < queue->unpacker->ring_size; i++) {
		Piece *piece = &queue->pieces[i];

		member_reader_free(piece->reader);
		folded_bytes_unref(piece->content);
		g_clear_pointer(&piece->cached, folded_bytes_unref);
		g_clear_error(&piece->error);
	}
}

void unpacker_free(Unpacker *unpacker)
{
	if (!unpacker)
		return;
	unpacker->is_closing = true;
	workers_free(unpacker->workers);
	for (guint i = 0; i < unpacker->queues->len; i++)
		clear_queue(unpacker->queues->pdata[i]);
	g_ptr_array_unref(unpacker->queues);
	member_cache_free(unpacker->cache);
	g_free(unpacker);
}

static void start_work(Unpacker *unpacker, Piece *piece)
{
	if (piece->member->size < LEAST_THREAD_BYTES) {
		fill_piece(unpacker, &piece->job, 0);
		return;
	}
	workers_hire(unpacker->workers, unpacker->thread_count);
	workers_add(unpacker->workers, &piece->job);
}

/* With a reader, the piece goes on where that has stopped. */
static void queue_piece(PieceQueue *queue, const Member *member, MemberReader *reader)
{
	Piece *piece = piece_at(queue, queue->queued++);

	piece->member = member;
	piece->reader = reader;
	folded_bytes_empty(piece->content);
	g_clear_pointer(&piece->cached, folded_bytes_unref);
	if (!reader)
		piece->cached =
			member_cache_find(queue->unpacker->cache, member, piece->content->unit);
	if (!piece->cached)
		start_work(queue->unpacker, piece);
}

/* The place after a large member's piece is kept free until it is known whether more follows. */
static bool may_queue_member(PieceQueue *queue)
{
	const Unpacker *unpacker = queue->unpacker;
	uint64_t waiting = queue->queued - queue->given;

	return queue->members_left && queue->bytes_to_queue && waiting + 1 < unpacker->ring_size &&
	       (!waiting ||
	        piece_at(queue, queue->queued - 1)->member->size <= unpacker->piece_bytes);
}

static void queue_members(PieceQueue *queue)
{
	while (may_queue_member(queue)) {
		const Member *member = *queue->members++;

		queue->members_left--;
		queue->bytes_to_queue -= MIN(queue->bytes_to_queue, member->size);
		queue_piece(queue, member, NULL);
	}
}

PieceQueue *unpacker_add_queue(Unpacker *unpacker, const Member *const *members, size_t count,
                               size_t unit, uint64_t wanted)
{
	PieceQueue *queue = g_malloc0(sizeof(PieceQueue) + unpacker->ring_size * sizeof(Piece));

	queue->unpacker = unpacker;
	queue->members = members;
	queue->members_left = count;
	queue->bytes_to_queue = queue->bytes_to_give = wanted;
	for (size_t i = 0; i < unpacker->ring_size; i++)
		queue->pieces[i].content = folded_bytes_new(unit);
	g_ptr_array_add(unpacker->queues, queue);
	queue_members(queue);
	return queue;
}

const FoldedBytes *piece_queue_next(PieceQueue *queue, GError **error)
{
	const GError *damage = queue->given ? piece_at(queue, queue->given - 1)->error : NULL;

	if (damage)
		g_propagate_error(error, g_error_copy(damage));
	if (damage || queue->given == queue->queued)
		return NULL;

	Piece *piece = piece_at(queue, queue->given++);
	const FoldedBytes *content = piece->cached ? piece->cached : piece->content;

	workers_wait(queue->unpacker->workers, &piece->job, false);
	queue->bytes_to_give -= MIN(queue->bytes_to_give, content->unfolded_size);
	if (piece->error || !queue->bytes_to_give)
		return content;
	if (piece->reader)
		queue_piece(queue, piece->member, g_steal_pointer(&piece->reader));
	else if (!piece->cached && content->unfolded_size == piece->member->size)
		member_cache_offer(queue->unpacker->cache, piece->member, content);
	queue_members(queue);
	return content;
}
