/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/tables/table.h"

#include "base/error.h"
#include "output/sample-clock.h"
#include "output/tables/row-order.h"
#include "protocols/listener.h"
#include "runs/edge-reader.h"

enum { RUNS_AT_ONCE = 512, LEAST_DECIMALS = 6, MOST_DECIMALS = 18, LONGEST_LIVE_WAIT_US = 100000 };

#define NONE_IS_OVERDUE INT64_MIN
#define ALL_ARE_OVERDUE INT64_MAX

typedef struct Table Table;

typedef struct {
	Table *table;
	size_t first_lane;
	Listener *listener; /* NULL for annotations, and in a gap */
	EdgeReader edges;
} Source;

/* A stretch is samples without a gap. Positions are true sample numbers. */
struct Table {
	TableContext context;
	const RowFormat *format;
	Source *sources;
	RowOrder *order;
	bool has_head, is_in_stretch, has_had_trigger, frame_has_trigger;
	uint64_t position, stretch_start;
	uint64_t source_end;              /* the position without any tail */
	uint64_t latest_end;              /* that a row may have */
	uint64_t decoded, decoded_before; /* samples in all, and in the earlier stretches */
	int64_t now;
};

static void write_row(void *data, size_t lane, const Transaction *row)
{
	const Table *table = data;

	table->format->write_row(&table->context, lane / MAX_LANES, row);
}

static void take_transaction(void *data, const Transaction *transaction)
{
	const Source *source = data;
	Table *table = source->table;
	Transaction row = *transaction;

	row.start += table->stretch_start;
	row.end = CLAMP(table->latest_end, row.start, row.end + table->stretch_start);
	row_order_add(table->order, source->first_lane + row.lane, &row, table->now);
}

static Listener *new_listener(Table *table, size_t decoder, GError **error)
{
	Listener *listener = listener_new(
		&table->context.plan->decoders[decoder].settings,
		table->context.recording->samplerate,
		&(TransactionSink){ NULL, take_transaction, &table->sources[decoder] }, error);

	if (!listener)
		g_prefix_error(error, "-P ");
	return listener;
}

static bool has_protocol(const Table *table, size_t decoder)
{
	return table->context.plan->decoders[decoder].settings.protocol;
}

static bool check_listeners(Table *table, GError **error)
{
	for (size_t i = 0; i < table->context.plan->count; i++) {
		g_autoptr(Listener) listener =
			has_protocol(table, i) ? new_listener(table, i, error) : NULL;

		if (has_protocol(table, i) && !listener)
			return false;
	}
	return true;
}

/* A capture may wait all night for its first sample, and a mistake should show before that. */
static bool check_early(Table *table, GError **error)
{
	if (table->context.recording->samplerate && !check_listeners(table, error))
		return false;
	return !table->format->check || table->format->check(&table->context, error);
}

void *table_open(const RowFormat *format, const Recording *recording, const Options *options,
                 GError **error)
{
	const TablePlan *plan = recording->table;
	Table *table = g_new(Table, 1);

	*table = (Table){ .context = { .recording = recording, .plan = plan, .options = options },
		          .format = format,
		          .sources = g_new(Source, plan->count),
		          .order = row_order_new(plan->count * MAX_LANES, write_row, table) };
	for (size_t i = 0; i < plan->count; i++)
		table->sources[i] = (Source){ .table = table, .first_lane = i * MAX_LANES };
	if (check_early(table, error))
		return table;
	table_close(table);
	return NULL;
}

void table_close(void *writer)
{
	Table *table = writer;

	for (size_t i = 0; i < table->context.plan->count; i++) {
		listener_free(table->sources[i].listener);
		edge_reader_clear(&table->sources[i].edges);
	}
	row_order_free(table->order);
	g_free(table->sources);
	g_free(table);
}

static bool write_head(Table *table, GError **error)
{
	TableContext *context = &table->context;
	uint64_t samplerate = context->recording->samplerate;

	if (!samplerate && table->format->needs_rate)
		return fail(error, ERROR_DATA,
		            "packets need times, and the input has no sample rate; -O jsonl writes "
		            "rows with sample numbers");
	/* A file tells its rate only now. A refusal must come before an old table is emptied. */
	if (!check_listeners(table, error))
		return false;
	table->has_head = true;
	context->has_seconds = samplerate;
	context->has_sample_numbers = context->plan->has_sample_numbers || !samplerate;
	if (samplerate)
		context->decimals =
			sample_clock_exponent(samplerate, LEAST_DECIMALS, MOST_DECIMALS);
	if (table->format->write_head)
		table->format->write_head(context);
	return true;
}

