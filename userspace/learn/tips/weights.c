// SPDX-License-Identifier: MIT
/*
 * Exact weights in memory that is linear in the ring. A weight is the number of visible
 * transactions less those that do not approve it, so the old part of the ring, which every
 * newcomer approves, needs no update.
 *
 * Up to 64 hidden transactions form a batch, one bit each. One pass from the newest backwards finds
 * which of them miss each transaction. Revealing one then only switches its bit off.
 */
#include <string.h>

#include "learn/tips/ring.h"

#define BATCH_SIZE 64

static uint32_t least(uint32_t a, uint32_t b)
{
	return a < b ? a : b;
}

static void clear_misses(struct dag *dag, dag_id from, dag_id end)
{
	for (from = from > dag->oldest ? from : dag->oldest; from < end;) {
		uint32_t slot = from & dag->mask;
		uint32_t count = least(end - from, dag->config.capacity - slot);

		memset(&dag->misses[slot], 0, count * sizeof(*dag->misses));
		from += count;
	}
}

/*
 * Hands @approving from @place to the parent that is @distance back, and returns that parent's
 * place. With no parent there, or none in the ring, it goes to @place itself: that spares a branch.
 */
static uint32_t hand_down(uint64_t *misses, uint32_t oldest, uint32_t mask, uint32_t place,
			  uint32_t distance, uint64_t approving)
{
	place -= distance > place ? 0 : distance;
	misses[(oldest + place) & mask] |= approving;
	return place;
}

/*
 * A slot collects the bits that approve it, and the pass turns them into those that do not. The
 * pass ends below the oldest tip and below the parents of all that anyone missed: from there down,
 * each transaction has an approver that the whole batch approves. Places count from the oldest.
 */
static void spread_batch(struct dag *dag, uint64_t batch)
{
	uint32_t parents = dag->config.max_parents, mask = dag->mask, oldest = dag->oldest;
	dag_id oldest_tip = dag_next(dag, DAG_TIP, dag->oldest);
	uint32_t last = oldest_tip == DAG_NONE ? 0 : oldest_tip - dag->oldest, deepest = last;
	uint32_t *restrict strangers = dag->strangers;
	uint64_t *restrict misses = dag->misses;

	for (uint32_t place = dag->batch_end - dag->oldest; place-- > last;) {
		uint32_t slot = (oldest + place) & mask, lowest;
		const uint32_t *back = ring_distances(dag, slot);
		uint64_t approving = misses[slot];

		lowest = hand_down(misses, oldest, mask, place, back[0], approving);
		lowest = least(lowest, hand_down(misses, oldest, mask, place, back[1], approving));
		for (uint32_t i = 2; i < parents && back[i]; i++)
			lowest = least(lowest,
				       hand_down(misses, oldest, mask, place, back[i], approving));

		misses[slot] = batch ^ approving;
		strangers[slot] += count_bits(batch ^ approving);
		last = least(last, approving == batch ? last : lowest);
		deepest = least(deepest, lowest);
	}
	dag->missed_from = dag->oldest + last;
	clear_misses(dag, dag->oldest + deepest, dag->missed_from);
}

static void begin_batch(struct dag *dag)
{
	uint32_t size = least(dag->next - dag->visible, BATCH_SIZE);

	clear_misses(dag, dag->missed_from, dag->visible);
	dag->hidden = UINT64_MAX >> (BATCH_SIZE - size);
	dag->batch_end = dag->visible + size;
	for (uint32_t i = 0; i < size; i++) {
		uint32_t slot = (dag->visible + i) & dag->mask;

		dag->misses[slot] = UINT64_C(1) << i;
		dag->strangers[slot] = dag->visible;
	}
	spread_batch(dag, dag->hidden);
}

void weights_reveal(struct dag *dag)
{
	if (dag->visible == dag->batch_end)
		begin_batch(dag);
	dag->hidden &= dag->hidden - 1;
}
