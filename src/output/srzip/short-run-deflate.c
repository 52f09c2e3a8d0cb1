/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/srzip/short-run-deflate.h"

#include <isa-l/igzip_lib.h>

#include "base/words.h"
#include "output/srzip/deflate-format.h"
#include "runs/change-scan.h"

enum {
	CHANGES_AT_ONCE = 1024,
	/* ISA-L's tables of lengths and distances have a code's size in their lowest bits. */
	SIZE_BITS = 5,
	/* No code of deflate has more than 15 bits. */
	MOST_BYTES_A_BYTE = 2,
};

typedef struct {
	uint8_t *next;
	uint64_t bits;
	unsigned count; /* below 8 */
} BitWriter;

struct ShortRunCoder {
	ChangeScan scan;
	size_t changes[CHANGES_AT_ONCE];
	struct isal_huff_histogram histogram;
	struct isal_hufftables tables;
	Code literals[END_OF_BLOCK + 1];
	Code matches[MAX_MATCH + 1]; /* by their length, at the distance of one sample */
};

ShortRunCoder *short_run_coder_new(void)
{
	return g_new0(ShortRunCoder, 1);
}

void short_run_coder_free(ShortRunCoder *coder)
{
	change_scan_clear(&coder->scan);
	g_free(coder);
}

/* Lists where the next runs from the sample `start` on end, and returns how many there are. */
static size_t find_run_ends(ShortRunCoder *coder, const Samples *samples, size_t start)
{
	size_t count = coder->scan.find(&coder->scan, samples->data, start + 1, samples->count,
	                                coder->changes, CHANGES_AT_ONCE);

	if (count < CHANGES_AT_ONCE)
		coder->changes[count++] = samples->count;
	return count;
}

/* Close enough for making a code: a rest that is too short for a match is not counted. */
static void count_symbols(ShortRunCoder *coder, const Samples *samples, uint64_t *matches)
{
	uint64_t *symbols = coder->histogram.lit_len_histogram;
	const uint8_t *bytes = samples->data;

	for (size_t start = 0, size = samples->size; start < samples->count;) {
		size_t count = find_run_ends(coder, samples, start);

		for (size_t run = 0; run < count; start = coder->changes[run++]) {
			size_t repeated = (coder->changes[run] - start - 1) * size;

			for (size_t i = 0; i < size + (repeated < MIN_MATCH ? repeated : 0); i++)
				symbols[bytes[start * size + i]]++;
			matches[MAX_MATCH] += repeated / MAX_MATCH;
			matches[repeated % MAX_MATCH]++;
		}
	}
	for (uint32_t length = MIN_MATCH; length <= MAX_MATCH; length++) {
		symbols[length_symbol(length, &(Code){ 0 })] += matches[length];
		coder->histogram.dist_histogram[samples->size - 1] += matches[length];
	}
}

static Code unpack(uint32_t entry)
{
	return (Code){ entry >> SIZE_BITS, entry & (unsigned)low_bits(SIZE_BITS) };
}

static inline Code join(Code first, Code second)
{
	return (Code){ first.bits | second.bits << first.count, first.count + second.count };
}

size_t short_run_coder_learn(ShortRunCoder *coder, const Samples *samples)
{
	uint64_t matches[MAX_MATCH + 1] = { 0 }, symbols[END_OF_BLOCK], bits = 0;
	const struct isal_hufftables *tables = &coder->tables;

	change_scan_reset(&coder->scan, samples->size);
	change_scan_choose_all(&coder->scan);
	memset(&coder->histogram, 0, sizeof(coder->histogram));
	/* The one distance gets the shortest code, even if these samples have no match. */
	coder->histogram.dist_histogram[samples->size - 1] = UINT16_MAX;
	count_symbols(coder, samples, matches);
	memcpy(symbols, coder->histogram.lit_len_histogram, sizeof(symbols));
	if (isal_create_hufftables(&coder->tables, &coder->histogram))
		return SIZE_MAX;
	for (size_t i = 0; i <= END_OF_BLOCK; i++) {
		coder->literals[i] = (Code){ tables->lit_table[i], tables->lit_table_sizes[i] };
		bits += i < END_OF_BLOCK ? symbols[i] * coder->literals[i].count : 0;
	}
	for (size_t length = MIN_MATCH; length <= MAX_MATCH; length++) {
		coder->matches[length] = join(unpack(tables->len_table[length - MIN_MATCH]),
		                              unpack(tables->dist_table[samples->size - 1]));
		bits += matches[length] * coder->matches[length].count;
	}
	return tables->deflate_hdr_count + bits / 8;
}

