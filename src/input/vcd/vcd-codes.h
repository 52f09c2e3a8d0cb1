/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Numbers a VCD's identifier codes, and finds them again quickly. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Codes are numbered from 1 as they are added. */
enum { VCD_NO_CODE = 0 };

/* A code of up to eight bytes is its own key: the bytes as a word, filled up with zeros. */
typedef struct {
	uint64_t key;
	uint32_t number;
} VcdCodeSlot;

typedef struct {
	uint32_t count;
	uint32_t *by_short_key; /* one or two bytes: most writers hand these out first */
	VcdCodeSlot *slots;     /* three to eight bytes: open addressing */
	unsigned slot_bits;
	uint32_t slots_used;
	GHashTable *by_text; /* longer ones */
} VcdCodes;

void vcd_codes_init(VcdCodes *codes);
void vcd_codes_clear(VcdCodes *codes);

/* Gives a known code its old number. */
uint32_t vcd_codes_add(VcdCodes *codes, const char *text, size_t size);
uint32_t vcd_codes_find(const VcdCodes *codes, const char *text, size_t size);

static inline VcdCodeSlot *vcd_codes_slot(const VcdCodes *codes, uint64_t key)
{
	size_t mask = ((size_t)1 << codes->slot_bits) - 1;
	size_t index = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - codes->slot_bits);

	while (codes->slots[index].key != key && codes->slots[index].key)
		index = (index + 1) & mask;
	return &codes->slots[index];
}

static inline uint32_t vcd_codes_find_key(const VcdCodes *codes, uint64_t key)
{
	return G_LIKELY(key <= UINT16_MAX) ? codes->by_short_key[key]
	                                   : vcd_codes_slot(codes, key)->number;
}
