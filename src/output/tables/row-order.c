/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/tables/row-order.h"

enum { MAX_HELD_BYTES = 16 << 20 };

typedef struct {
	Transaction *row;
	int64_t added;
} Held;

typedef struct {
	GQueue held;
	uint64_t next_start;
} Lane;

struct RowOrder {
	RowSink *sink;
	void *data;
	size_t held_bytes, lane_count;
	Lane lanes[];
};

RowOrder *row_order_new(size_t lanes, RowSink *sink, void *data)
{
	RowOrder *order = g_malloc0(sizeof(RowOrder) + lanes * sizeof(Lane));

	order->sink = sink;
	order->data = data;
	order->lane_count = lanes;
	return order;
}

static void free_held(void *data)
{
	g_free(((Held *)data)->row);
	g_free(data);
}

void row_order_free(RowOrder *order)
{
	for (size_t i = 0; order && i < order->lane_count; i++)
		g_queue_clear_full(&order->lanes[i].held, free_held);
	g_free(order);
}

static size_t cost_of(const Transaction *row)
{
	return sizeof(GList) + sizeof(Held) + sizeof(*row) + 2 * row->size + row->text_size;
}

static bool is_next(const RowOrder *order, size_t lane, const Transaction *row)
{
	for (size_t other = 0; other < order->lane_count; other++)
		if (other != lane && order->lanes[other].next_start <= row->start)
			return false;
	return !order->held_bytes;
}

void row_order_add(RowOrder *order, size_t lane, const Transaction *row, int64_t now)
{
	if (is_next(order, lane, row)) {
		order->sink(order->data, lane, row);
		return;
	}

	Held held = { transaction_copy(row), now };

	g_queue_push_tail(&order->lanes[lane].held, g_memdup2(&held, sizeof(held)));
	order->held_bytes += cost_of(row);
}

void row_order_promise(RowOrder *order, size_t lane, uint64_t next_start)
{
	order->lanes[lane].next_start = next_start;
}

/* The lane whose first row is to go next, or NULL. */
static Lane *ready_lane(RowOrder *order, int64_t overdue)
{
	bool must_go = order->held_bytes > MAX_HELD_BYTES;
	uint64_t first_start = 0, first_to_come = UINT64_MAX;
	Lane *first = NULL;

	for (Lane *lane = order->lanes; lane < order->lanes + order->lane_count; lane++) {
		const Held *held = g_queue_peek_head(&lane->held);

		if (!held) {
			first_to_come = MIN(first_to_come, lane->next_start);
			continue;
		}
		must_go |= held->added <= overdue;
		if (!first || held->row->start < first_start) {
			first = lane;
			first_start = held->row->start;
		}
	}
	return must_go || first_start < first_to_come ? first : NULL;
}

void row_order_release(RowOrder *order, int64_t overdue)
{
	for (Lane *lane; (lane = ready_lane(order, overdue));) {
		Held *held = g_queue_pop_head(&lane->held);

		order->held_bytes -= cost_of(held->row);
		order->sink(order->data, (size_t)(lane - order->lanes), held->row);
		free_held(held);
	}
}
