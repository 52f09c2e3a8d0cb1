/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-helper.h"

#include "input/csv/csv-fast.h"

enum { SHARE_STEPS = 32, FIRST_SHARE = 12, LEAST_SHARE = 2, MOST_SHARE = 20 };

struct CsvHelper {
	int share;
	GThread *thread; /* started when it is first needed */
	GAsyncQueue *wanted, *done;
	CsvLayout layout; /* shares the columns, and has a clock of its own */
	CsvRowReader reader;
	CsvFast *fast;
	GArray *cells;
	GByteArray *runs;
	const char *start, *at, *end;
};

static bool keep_runs(void *data, uint64_t *runs, size_t count, G_GNUC_UNUSED GError **error)
{
	CsvHelper *helper = data;

	g_byte_array_append(helper->runs, (const guint8 *)runs,
	                    (guint)(count * helper->reader.batch.run_words * sizeof(*runs)));
	return true;
}

static void read_share(CsvHelper *helper)
{
	CsvRecord record;

	if (csv_record_split(&helper->layout.dialect, helper->at, helper->end, false,
	                     g_array_set_size(helper->cells, 0), &record) == RECORD_COMPLETE &&
	    helper->cells->len == helper->layout.columns->len)
		csv_fast_learn(helper->fast, helper->at, (size_t)(record.next - helper->at),
		               helper->cells);
	csv_fast_read(helper->fast, &helper->reader, &helper->at, helper->end, NULL);
	run_batch_flush(&helper->reader.batch, NULL);
}

/* A request without text is the last. */
static void *serve(void *data)
{
	CsvHelper *helper = data;

	while (g_async_queue_pop(helper->wanted) && helper->start) {
		read_share(helper);
		g_async_queue_push(helper->done, helper);
	}
	return NULL;
}

CsvHelper *csv_helper_new(const CsvLayout *layout)
{
	for (guint i = 0; i < layout->columns->len; i++)
		if (csv_layout_column(layout, i)->kind == COLUMN_THRESHOLD)
			return NULL;
	if (layout->shape.has_marks || g_get_num_processors() < 2)
		return NULL;

	CsvHelper *helper = g_new0(CsvHelper, 1);

	helper->share = FIRST_SHARE;
	helper->layout = *layout;
	csv_row_reader_init(&helper->reader, &helper->layout, (RunSink){ keep_runs, helper });
	helper->fast = csv_fast_new(&helper->layout);
	helper->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
	helper->runs = g_byte_array_new();
	helper->wanted = g_async_queue_new();
	helper->done = g_async_queue_new();
	return helper;
}

void csv_helper_free(CsvHelper *helper)
{
	if (!helper)
		return;
	if (helper->thread) {
		helper->start = NULL;
		g_async_queue_push(helper->wanted, helper);
		g_thread_join(helper->thread);
	}
	g_async_queue_unref(helper->wanted);
	g_async_queue_unref(helper->done);
	g_byte_array_unref(helper->runs);
	g_array_unref(helper->cells);
	csv_fast_free(helper->fast);
	csv_row_reader_clear(&helper->reader);
	g_free(helper);
}

size_t csv_helper_share(const CsvHelper *helper, size_t size)
{
	return size / SHARE_STEPS * (size_t)helper->share;
}

void csv_helper_begin(CsvHelper *helper, const CsvLayout *layout, const char *start,
                      const char *end)
{
	if (!helper->thread)
		helper->thread = g_thread_new("csv", serve, helper);
	helper->layout.clock = layout->clock;
	helper->reader.line = 0;
	helper->start = helper->at = start;
	helper->end = end;
	g_byte_array_set_size(helper->runs, 0);
	g_async_queue_push(helper->wanted, helper);
}

static bool follows_in_time(const CsvHelper *helper, const CsvLayout *layout)
{
	const uint64_t *first_row = (const void *)helper->runs->data;

	return !layout->has_time ||
	       (layout->clock.first == helper->layout.clock.first &&
	        layout->clock.first + first_row[RUN_LENGTH] >= layout->clock.latest);
}

bool csv_helper_finish(CsvHelper *helper, CsvRowReader *reader, const char **at, GError **error)
{
	CsvClock *clock = &reader->layout->clock;
	RunSink sink = reader->batch.sink;
	size_t run_words = reader->batch.run_words,
	       batch_runs = shape_batch_runs(&helper->layout.shape);

	helper->share += g_async_queue_length(helper->done) ? 1 : -1;
	helper->share = CLAMP(helper->share, LEAST_SHARE, MOST_SHARE);
	g_async_queue_pop(helper->done);

	size_t count = helper->reader.line;

	if (*at != helper->start || !count || !follows_in_time(helper, reader->layout))
		return true;
	clock->latest = helper->layout.clock.latest;
	clock->finest_exponent = MIN(clock->finest_exponent, helper->layout.clock.finest_exponent);
	clock->most_digits = MAX(clock->most_digits, helper->layout.clock.most_digits);
	reader->line += count;
	*at = helper->at;
	if (!run_batch_flush(&reader->batch, error))
		return false;
	for (size_t done = 0; done < count; done += batch_runs)
		if (!sink.take(sink.data, (uint64_t *)(void *)helper->runs->data + done * run_words,
		               MIN(batch_runs, count - done), error))
			return false;
	return true;
}
