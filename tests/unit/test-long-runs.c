/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Packets hold their true samples however long the runs are, and runs deflate to their samples. */
#include <zlib.h>

#include "base/words.h"
#include "bus/bus.h"
#include "bus/transform.h"
#include "output/srzip/chunk.h"
#include "output/srzip/short-run-deflate.h"

typedef struct {
	size_t unitsize;
	GByteArray *logic, *analog;
	Transform *transform;
	bool scribbles; /* on each packet, once it has read it */
	size_t mirrored_packets, noted_packets;
} Receiver;

static size_t below(GRand *random, size_t end)
{
	return (size_t)g_rand_int_range(random, 0, (gint32)end);
}

static void append_copies(GByteArray *bytes, const void *sample, size_t size, size_t count)
{
	for (; count; count--)
		g_byte_array_append(bytes, sample, (guint)size);
}

static void assert_same_bytes(const GByteArray *got, const GByteArray *wanted)
{
	g_assert_cmpmem(got->data, got->len, wanted->data, wanted->len);
}

static void take_samples(Receiver *receiver, GByteArray *kept, uint8_t *data, size_t size,
                         size_t count, const PacketNote *note)
{
	g_byte_array_append(kept, data, (guint)(size * count));
	for (size_t i = 0, start = 0; i < note->run_count; start = note->run_ends[i++]) {
		size_t rest = (note->run_ends[i] - start - 1) * size;

		g_assert_cmpuint(note->run_ends[i], >, start);
		g_assert_cmpmem(data + start * size, rest, data + (start + 1) * size, rest);
	}
	if (note->run_count) {
		g_assert_cmpuint(note->run_ends[note->run_count - 1], ==, count);
		receiver->mirrored_packets += note->mirrored_bytes > 0;
		receiver->noted_packets += note->run_count > 1;
	}
	if (receiver->scribbles)
		memset(data + count / 2 * size, 0x55, size);
}

static void receive(void *data, const struct sr_datafeed_packet *packet, const PacketNote *note)
{
	Receiver *receiver = data;
	const struct sr_datafeed_logic *logic = packet->payload;
	const struct sr_datafeed_analog *analog = packet->payload;

	if (receiver->transform)
		transform_apply(receiver->transform, packet, note);
	if (packet->type == SR_DF_LOGIC)
		take_samples(receiver, receiver->logic, logic->data, receiver->unitsize,
		             logic->length / receiver->unitsize, note);
	if (packet->type == SR_DF_ANALOG)
		take_samples(receiver, receiver->analog, analog->data, sizeof(float),
		             analog->num_samples, note);
}

static void send_random_runs(Receiver *receiver, const SampleShape *shape, guint32 seed)
{
	enum { RUNS = 60, LONGEST_RUN_BITS = 21 };
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autoptr(GByteArray) logic = g_byte_array_new(), analog = g_byte_array_new();
	size_t words = shape_run_words(shape), offset = shape_analog_offset(shape, 0);
	g_autofree uint64_t *runs = g_new0(uint64_t, (RUNS + 1) * words);
	AnalogOutlet outlet = { &(struct sr_channel){ .enabled = TRUE }, { 0 } };

	for (uint64_t *run = runs; run < runs + RUNS * words; run += words) {
		uint8_t *levels = (uint8_t *)(run + RUN_STATE);

		levels[below(random, receiver->unitsize)] ^= (uint8_t)below(random, 3);
		run[RUN_LENGTH] = below(random, (size_t)4 << below(random, LONGEST_RUN_BITS)) /
		                  shape_sample_bytes(shape);
		append_copies(logic, levels, receiver->unitsize, run[RUN_LENGTH]);
		if (shape->analog_channels) {
			state_set_analog(run + RUN_STATE, offset, (float)below(random, 3));
			append_copies(analog, levels + offset, sizeof(float), run[RUN_LENGTH]);
		}
		memcpy(run + words, run, words * sizeof(*run));
	}
	for (guint i = 0; receiver->transform && i < logic->len; i++)
		logic->data[i] ^= 0xff;

	Bus *bus = bus_open(shape,
	                    &(BusOutlet){ .deliver = receive,
	                                  .data = receiver,
	                                  .analog = &outlet,
	                                  .style.has_runs = !receiver->scribbles },
	                    1);

	bus_send_runs(bus, runs, RUNS);
	bus_close(bus);
	assert_same_bytes(receiver->logic, logic);
	assert_same_bytes(receiver->analog, analog);
}

typedef enum { PLAIN, INVERTED, SCRIBBLED } Treatment;

static void test_true_samples(const void *data)
{
	static const size_t unitsizes[] = { 1, 2, 3, 8, 100, 4099 };
	Treatment treatment = GPOINTER_TO_INT(data);
	size_t mirrored = 0, noted = 0;

	for (guint32 seed = 0; seed < 2 * G_N_ELEMENTS(unitsizes); seed++) {
		g_autoptr(GByteArray) logic = g_byte_array_new(), analog = g_byte_array_new();
		Receiver receiver = {
			.unitsize = unitsizes[seed / 2],
			.logic = logic,
			.analog = analog,
			.transform = treatment == INVERTED
			                     ? transform_new("invert", NULL, NULL, NULL)
			                     : NULL,
			.scribbles = treatment == SCRIBBLED,
		};

		send_random_runs(&receiver,
		                 &(SampleShape){ 8 * receiver.unitsize, seed % 2, false }, seed);
		transform_free(receiver.transform);
		mirrored += receiver.mirrored_packets;
		noted += receiver.noted_packets;
	}
	g_assert_cmpint(mirrored > 0 && noted > 0, ==, treatment != SCRIBBLED);
}