/* Up to 56 bits. It stores a whole word each time, which is cheaper than a branch. */
static inline void put(BitWriter *writer, uint64_t bits, unsigned count)
{
	writer->bits |= bits << writer->count;
	writer->count += count;
	store_word(writer->next, writer->bits);
	writer->next += writer->count / 8;
	writer->bits >>= writer->count & ~7U;
	writer->count &= 7;
}

static inline void put_code(BitWriter *writer, Code code)
{
	put(writer, code.bits, code.count);
}

/* A run that is not one sample and one match. Its `repeated` bytes begin at `bytes`. */
static inline void put_odd_repeats(const ShortRunCoder *coder, BitWriter *writer,
                                   const uint8_t *bytes, size_t repeated)
{
	for (; repeated > MAX_MATCH; repeated -= MAX_MATCH, bytes += MAX_MATCH)
		put_code(writer, coder->matches[MAX_MATCH]);
	if (repeated >= MIN_MATCH)
		put_code(writer, coder->matches[repeated]);
	else
		while (repeated--)
			put_code(writer, coder->literals[*bytes++]);
}

static inline __attribute__((always_inline)) void
put_runs(ShortRunCoder *coder, const Samples *samples, size_t size, BitWriter *shared)
{
	BitWriter writer = *shared;
	const uint8_t *bytes = samples->data;

	for (size_t start = 0; start < samples->count;) {
		size_t count = find_run_ends(coder, samples, start);

		for (size_t run = 0; run < count; start = coder->changes[run++]) {
			const uint8_t *sample = bytes + start * size;
			size_t repeated = (coder->changes[run] - start - 1) * size;
			Code code = size == 1 ? coder->literals[*sample]
			                      : join(coder->literals[*sample],
			                             coder->literals[sample[1]]);

			if (G_LIKELY(repeated - MIN_MATCH <= MAX_MATCH - MIN_MATCH)) {
				Code match = coder->matches[repeated];

				put(&writer, code.bits | (uint64_t)match.bits << code.count,
				    code.count + match.count);
			} else {
				put_code(&writer, code);
				put_odd_repeats(coder, &writer, sample + size, repeated);
			}
		}
	}
	*shared = writer;
}

void short_run_deflate(ShortRunCoder *coder, const Samples *samples, bool is_last, GByteArray *out)
{
	const struct isal_hufftables *tables = &coder->tables;
	size_t start = out->len, header_bytes = tables->deflate_hdr_count;
	size_t room = sizeof(tables->deflate_hdr) +
	              MOST_BYTES_A_BYTE * (samples->count * samples->size + 2 * sizeof(uint64_t));
	uint8_t *header = g_byte_array_set_size(out, (guint)(start + room))->data + start;
	BitWriter writer = { .next = mempcpy(header, tables->deflate_hdr, header_bytes) };

	/* The first bit says that a block is the last. An empty one follows, to end on a byte. */
	*header &= ~1U;
	put(&writer, tables->deflate_hdr[header_bytes] & low_bits(tables->deflate_hdr_extra_bits),
	    tables->deflate_hdr_extra_bits);
	if (samples->size == 1)
		put_runs(coder, samples, 1, &writer);
	else
		put_runs(coder, samples, 2, &writer);
	put_code(&writer, coder->literals[END_OF_BLOCK]);
	put(&writer, is_last, 3);
	put(&writer, 0, -writer.count % 8);
	put_code(&writer, EMPTY_STORED_LENGTHS);
	g_byte_array_set_size(out, (guint)(writer.next - out->data));
}
