/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/sample-tape.h"

#include <string.h>

#include "base/words.h"

enum { MEMORY_BYTES = 16 << 20, PIECE_SAMPLES = 256 };

/* It is followed by its samples, or by just one if they are all the same. */
typedef struct {
	uint32_t length, is_constant;
} Stretch;

struct SampleTape {
	size_t sample_size;
	uint64_t length;
	Spool *spool;
};

SampleTape *sample_tape_new(size_t sample_size)
{
	return g_memdup2(&(SampleTape){ sample_size, 0, spool_new(MEMORY_BYTES) },
	                 sizeof(SampleTape));
}

void sample_tape_free(SampleTape *tape)
{
	if (tape)
		spool_free(tape->spool);
	g_free(tape);
}

size_t sample_tape_sample_size(const SampleTape *tape)
{
	return tape->sample_size;
}

uint64_t sample_tape_length(const SampleTape *tape)
{
	return tape->length;
}

uint64_t sample_tape_stored_bytes(const SampleTape *tape)
{
	return spool_size(tape->spool);
}

static bool are_equal(const uint8_t *samples, size_t size, size_t count)
{
	return !memcmp(samples, samples + size, (count - 1) * size);
}

/* Goes by whole pieces, as a shorter constant stretch would save little. */
static Stretch first_stretch(const uint8_t *samples, size_t size, size_t count)
{
	size_t length = MIN(count, PIECE_SAMPLES);
	bool is_constant = are_equal(samples, size, length);

	for (size_t piece; length < count; length += piece) {
		piece = MIN(count - length, PIECE_SAMPLES);
		/* With the sample before it, so that a constant stretch keeps one value. */
		if (are_equal(samples + (length - 1) * size, size, piece + 1) != is_constant)
			break;
	}
	return (Stretch){ (uint32_t)length, is_constant };
}

bool sample_tape_append(SampleTape *tape, const void *samples, size_t count, GError **error)
{
	const uint8_t *at = samples;
	size_t size = tape->sample_size;

	tape->length += count;
	while (count) {
		Stretch stretch = first_stretch(at, size, MIN(count, UINT32_MAX));

		if (!spool_append(tape->spool, &stretch, sizeof(stretch), error) ||
		    !spool_append(tape->spool, at,
		                  (stretch.is_constant ? 1 : stretch.length) * size, error))
			return false;
		at += stretch.length * size;
		count -= stretch.length;
	}
	return true;
}

static bool enter_stretch(TapeHead *head, GError **error)
{
	Stretch stretch;

	if (!spool_read(head->tape->spool, head->offset, &stretch, sizeof(stretch), error))
		return false;
	head->offset += sizeof(stretch);
	head->left = stretch.length;
	head->is_constant = stretch.is_constant;
	return true;
}

bool tape_head_read(TapeHead *head, void *samples, size_t count, GError **error)
{
	size_t size = head->tape->sample_size;
	uint8_t *out = samples;

	head->position += count;
	for (size_t taken; count; count -= taken, out += taken * size) {
		if (!head->left && !enter_stretch(head, error))
			return false;
		taken = MIN(count, head->left);

		size_t stored = (head->is_constant ? 1 : taken) * size;

		if (!spool_read(head->tape->spool, head->offset, out, stored, error))
			return false;
		repeat_bytes(out, stored, taken * size);
		head->left -= taken;
		if (!head->is_constant || !head->left)
			head->offset += stored;
	}
	return true;
}
