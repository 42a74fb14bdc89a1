// SPDX-License-Identifier: MIT
#include "learn/tips/walk.h"

#include "learn/tips/gumbel.h"
#include "learn/tips/ring.h"

#define START_ATTEMPTS 16
/* From here on, one unit of weight outweighs any noise. */
#define DECISIVE_ALPHA 32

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
 * Takes the approver with the highest @bias * weight + noise, in one pass however many there are.
 * Returns @slot if there is none.
 */
static uint32_t step(const struct dag *dag, uint32_t slot, int64_t bias, uint32_t avoided,
		     uint64_t *noise)
{
	uint32_t edge = dag->entries[slot].first_edge;
	int64_t best = INT64_MIN;

	/* A lone approver needs no weighing. */
	if (edge != NO_EDGE && dag->next_edges[edge] == NO_EDGE)
		return dag->entries[edge_slot(dag, edge)].flags & avoided ? slot :
									    edge_slot(dag, edge);

	for (; edge != NO_EDGE; edge = dag->next_edges[edge]) {
		uint32_t approver = edge_slot(dag, edge);
		int64_t score;

		if (dag->entries[approver].flags & avoided)
			continue;
		score = gumbel_draw(noise);
		score += bias * ring_visible_weight(dag, approver);
		slot = score > best ? approver : slot;
		best = score > best ? score : best;
	}
	return slot;
}

dag_id walk(const struct dag *dag, dag_id start, double alpha, bool guarded, struct rng *rng)
{
	int64_t bias = (alpha < DECISIVE_ALPHA ? alpha : DECISIVE_ALPHA) * GUMBEL_ONE;
	uint32_t avoided = DAG_HIDDEN | (guarded ? DAG_CONFLICTING : 0);
	uint32_t slot = start & dag->mask, next;
	uint64_t noise = rng_next(rng);

	while ((next = step(dag, slot, bias, avoided, &noise)) != slot)
		slot = next;
	return ring_id(dag, slot);
}
