/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/varint-spool.h"

enum { MEMORY_BYTES = 8 << 20 };

VarintSpool *varint_spool_new(void)
{
	VarintSpool *spool = g_new0(VarintSpool, 1);

	spool->spool = spool_new(MEMORY_BYTES);
	spool->at = spool->buffer;
	spool->limit = spool->buffer + VARINT_BUFFER_BYTES - MAX_VARINT_BYTES;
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

void varint_spool_write_buffer(VarintSpool *spool)
{
	if (!spool->error)
		spool_append(spool->spool, spool->buffer, (size_t)(spool->at - spool->buffer),
		             &spool->error);
	spool->at = spool->buffer;
}

/* Past the end, and after a failure, it holds zeros. */
void varint_spool_read_buffer(VarintSpool *spool)
{
	uint64_t total = spool_size(spool->spool);

	spool->read_offset = MIN(total, spool->read_offset + (size_t)(spool->at - spool->buffer));
	spool->at = spool->buffer;

	size_t size = MIN(VARINT_BUFFER_BYTES, total - spool->read_offset);

	if (spool->error || !size ||
	    !spool_read(spool->spool, spool->read_offset, spool->buffer, size, &spool->error))
		size = 0;
	memset(spool->buffer + size, 0, VARINT_BUFFER_BYTES - size);
}

void varint_spool_rewind(VarintSpool *spool)
{
	if (!spool->is_reading)
		varint_spool_write_buffer(spool);
	spool->is_reading = true;
	spool->read_offset = 0;
	spool->at = spool->buffer;
	varint_spool_read_buffer(spool);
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
