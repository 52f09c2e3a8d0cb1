/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/edge-reader.h"

#include "base/words.h"

enum { CHANGES_AT_ONCE = 512 };

void edge_reader_clear(EdgeReader *reader)
{
	change_scan_clear(&reader->scan);
}

void edge_reader_enter(EdgeReader *reader, const Samples *samples)
{
	reader->samples = *samples;
	reader->position = reader->next_run = 0;
	reader->clear = 1;
	if (reader->scan.unitsize == samples->size)
		return;
	change_scan_reset(&reader->scan, samples->size);
	for (size_t i = 0; i < reader->pick.count; i++)
		if (reader->pick.channels[i] / 8 < samples->size)
			change_scan_choose(&reader->scan, reader->pick.channels[i]);
}

static size_t read_known_runs(EdgeReader *reader, NarrowRun *runs, size_t room)
{
	const Samples *samples = &reader->samples;
	size_t count = 0;

	for (; reader->next_run < samples->run_count; reader->next_run++) {
		NarrowRun run = { samples_run_length(samples, reader->next_run),
			          channel_pick_levels(&reader->pick,
			                              samples_of_run(samples, reader->next_run),
			                              samples->size) };

		if (count && runs[count - 1].levels == run.levels)
			runs[count - 1].length += run.length;
		else if (count < room)
			runs[count++] = run;
		else
			break;
	}
	return count;
}

static size_t scan_runs(EdgeReader *reader, NarrowRun *runs, size_t room)
{
	const uint8_t *data = reader->samples.data;
	size_t size = reader->samples.size, end = reader->samples.count, start = reader->position;
	size_t ends[CHANGES_AT_ONCE], most = MIN(room, CHANGES_AT_ONCE), i = 0;
	size_t count = reader->scan.find(&reader->scan, data, reader->clear, end, ends, most);
	uint64_t mask = reader->pick.mask & low_bits(8 * size);

	if (count < most)
		ends[count++] = end;
	/* A whole word may be loaded wherever enough samples follow. */
	for (; !reader->pick.is_packed && i < count && start + sizeof(mask) <= end;
	     start = ends[i++])
		runs[i] = (NarrowRun){ ends[i] - start, load_word(data + start * size) & mask };
	for (; i < count; start = ends[i++])
		runs[i] = (NarrowRun){ ends[i] - start,
			               channel_pick_levels(&reader->pick, data + start * size,
			                                   size) };
	reader->position = start;
	reader->clear = start + 1;
	return count;
}

size_t edge_reader_read(EdgeReader *reader, NarrowRun *runs, size_t room)
{
	if (reader->samples.run_count)
		return read_known_runs(reader, runs, room);
	if (reader->position == reader->samples.count)
		return 0;

	size_t count = reader->pick.is_packed
	                       ? 0
	                       : reader->scan.find_runs(&reader->scan, reader->samples.data,
	                                                &reader->position, &reader->clear,
	                                                reader->samples.count, runs, room);

	return count ? count : scan_runs(reader, runs, room);
}
