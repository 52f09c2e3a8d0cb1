/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/timed-rows.h"

#include "base/log.h"
#include "base/spool.h"
#include "input/stages/run-batch.h"

enum { MEMORY_BYTES = 4 << 20, BATCHES_PER_READ = 8 };

struct TimedRows {
	SampleShape shape;
	size_t row_words;
	Spool *spool;
	RowFigures figures;
	uint64_t *last;
	bool last_repeats;
};

TimedRows *timed_rows_new(const SampleShape *shape)
{
	TimedRows *rows = g_new0(TimedRows, 1);

	rows->shape = *shape;
	rows->row_words = shape_run_words(shape);
	rows->spool = spool_new(MEMORY_BYTES);
	rows->last = g_new0(uint64_t, rows->row_words);
	rows->figures.least_real_step = UINT64_MAX;
	return rows;
}

void timed_rows_free(TimedRows *rows)
{
	if (!rows)
		return;
	spool_free(rows->spool);
	g_free(rows->last);
	g_free(rows);
}

/* A state is mostly one word, for which this is faster than memcmp. */
static bool have_same_state(const uint64_t *row, const uint64_t *other, size_t row_words)
{
	uint64_t differences = 0;

	for (size_t i = RUN_STATE; i < row_words; i++)
		differences |= row[i] ^ other[i];
	return !differences;
}

static bool take(void *data, uint64_t *batch, size_t count, GError **error)
{
	TimedRows *rows = data;
	size_t words = rows->row_words;
	RowFigures figures = rows->figures;
	const uint64_t *before = figures.count ? rows->last : NULL;

	g_assert(batch && rows->last);
	if (!spool_append(rows->spool, batch, count * words * sizeof(*batch), error))
		return false;
	for (const uint64_t *row = batch; row < batch + count * words; before = row, row += words) {
		if (!before)
			continue;

		uint64_t step = row[ROW_TIME] - before[ROW_TIME];

		figures.greatest_step = MAX(figures.greatest_step, step);
		figures.least_real_step =
			step ? MIN(figures.least_real_step, step) : figures.least_real_step;
		figures.empty_steps += !step;
		figures.has_repeats |= rows->last_repeats;
		if (!figures.has_repeats && !rows->shape.analog_channels)
			rows->last_repeats = have_same_state(row, before, words);
	}
	memcpy(rows->last, batch + (count - 1) * words, words * sizeof(*batch));
	figures.count += count;
	figures.span = rows->last[ROW_TIME];
	rows->figures = figures;
	return true;
}

RunSink timed_rows_sink(TimedRows *rows)
{
	return (RunSink){ take, rows };
}

const RowFigures *timed_rows_figures(const TimedRows *rows)
{
	return &rows->figures;
}

const uint64_t *timed_rows_last_state(const TimedRows *rows)
{
	return rows->last + RUN_STATE;
}

bool timed_rows_replay(const TimedRows *rows, RunSink sink, GError **error)
{
	size_t row_bytes = rows->row_words * sizeof(uint64_t),
	       most = BATCHES_PER_READ * shape_batch_runs(&rows->shape);
	g_autofree uint64_t *batch = g_malloc(most * row_bytes);

	for (uint64_t done = 0; done < rows->figures.count; done += most) {
		size_t count = MIN(most, rows->figures.count - done);

		if (!spool_read(rows->spool, done * row_bytes, batch, count * row_bytes, error) ||
		    !sink.take(sink.data, batch, count, error))
			return false;
	}
	return true;
}

typedef struct {
	RunBatch batch;
	uint64_t *held; /* the latest row */
	bool has_row, said_overwritten;
} Holder;

static bool hold_rows(void *data, uint64_t *row, size_t count, GError **error)
{
	Holder *holder = data;
	size_t words = holder->batch.run_words;

	for (; count; count--, row += words) {
		uint64_t length = row[ROW_TIME] - holder->held[ROW_TIME];

		if (length &&
		    !run_batch_add(&holder->batch, length, holder->held + RUN_STATE, error))
			return false;
		if (!length && holder->has_row && !holder->said_overwritten &&
		    !have_same_state(row, holder->held, words)) {
			holder->said_overwritten = true;
			log_notice("some rows have the same time but other values; the last of "
			           "them counts (column_formats with - for the time column keeps "
			           "them all)");
		}
		for (size_t i = 0; i < words; i++)
			holder->held[i] = row[i];
		holder->has_row = true;
	}
	return true;
}

bool timed_rows_replay_held(const TimedRows *rows, RunSink sink, GError **error)
{
	g_autofree uint64_t *held = g_new0(uint64_t, rows->row_words);
	Holder holder = { .held = held };

	run_batch_init(&holder.batch, &rows->shape, sink);

	bool is_fine = timed_rows_replay(rows, (RunSink){ hold_rows, &holder }, error) &&
	               run_batch_flush(&holder.batch, error);

	run_batch_clear(&holder.batch);
	return is_fine;
}
