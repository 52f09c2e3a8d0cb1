/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-codes.h"

enum { FIRST_SLOT_BITS = 8 };

void vcd_codes_init(VcdCodes *codes)
{
	*codes = (VcdCodes){ .by_short_key = g_new0(uint32_t, UINT16_MAX + 1),
		             .slots = g_new0(VcdCodeSlot, 1 << FIRST_SLOT_BITS),
		             .slot_bits = FIRST_SLOT_BITS,
		             .by_text =
		                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
}

void vcd_codes_clear(VcdCodes *codes)
{
	g_free(codes->by_short_key);
	g_free(codes->slots);
	g_hash_table_unref(codes->by_text);
}

static uint64_t key_of(const char *text, size_t size)
{
	uint64_t key = 0;

	memcpy(&key, text, size);
	return key;
}

static void grow(VcdCodes *codes)
{
	g_autofree VcdCodeSlot *old = codes->slots;
	size_t old_count = (size_t)1 << codes->slot_bits++;

	codes->slots = g_new0(VcdCodeSlot, 2 * old_count);
	for (size_t i = 0; i < old_count; i++)
		if (old[i].key)
			*vcd_codes_slot(codes, old[i].key) = old[i];
}

uint32_t vcd_codes_add(VcdCodes *codes, const char *text, size_t size)
{
	uint32_t number = vcd_codes_find(codes, text, size);

	if (number != VCD_NO_CODE)
		return number;
	number = ++codes->count;
	if (size > sizeof(uint64_t)) {
		g_hash_table_insert(codes->by_text, g_strndup(text, size),
		                    GUINT_TO_POINTER(number));
	} else if (size <= sizeof(uint16_t)) {
		codes->by_short_key[key_of(text, size)] = number;
	} else {
		if (++codes->slots_used > (1U << codes->slot_bits) / 3)
			grow(codes);
		*vcd_codes_slot(codes, key_of(text, size)) =
			(VcdCodeSlot){ key_of(text, size), number };
	}
	return number;
}

uint32_t vcd_codes_find(const VcdCodes *codes, const char *text, size_t size)
{
	if (size <= sizeof(uint64_t))
		return vcd_codes_find_key(codes, key_of(text, size));

	g_autofree char *code = g_strndup(text, size);

	return GPOINTER_TO_UINT(g_hash_table_lookup(codes->by_text, code));
}
