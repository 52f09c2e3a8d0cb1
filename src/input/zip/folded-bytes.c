/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/zip/folded-bytes.h"

#include <string.h>

/* Shorter repeats cost less to hand on as they are than to take apart. */
enum { PROBE_BYTES = 512, LONG_PROBE_BYTES = 8192, LEAST_FOLDED_BYTES = 4096 };

FoldedBytes *folded_bytes_new(size_t unit)
{
	FoldedBytes *folded = g_rc_box_new0(FoldedBytes);

	folded->unit = unit;
	folded->folds = g_array_new(FALSE, FALSE, sizeof(Fold));
	return folded;
}

FoldedBytes *folded_bytes_ref(FoldedBytes *folded)
{
	return g_rc_box_acquire(folded);
}

static void clear(void *data)
{
	FoldedBytes *folded = data;

	g_free(folded->bytes);
	g_array_unref(folded->folds);
}

void folded_bytes_unref(void *folded)
{
	g_rc_box_release_full(folded, clear);
}

FoldedBytes *folded_bytes_share(const FoldedBytes *folded)
{
	FoldedBytes *copy = folded_bytes_new(folded->unit);

	copy->bytes = g_memdup2(folded->bytes, folded->size);
	copy->size = copy->capacity = folded->size;
	g_array_append_vals(copy->folds, folded->folds->data, folded->folds->len);
	copy->unfolded_size = folded->unfolded_size;
	copy->is_shared = true;
	return copy;
}

void folded_bytes_empty(FoldedBytes *folded)
{
	folded->size = folded->unfolded_size = 0;
	g_array_set_size(folded->folds, 0);
}

uint8_t *folded_bytes_room(FoldedBytes *folded, size_t size)
{
	if (folded->size + size > folded->capacity) {
		folded->capacity =
			MAX(folded->size + size, folded->capacity + folded->capacity / 2);
		folded->bytes = g_realloc(folded->bytes, folded->capacity);
	}
	return folded->bytes + folded->size;
}

/* From `at` on, in whole probes but for the last, the bytes equal those a sample before them. */
static size_t end_of_repeat(const FoldedBytes *folded, size_t at, size_t end)
{
	const uint8_t *bytes = folded->bytes;
	size_t unit = folded->unit;

	while (end - at >= LONG_PROBE_BYTES &&
	       !memcmp(bytes + at, bytes + at - unit, LONG_PROBE_BYTES))
		at += LONG_PROBE_BYTES;
	while (at < end && !memcmp(bytes + at, bytes + at - unit, MIN(PROBE_BYTES, end - at)))
		at += MIN(PROBE_BYTES, end - at);
	return at;
}

/* Notes `count` more of the sample that the bytes end with twice. */
static void add_fold(FoldedBytes *folded, uint64_t count)
{
	Fold fold = { folded->size - 2 * folded->unit, count };
	Fold *last = folded->folds->len
	                     ? &g_array_index(folded->folds, Fold, folded->folds->len - 1)
	                     : NULL;

	if (last && last->at == fold.at)
		last->count += count;
	else
		g_array_append_val(folded->folds, fold);
}

static void keep(FoldedBytes *folded, size_t from, size_t to)
{
	if (from != folded->size)
		memmove(folded->bytes + folded->size, folded->bytes + from, to - from);
	folded->size += to - from;
}

void folded_bytes_add(FoldedBytes *folded, size_t size)
{
	size_t unit = folded->unit, from = folded->size, end = from + size;

	folded->unfolded_size += size;
	/* Starting a sample back lets a repeat that goes on lengthen its fold. */
	for (size_t at = MAX(from, 2 * unit) - unit; at < end; at += LEAST_FOLDED_BYTES / 2) {
		size_t repeat_end = end_of_repeat(folded, at, end), cut = at + unit;

		if (repeat_end >= cut + MAX(unit, LEAST_FOLDED_BYTES)) {
			size_t count = (repeat_end - cut) / unit;

			keep(folded, from, cut);
			add_fold(folded, count);
			from = cut + count * unit;
		}
		at = repeat_end;
	}
	keep(folded, from, end);
}

void folded_bytes_repeat(FoldedBytes *folded, uint64_t count)
{
	add_fold(folded, count);
	folded->unfolded_size += count * folded->unit;
}
