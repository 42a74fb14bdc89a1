// SPDX-License-Identifier: MIT
#include "learn/tips/walk.h"

#include <math.h>
#include <stdlib.h>

#include "learn/tips/ring.h"

#define START_ATTEMPTS 16
/* A chance of exp(-this) is below the resolution of a float. */
#define NEGLIGIBLE_EXPONENT 17.0f

static dag_id start_in_window(const struct dag *dag, struct rng *rng)
{
	uint32_t size = dag->window_end - dag->window_begin;

	if (size)
		return dag->window_begin + rng_below(rng, size);
	return dag->window_begin > dag->oldest ? dag->window_begin - 1 : dag->oldest;
}

dag_id walk_start(const struct dag *dag, struct rng *rng)
{
	return dag->clock < DAG_WINDOW_OLD ? dag->oldest : start_in_window(dag, rng);
}

static bool is_conflicting(const struct dag *dag, dag_id id)
{
	return ring_entry(dag, id)->flags & DAG_CONFLICTING;
}

/* For when a flood or a losing branch fills the window. */
static dag_id start_outside_window(const struct dag *dag, dag_id tolerable, struct rng *rng)
{
	if (dag->waiting.count)
		return dag_nth(dag, DAG_WAITING, rng_below(rng, dag->waiting.count));
	if (tolerable != DAG_NONE)
		return tolerable;
	for (dag_id id = dag->visible; id-- > dag->oldest;)
		if (!is_conflicting(dag, id))
			return id;
	return DAG_NONE;
}

/* Until anything is old enough for the window, the older half of the ring stands in for it. */
static dag_id draw_start(const struct dag *dag, struct rng *rng)
{
	dag_id half = dag->oldest + (dag->visible - dag->oldest + 1) / 2;

	if (dag->window_begin > dag->oldest || dag->window_end >= half)
		return start_in_window(dag, rng);
	return dag->oldest + rng_below(rng, half - dag->oldest);
}

dag_id walk_start_guarded(const struct dag *dag, struct rng *rng)
{
	dag_id tolerable = DAG_NONE;

	for (int attempt = 0; attempt < START_ATTEMPTS; attempt++) {
		dag_id id = draw_start(dag, rng);

		if (!(ring_entry(dag, id)->flags & DAG_SHUNNED))
			return id;
		if (!is_conflicting(dag, id))
			tolerable = id;
	}
	return start_outside_window(dag, tolerable, rng);
}

/*
 * One pass, however many approvers there are: each replaces the choice with its share of the total
 * so far. Shares are relative to the heaviest so far, so none overflows. The outcome of each
 * comparison is random, so an index or a mask stands in for a branch. Returns @slot if stuck.
 */
static uint32_t step(const struct dag *dag, uint32_t slot, float alpha, uint32_t avoided,
		     struct rng *rng)
{
	uint32_t edge = dag->entries[slot].first_edge;
	int32_t heaviest = 0;
	double total = 1;

	for (; edge != NO_EDGE; edge = *edge_next(dag, edge)) {
		uint32_t approver = edge_slot(edge), taken;
		/* For this approver, and for all before it. */
		float scales[2] = { 1, 1 }, exponent;
		int32_t weight;

		if (dag->entries[approver].flags & avoided)
			continue;
		weight = ring_weight(dag, approver);
		if (!heaviest) {
			heaviest = weight;
			slot = approver;
			continue;
		}

		exponent = alpha * abs(weight - heaviest);
		scales[weight > heaviest] = exponent < NEGLIGIBLE_EXPONENT ? expf(-exponent) : 0;
		heaviest = weight > heaviest ? weight : heaviest;
		total = total * scales[1] + scales[0];
		taken = rng_uniform(rng) * total < scales[0];
		slot ^= (slot ^ approver) & -taken;
	}
	return slot;
}

dag_id walk(const struct dag *dag, dag_id start, double alpha, bool guarded, struct rng *rng)
{
	uint32_t avoided = DAG_HIDDEN | (guarded ? DAG_CONFLICTING : 0);
	uint32_t slot = start & dag->mask, next;

	while ((next = step(dag, slot, alpha, avoided, rng)) != slot)
		slot = next;
	return ring_id(dag, slot);
}