static void promise_next_starts(const Source *source)
{
	const Table *table = source->table;

	for (unsigned lane = 0; lane < MAX_LANES; lane++) {
		/* Annotations take only the first lane. */
		uint64_t next = source->listener ? listener_next_start(source->listener, lane)
		                : lane           ? UINT64_MAX
		                                 : 0;

		row_order_promise(table->order, source->first_lane + lane,
		                  next + MIN(table->stretch_start, UINT64_MAX - next));
	}
}

static bool begin_stretch(Table *table, GError **error)
{
	table->is_in_stretch = true;
	table->stretch_start = table->position;
	table->decoded_before = table->decoded;
	table->latest_end = UINT64_MAX;
	for (size_t i = 0; i < table->context.plan->count; i++) {
		Source *source = &table->sources[i];

		if (has_protocol(table, i)) {
			source->listener = new_listener(table, i, error);
			if (!source->listener)
				return false;
			source->edges.pick = *listener_pick(source->listener);
		}
		promise_next_starts(source);
	}
	return true;
}

static void end_stretch(Table *table)
{
	if (!table->is_in_stretch)
		return;
	table->latest_end = table->source_end;
	for (size_t i = 0; i < table->context.plan->count; i++) {
		g_autoptr(Listener) listener = g_steal_pointer(&table->sources[i].listener);

		if (listener)
			listener_finish(listener);
	}
	row_order_release(table->order, ALL_ARE_OVERDUE);
	table->is_in_stretch = false;
}

static void decode(Source *source, const Samples *samples)
{
	NarrowRun runs[RUNS_AT_ONCE];

	edge_reader_enter(&source->edges, samples);
	for (size_t count; (count = edge_reader_read(&source->edges, runs, RUNS_AT_ONCE));)
		listener_feed(source->listener, runs, count);
	promise_next_starts(source);
}

static void release_rows(Table *table)
{
	row_order_release(table->order, table->context.plan->is_live
	                                        ? table->now - LONGEST_LIVE_WAIT_US
	                                        : NONE_IS_OVERDUE);
}

bool table_write_logic(void *writer, const Samples *samples, GError **error)
{
	Table *table = writer;
	const TablePlan *plan = table->context.plan;

	if (!table->has_head && !write_head(table, error))
		return false;
	if (!plan->waits_for_trigger || table->has_had_trigger) {
		if (!table->is_in_stretch && !begin_stretch(table, error))
			return false;
		table->now = g_get_monotonic_time();
		for (size_t i = 0; i < plan->count; i++)
			if (table->sources[i].listener)
				decode(&table->sources[i], samples);
		table->decoded += samples->count;
		release_rows(table);
	}
	table->position += samples->count;
	if (!table->context.recording->is_in_tail)
		table->source_end = table->position;
	return true;
}

bool table_write_analog(G_GNUC_UNUSED void *writer, G_GNUC_UNUSED size_t channel,
                        G_GNUC_UNUSED const Samples *values, G_GNUC_UNUSED GError **error)
{
	return true;
}

bool table_write_event(void *writer, int type, G_GNUC_UNUSED GError **error)
{
	Table *table = writer;
	const Recording *recording = table->context.recording;

	if (type == SR_DF_TRIGGER) {
		table->has_had_trigger = table->frame_has_trigger = true;
	} else if (type == SR_DF_FRAME_BEGIN) {
		uint64_t start = recording->has_frame_starts ? recording->clock.frame_start
		                                             : table->position;

		if (start != table->position)
			end_stretch(table);
		table->position = start;
		table->frame_has_trigger = false;
	} else if (table->frame_has_trigger || !recording->has_frame_starts) {
		/* The next frame may be hours away, and this one's last rows are wanted now. */
		end_stretch(table);
	}
	return true;
}

/* An annotation may start before the first sample that its decoder has seen. */
static uint64_t true_sample(const Table *table, int64_t decoded)
{
	int64_t true_number = decoded + (int64_t)(table->stretch_start - table->decoded_before);

	return (uint64_t)MAX(0, true_number);
}

void table_write_annotation(void *writer, const TableAnnotation *annotation)
{
	Table *table = writer;
	size_t lane = annotation->decoder * MAX_LANES;
	Transaction row = { .start = true_sample(table, annotation->start),
		            .end = true_sample(table, annotation->end),
		            .type = annotation->type,
		            .text = annotation->text,
		            .text_size = strlen(annotation->text) };

	if (!table->has_head)
		return;
	row_order_add(table->order, lane, &row, table->now);
	/* A decoder promises nothing, but its annotations come about in order. */
	row_order_promise(table->order, lane, row.start);
	release_rows(table);
}

bool table_end(void *writer, G_GNUC_UNUSED GError **error)
{
	Table *table = writer;

	end_stretch(table);
	row_order_release(table->order, ALL_ARE_OVERDUE);
	/* A table without rows is an empty file. */
	if (table->has_head && table->context.recording->filename)
		text_out_write(table->context.recording->text, "", 0);
	return true;
}
