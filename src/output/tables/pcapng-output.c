/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One section, with an interface for each decoder. Its numbers have this machine's byte order. */
#include "output/tables/pcapng-output.h"

#include "base/error.h"
#include "output/tables/link-types.h"
#include "output/tables/row-time.h"
#include "output/tables/table.h"

#define PLAIN_BYTES "data"

enum {
	SECTION_BLOCK = 0x0a0d0d0a,
	INTERFACE_BLOCK = 1,
	PACKET_BLOCK = 6,
	BYTE_ORDER_MARK = 0x1a2b3c4d
};
enum { END_OF_OPTIONS = 0, COMMENT = 1, INTERFACE_NAME = 2, TIME_DECIMALS = 9, PACKET_FLAGS = 2 };
enum { INBOUND = 1, OUTBOUND = 2 };

/* A block's fields and options, apart from names and the packet. */
enum { BLOCK_BYTES = 256, MAX_DISSECTOR_BYTES = 64 };

static uint8_t *put_32(uint8_t *out, uint32_t number)
{
	return mempcpy(out, &number, sizeof(number));
}

static uint8_t *put_16s(uint8_t *out, uint16_t first, uint16_t second)
{
	return mempcpy(out, (uint16_t[]){ first, second }, 2 * sizeof(uint16_t));
}

static uint8_t *pad(const uint8_t *start, uint8_t *end)
{
	while ((end - start) % 4)
		*end++ = 0;
	return end;
}

static uint8_t *put_option(uint8_t *out, uint16_t code, const void *value, size_t size)
{
	return pad(out, mempcpy(put_16s(out, code, (uint16_t)size), value, size));
}

/* Returns where the block's body goes. */
static uint8_t *begin_block(TextOut *text, uint32_t type, size_t more_bytes)
{
	return put_32(put_32((uint8_t *)text_out_reserve(text, BLOCK_BYTES + more_bytes), type), 0);
}

static void end_block(TextOut *text, uint8_t *end)
{
	uint8_t *start = (uint8_t *)text_out_reserve(text, 0);

	end = put_16s(end, END_OF_OPTIONS, 0);

	uint32_t length = (uint32_t)(end - start) + sizeof(length);

	put_32(start + sizeof(uint32_t), length);
	text_out_commit(text, (char *)put_32(end, length));
}

static void write_head(const TableContext *table)
{
	TextOut *text = table->recording->text;
	uint8_t *out = put_16s(put_32(begin_block(text, SECTION_BLOCK, 0), BYTE_ORDER_MARK), 1, 0);

	/* The section's length is not known. */
	end_block(text, put_32(put_32(out, UINT32_MAX), UINT32_MAX));
	for (size_t i = 0; i < table->plan->count; i++) {
		const TableDecoder *decoder = &table->plan->decoders[i];

		out = begin_block(text, INTERFACE_BLOCK, strlen(decoder->name));
		out = put_32(put_16s(out, link_type_of(decoder->settings.protocol)->number, 0), 0);
		out = put_option(out, INTERFACE_NAME, decoder->name, strlen(decoder->name));
		end_block(text, put_option(out, TIME_DECIMALS, &(uint8_t){ 9 }, 1));
	}
}

static uint8_t *put_errors(uint8_t *out, unsigned faults)
{
	g_autoptr(GString) words = g_string_new(NULL);

	for (Fault fault = 0; fault < FAULT_KINDS; fault++)
		if (faults & BIT(fault))
			g_string_append_printf(words, "%s%s", words->len ? " " : "",
			                       fault_names[fault]);
	return put_option(out, COMMENT, words->str, words->len);
}

static void write_row(const TableContext *table, size_t decoder, const Transaction *row)
{
	const LinkType *link = link_type_of(table->plan->decoders[decoder].settings.protocol);
	TextOut *text = table->recording->text;
	uint64_t time =
		(uint64_t)CLAMP(row_time_ns(table->recording, row->start), 0, (Int128)UINT64_MAX);
	uint8_t *out = begin_block(text, PACKET_BLOCK,
	                           LINK_HEADER_BYTES + MAX_DISSECTOR_BYTES + row->size);
	uint8_t *lengths = put_32(put_32(put_32(out, (uint32_t)decoder), (uint32_t)(time >> 32)),
	                          (uint32_t)time);
	uint8_t *packet = lengths + 2 * sizeof(uint32_t);

	out = link->put_packet(packet, row, options_text(table->options, "dissector"));
	put_32(put_32(lengths, (uint32_t)(out - packet)), (uint32_t)(out - packet));
	out = pad(packet, out);
	if (link->has_directions)
		out = put_option(out, PACKET_FLAGS, &(uint32_t){ row->lane ? OUTBOUND : INBOUND },
		                 sizeof(uint32_t));
	end_block(text, row->faults ? put_errors(out, row->faults) : out);
}

static bool can_hold(const Protocol *protocol)
{
	return link_type_of(protocol);
}

static bool check(const TableContext *table, GError **error)
{
	const char *dissector = options_text(table->options, "dissector");
	size_t size = strlen(dissector);

	if (!size || size > MAX_DISSECTOR_BYTES ||
	    strspn(dissector, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-") != size)
		return fail(error, ERROR_ARGUMENT,
		            "%s is no name of a Wireshark dissector, such as mbrtu",
		            excerpt_of(dissector).text);
	for (size_t i = 0; i < table->plan->count; i++)
		if (link_type_of(table->plan->decoders[i].settings.protocol)->takes_dissector)
			return true;
	return g_str_equal(dissector, PLAIN_BYTES) ||
	       fail(error, ERROR_ARGUMENT,
	            "dissector= is for -P uart; for other buses use Wireshark's Decode As");
}

static const RowFormat rows = { can_hold, check, write_head, write_row, .needs_rate = true };

static void *open_writer(const Recording *recording, const Options *options, GError **error)
{
	return table_open(&rows, recording, options, error);
}

const OutputFormat pcapng_output = {
	.id = "pcapng",
	.name = "Wireshark",
	.description = "What -P decodes of I2C, CAN or a UART, as packets for Wireshark",
	.extensions = (const char *const[]){ "pcapng", NULL },
	.options =
		(const OptionSpec[]){ TABLE_SAMPLES_OPTION,
	                              { "dissector", "Dissector",
	                                "Wireshark's name for what a UART carries, such as mbrtu",
	                                OPTION_TEXT, PLAIN_BYTES, NULL },
	                              { 0 } },
	.rows = &rows,
	.open = open_writer,
	TABLE_WRITER,
};
