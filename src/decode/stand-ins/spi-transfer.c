/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/stand-ins/spi-transfer.h"

#include "decode/stand-ins/objects.h"
#include "decode/stand-ins/spi-words.h"

enum { BLOCK_BYTES = 256 << 10, SPOOL_MEMORY_BYTES = 1 << 20 };

void spi_transfer_init(SpiTransfer *transfer, size_t word_size, bool wants_list)
{
	*transfer = (SpiTransfer){ .word_size = word_size,
		                   .record_size = word_size + (wants_list ? sizeof(Span) : 0),
		                   .latest = g_string_new(NULL),
		                   .latest_limit = BLOCK_BYTES };
}

void spi_transfer_clear(SpiTransfer *transfer)
{
	if (transfer->latest)
		g_string_free(transfer->latest, TRUE);
	spool_free(transfer->earlier);
}

/* Words that no temporary file takes stay in memory, so that none is lost. */
static void spool_latest(SpiTransfer *transfer)
{
	GString *latest = transfer->latest;

	if (!transfer->earlier)
		transfer->earlier = spool_new(SPOOL_MEMORY_BYTES);
	if (spool_append(transfer->earlier, latest->str, latest->len, NULL))
		g_string_truncate(latest, 0);
	else
		transfer->latest_limit = SIZE_MAX;
}

void spi_transfer_add(SpiTransfer *transfer, Span span, const uint8_t *word)
{
	for (size_t i = 0; i < transfer->word_size; i++)
		g_string_append_c(transfer->latest, (char)word[i]);
	if (transfer->record_size > transfer->word_size)
		g_string_append_len(transfer->latest, (const char *)&span, sizeof(span));
	if (G_UNLIKELY(transfer->latest->len >= transfer->latest_limit))
		spool_latest(transfer);
}

void spi_transfer_restart(SpiTransfer *transfer)
{
	g_clear_pointer(&transfer->earlier, spool_free);
	g_string_truncate(transfer->latest, 0);
	transfer->latest_limit = BLOCK_BYTES;
}

static size_t earlier_size(const SpiTransfer *transfer)
{
	return transfer->earlier ? spool_size(transfer->earlier) : 0;
}

static size_t word_count(const SpiTransfer *transfer)
{
	return spi_transfer_is_kept(transfer)
	               ? (earlier_size(transfer) + transfer->latest->len) / transfer->record_size
	               : 0;
}

/* Gives the records in their order, with only a block of the earlier ones in memory. */
typedef struct {
	const SpiTransfer *transfer;
	size_t offset;
	uint8_t *block;
	const uint8_t *next, *end;
} Reader;

static void read_block(Reader *reader)
{
	const SpiTransfer *transfer = reader->transfer;
	size_t size = MIN(earlier_size(transfer) - reader->offset,
	                  (BLOCK_BYTES / transfer->record_size + 1) * transfer->record_size);
	GError *error = NULL;

	if (!size) {
		reader->next = (const uint8_t *)transfer->latest->str;
		reader->end = reader->next + transfer->latest->len;
		return;
	}
	reader->block = g_realloc(reader->block, size);
	if (!spool_read(transfer->earlier, reader->offset, reader->block, size, &error))
		g_error("%s", error->message);
	reader->offset += size;
	reader->next = reader->block;
	reader->end = reader->block + size;
}

static inline const uint8_t *read_record(Reader *reader)
{
	if (reader->next == reader->end)
		read_block(reader);

	const uint8_t *record = reader->next;

	reader->next += reader->transfer->record_size;
	return record;
}

char *spi_transfer_text(const SpiTransfer *transfer)
{
	size_t count = word_count(transfer);
	char *text = g_malloc((2 * transfer->word_size + 1) * count + 1), *out = text;
	Reader reader = { .transfer = transfer };

	*out = '\0';
	for (size_t i = 0; i < count; i++) {
		if (i)
			*out++ = ' ';
		out = spi_word_text(out, read_record(&reader), transfer->word_size);
	}
	g_free(reader.block);
	return text;
}

/* Calling a named tuple's class runs Python code, which only passes the fields on to this. */
PyObject *spi_transfer_list(const SpiTransfer *transfer, PyObject *entry_type)
{
	Py_ssize_t count = (Py_ssize_t)word_count(transfer);
	PyObject *list = made(PyList_New(count));
	newfunc new_tuple = new_function_of(&PyTuple_Type);
	Reader reader = { .transfer = transfer };

	for (Py_ssize_t i = 0; i < count; i++) {
		const uint8_t *record = read_record(&reader);
		Span span;

		memcpy(&span, record + transfer->word_size, sizeof(span));

		PyObject *word = spi_word_object(record, transfer->word_size);
		PyObject *fields =
			tuple_of(3, (PyObject *[]){ number(span.start), number(span.end), word });
		PyObject *arguments = tuple_of(1, &fields);

		PyList_SetItem(list, i,
		               made(new_tuple((PyTypeObject *)entry_type, arguments, NULL)));
		Py_DECREF(arguments);
	}
	g_free(reader.block);
	return list;
}
