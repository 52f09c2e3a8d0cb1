/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/variables/bit-scan.h"

ScannedBits bit_scan_portable(const char *text)
{
	ScannedBits bits = { 0 };

	for (unsigned found = 8; found == 8 && bits.digits < BIT_SCAN_BYTES; bits.digits += found) {
		uint64_t word = load_word(text + bits.digits);

		found = leading_bits(word);
		bits.value = bits.value << found | bits_value(word) >> (8 - found);
	}
	return bits;
}
