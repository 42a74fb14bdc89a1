/* SPDX-License-Identifier: MIT */
/* The inside of struct dag, for this directory alone. A slot is an id modulo the capacity. */
#ifndef LEARN_TIPS_RING_H
#define LEARN_TIPS_RING_H

#include <stddef.h>

#include "learn/tips/slot_set.h"

#define NO_EDGE UINT32_MAX
#define DAG_SHUNNED (DAG_LAZY | DAG_SUSPECT | DAG_CONFLICTING)

struct entry {
	/* The DAG's clock at its receipt. */
	double received;
	/* Lists the approvers. An edge is an index into @distances and @next_edges. */
	uint32_t first_edge;
	uint32_t flags;
};

/* Rivals form a circular list of slots. */
struct rivalry {
	uint64_t rank;
	uint32_t previous, next;
	/* From @declared, in elapsed time, it cannot win for @wait, and needs a lead for @doubt. */
	double declared;
	float wait, doubt;
};

struct dag {
	struct dag_config config;
	uint32_t mask;
	dag_id oldest, visible, next;
	/* The first ids no older than DAG_WINDOW_OLD and DAG_WINDOW_YOUNG. */
	dag_id window_begin, window_end;
	/* Bursts before this id have been marked. */
	dag_id burst_end;

	/* @elapsed and @clock run in units of h; @clock stops while @silence is at its limit. */
	double now, elapsed, clock, silence;

	struct entry *entries;
	/* 1 << @edge_bits for each slot: how far back each parent is, then zeroes; the list links.
	 */
	unsigned int edge_bits;
	uint32_t *distances, *next_edges;

	/* For each slot, how many ids below @batch_end do not approve it, modulo 2^32. */
	uint32_t *strangers;
	/* Bits of the batch: those that miss each slot (none before @missed_from); those hidden. */
	uint64_t *misses, hidden;
	dag_id missed_from, batch_end;

	struct slot_set tips, waiting, contested;
	/* Sums over the tips of their receipt less @origin, and of its square. */
	double origin, tip_sum, tip_squares;

	struct rivalry *rivalries;
	double judged_at;
	/* Weights or rivals have changed; flags have changed that others inherit. */
	bool verdicts_stale, marks_stale;
};

static inline struct entry *ring_entry(const struct dag *dag, dag_id id)
{
	return &dag->entries[id & dag->mask];
}

static inline dag_id ring_id(const struct dag *dag, uint32_t slot)
{
	return dag->oldest + ((slot - dag->oldest) & dag->mask);
}

static inline bool ring_holds(const struct dag *dag, dag_id id)
{
	return id >= dag->oldest && id < dag->next;
}

static inline double ring_age(const struct dag *dag, dag_id id)
{
	return dag->clock - ring_entry(dag, id)->received;
}

static inline uint32_t ring_edges(const struct dag *dag, dag_id id)
{
	return ((uint32_t)id & dag->mask) << dag->edge_bits;
}

static inline uint32_t *ring_distances(const struct dag *dag, dag_id id)
{
	return &dag->distances[ring_edges(dag, id)];
}

static inline uint32_t edge_slot(const struct dag *dag, uint32_t edge)
{
	return edge >> dag->edge_bits;
}

static inline uint32_t ring_visible_weight(const struct dag *dag, uint32_t slot)
{
	uint64_t hidden_misses = dag->misses[slot] & dag->hidden;

	return (uint32_t)dag->visible - dag->strangers[slot] + count_bits(hidden_misses);
}

static inline uint32_t ring_weight(const struct dag *dag, uint32_t slot)
{
	return dag->entries[slot].flags & DAG_HIDDEN ? 0 : ring_visible_weight(dag, slot);
}

double ring_rate(const struct dag *dag);

/* Counts the first hidden transaction in every weight. */
void weights_reveal(struct dag *dag);

/* Derives @id's DAG_CONFLICTING from its parents, and who is waiting from that. */
void conflicts_inherit(struct dag *dag, dag_id id, const dag_id *parents, unsigned int count);
void conflicts_judge(struct dag *dag);
/* Keeps what the oldest transaction decided, before it leaves the ring. */
void conflicts_retire(struct dag *dag);

#endif