/* Adds one packet of random runs, known as such or not, to the chunk and to `wanted`. */
static void add_random_packet(Chunk *chunk, GByteArray *wanted, size_t size, GRand *random)
{
	g_autoptr(GByteArray) packet = g_byte_array_new();
	g_autofree uint8_t *sample = g_malloc0(size);
	uint32_t ends[20];
	size_t runs = 1 + below(random, G_N_ELEMENTS(ends));

	for (size_t i = 0; i < runs; i++) {
		for (size_t changes = below(random, 4); changes; changes--)
			sample[below(random, size)] = (uint8_t)g_rand_int(random);
		append_copies(packet, sample, size,
		              1 + below(random, (size_t)2 << below(random, 18)) / size);
		ends[i] = (uint32_t)(packet->len / size);
	}

	Samples samples = { packet->data, size, ends[runs - 1], ends, below(random, 4) ? runs : 0 };
	size_t cut = below(random, samples.count);

	if (cut)
		chunk_add(chunk, &samples, 0, cut);
	chunk_add(chunk, &samples, cut, samples.count - cut);
	g_byte_array_append(wanted, packet->data, packet->len);
}

static void assert_inflates_to(const Deflated *deflated, const GByteArray *wanted)
{
	g_autofree uint8_t *got = g_malloc(wanted->len + 1);
	z_stream stream = { .next_in = deflated->bytes->data,
		            .avail_in = deflated->bytes->len,
		            .next_out = got,
		            .avail_out = wanted->len + 1 };

	g_assert_cmpint(inflateInit2(&stream, -MAX_WBITS), ==, Z_OK);
	g_assert_cmpint(inflate(&stream, Z_FINISH), ==, Z_STREAM_END);
	g_assert_cmpuint(stream.avail_in, ==, 0);
	g_assert_cmpmem(got, stream.total_out, wanted->data, wanted->len);
	g_assert_cmphex(deflated->crc, ==, crc32(0, wanted->data, wanted->len));
	inflateEnd(&stream);
}

static void test_deflated_runs(void)
{
	static const size_t sizes[] = { 1, 2, 3, 4, 5, 8, 13, 129, 258, 1000, 8192, 24576, 24577 };
	Deflater *deflater = deflater_new();

	for (guint32 seed = 0; seed < 12 * G_N_ELEMENTS(sizes); seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		g_autoptr(GByteArray) wanted = g_byte_array_new();
		Chunk chunk;

		chunk_init(&chunk);
		for (size_t packets = 1 + below(random, 5); packets; packets--)
			add_random_packet(&chunk, wanted, sizes[seed % G_N_ELEMENTS(sizes)],
			                  random);
		assert_inflates_to(chunk_deflate(&chunk, deflater), wanted);
		chunk_clear(&chunk);
	}
	deflater_free(deflater);
}

/* The code is learnt in the middle, so the ends have lengths and levels that it has not seen. */
static GByteArray *short_runs(GRand *random, size_t size, size_t longest)
{
	enum { BYTES = 200000 };
	GByteArray *bytes = g_byte_array_new();
	uint32_t levels = 0;

	while (bytes->len < BYTES) {
		bool is_odd = bytes->len < BYTES / 4 && !below(random, 50);

		levels ^= is_odd ? g_rand_int(random) : 1U << below(random, 6);
		append_copies(bytes, &levels, size, 1 + below(random, is_odd ? 600 : longest));
	}
	return bytes;
}

static void test_deflated_short_runs(void)
{
	Deflater *deflater = deflater_new();
	ShortRunCoder *coder = short_run_coder_new();

	for (guint32 seed = 0; seed < 24; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		size_t size = 1 + seed % 2;
		g_autoptr(GByteArray) wanted = short_runs(random, size, 1 + seed);
		g_autoptr(GByteArray) out = g_byte_array_new();
		Samples all = { .data = wanted->data, .size = size, .count = wanted->len / size };
		Samples first = all, second = all;

		first.count = below(random, all.count);
		second.data = wanted->data + first.count * size;
		second.count -= first.count;
		short_run_coder_learn(coder, &second);
		short_run_deflate(coder, &first, false, out);
		short_run_deflate(coder, &second, true, out);
		assert_inflates_to(&(Deflated){ out, crc32(0, wanted->data, wanted->len), false },
		                   wanted);

		const Deflated *chosen = deflater_start(deflater);

		deflater_add_samples(deflater, &all, true);
		assert_inflates_to(chosen, wanted);
	}
	short_run_coder_free(coder);
	deflater_free(deflater);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_data_func("/long-runs/true-samples", GINT_TO_POINTER(PLAIN), test_true_samples);
	g_test_add_data_func("/long-runs/inverted", GINT_TO_POINTER(INVERTED), test_true_samples);
	g_test_add_data_func("/long-runs/client-changes-packets", GINT_TO_POINTER(SCRIBBLED),
	                     test_true_samples);
	g_test_add_func("/long-runs/deflated", test_deflated_runs);
	g_test_add_func("/long-runs/deflated-short-runs", test_deflated_short_runs);
	return g_test_run();
}
