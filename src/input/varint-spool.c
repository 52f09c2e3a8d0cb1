/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/varint-spool.h"

#include "base/spool.h"

enum { MEMORY_BYTES = 8 << 20, BUFFER_BYTES = 16 << 10, MAX_VARINT_BYTES = 10 };

/* Seven bits a byte, lowest first; this bit says that more follow. */
enum { MORE = 0x80 };

struct VarintSpool {
	Spool *spool;
	GError *error;
	bool is_reading;
	uint64_t read_offset;
	size_t at, filled;
	uint8_t buffer[BUFFER_BYTES];
};

VarintSpool *varint_spool_new(void)
{
	VarintSpool *spool = g_new0(VarintSpool, 1);

	spool->spool = spool_new(MEMORY_BYTES);
	return spool;
}

void varint_spool_free(VarintSpool *spool)
{
	if (!spool)
		return;
	spool_free(spool->spool);
	g_clear_error(&spool->error);
	g_free(spool);
}

static void write_buffer(VarintSpool *spool)
{
	if (!spool->error)
		spool_append(spool->spool, spool->buffer, spool->at, &spool->error);
	spool->at = 0;
}

void varint_spool_put(VarintSpool *spool, uint64_t number)
{
	if (spool->at > BUFFER_BYTES - MAX_VARINT_BYTES)
		write_buffer(spool);

	size_t at = spool->at;

	for (; number >= MORE; number >>= 7)
		spool->buffer[at++] = (uint8_t)(number | MORE);
	spool->buffer[at] = (uint8_t)number;
	spool->at = at + 1;
}

void varint_spool_rewind(VarintSpool *spool)
{
	if (!spool->is_reading)
		write_buffer(spool);
	spool->is_reading = true;
	spool->read_offset = spool->at = spool->filled = 0;
}

static bool read_buffer(VarintSpool *spool)
{
	size_t size = MIN(BUFFER_BYTES, spool_size(spool->spool) - spool->read_offset);

	if (spool->error || !size ||
	    !spool_read(spool->spool, spool->read_offset, spool->buffer, size, &spool->error))
		return false;
	spool->read_offset += size;
	spool->filled = size;
	spool->at = 0;
	return true;
}

uint64_t varint_spool_get(VarintSpool *spool)
{
	uint64_t number = 0;

	for (unsigned shift = 0; spool->at < spool->filled || read_buffer(spool); shift += 7) {
		uint8_t byte = spool->buffer[spool->at++];

		number |= (uint64_t)(byte & (MORE - 1)) << shift;
		if (!(byte & MORE))
			return number;
	}
	return 0;
}

bool varint_spool_check(const VarintSpool *spool, GError **error)
{
	if (spool->error)
		g_propagate_error(error, g_error_copy(spool->error));
	return !spool->error;
}

uint64_t varint_spool_bytes(const VarintSpool *spool)
{
	return spool_size(spool->spool);
}
