/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/stand-ins/spi-words.h"

#include "decode/stand-ins/digits.h"
#include "decode/stand-ins/objects.h"

char *spi_word_text(char *text, const uint8_t *word, size_t size)
{
	for (; size > 1 && !*word; size--)
		word++;
	if (size > 1 && *word < 0x10) {
		*text++ = UPPER_HEX[*word++];
		size--;
	}
	for (size_t i = 0; i < size; i++) {
		*text++ = UPPER_HEX[word[i] >> 4];
		*text++ = UPPER_HEX[word[i] & 0xf];
	}
	*text = '\0';
	return text;
}

PyObject *spi_word_object(const uint8_t *word, size_t size)
{
	uint64_t value = 0;

	if (size > sizeof(value)) {
		g_autofree char *text = g_malloc(2 * size + 1);

		spi_word_text(text, word, size);
		return made(PyLong_FromString(text, NULL, 16));
	}
	for (size_t i = 0; i < size; i++)
		value = value << 8 | word[i];
	return number(value);
}

void spi_transfer_init(SpiTransfer *transfer, size_t word_size, bool wants_list)
{
	*transfer = (SpiTransfer){ word_size, g_string_new(NULL),
		                   wants_list ? g_array_new(FALSE, FALSE, sizeof(Span)) : NULL };
}

void spi_transfer_clear(SpiTransfer *transfer)
{
	if (transfer->words)
		g_string_free(transfer->words, TRUE);
	g_clear_pointer(&transfer->spans, g_array_unref);
}

void spi_transfer_add(SpiTransfer *transfer, Span span, const uint8_t *word)
{
	for (size_t i = 0; i < transfer->word_size; i++)
		g_string_append_c(transfer->words, (char)word[i]);
	if (transfer->spans)
		g_array_append_val(transfer->spans, span);
}

void spi_transfer_restart(SpiTransfer *transfer)
{
	g_string_truncate(transfer->words, 0);
	if (transfer->spans)
		g_array_set_size(transfer->spans, 0);
}

static const uint8_t *word_at(const SpiTransfer *transfer, size_t index)
{
	return (const uint8_t *)transfer->words->str + index * transfer->word_size;
}

char *spi_transfer_text(const SpiTransfer *transfer)
{
	size_t count = transfer->words->len / transfer->word_size;
	char *text = g_malloc(2 * transfer->words->len + count + 1), *out = text;

	*out = '\0';
	for (size_t i = 0; i < count; i++) {
		if (i)
			*out++ = ' ';
		out = spi_word_text(out, word_at(transfer, i), transfer->word_size);
	}
	return text;
}

/* Calling a named tuple's class runs Python code, which only passes the fields on to this. */
PyObject *spi_transfer_list(const SpiTransfer *transfer, PyObject *entry_type)
{
	guint count = transfer->spans ? transfer->spans->len : 0;
	PyObject *list = made(PyList_New(count));
	newfunc new_tuple = new_function_of(&PyTuple_Type);

	for (guint i = 0; i < count; i++) {
		Span span = g_array_index(transfer->spans, Span, i);
		PyObject *word = spi_word_object(word_at(transfer, i), transfer->word_size);
		PyObject *fields =
			tuple_of(3, (PyObject *[]){ number(span.start), number(span.end), word });
		PyObject *arguments = tuple_of(1, &fields);

		PyList_SetItem(list, i,
		               made(new_tuple((PyTypeObject *)entry_type, arguments, NULL)));
		Py_DECREF(arguments);
	}
	return list;
}
