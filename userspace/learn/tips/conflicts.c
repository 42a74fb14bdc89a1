// SPDX-License-Identifier: MIT
/* Who wins each conflict, and the marks that follow from it. */
#include <errno.h>
#include <math.h>

#include "learn/tips/ring.h"

/* A changed verdict costs a pass over the ring, so an attacker may not order one per transaction.
 */
#define JUDGING_INTERVAL (1.0 / 16)
#define PATIENCE_PER_DELAY 8
/* Rivals within h of each other reach nodes in different orders, and patience keeps those apart. */
#define CLOSE_PATIENCE 30
/* Private to judge_all(): this rival has been seen in the current round. */
#define JUDGED (1u << 31)

void conflicts_inherit(struct dag *dag, dag_id id, const dag_id *parents, unsigned int count)
{
	uint32_t *flags = &ring_entry(dag, id)->flags;

	*flags &= ~DAG_CONFLICTING;
	if (*flags & (DAG_LOSER | DAG_REJECTED))
		*flags |= DAG_CONFLICTING;
	for (unsigned int i = 0; i < count; i++)
		*flags |= ring_entry(dag, parents[i])->flags & DAG_CONFLICTING;

	slot_set_put(&dag->waiting, id, !(*flags & DAG_SHUNNED));
	if (*flags & DAG_SHUNNED)
		return;
	for (unsigned int i = 0; i < count; i++)
		slot_set_put(&dag->waiting, parents[i], false);
}

/*
 * The network takes about DAG_WINDOW_YOUNG to take up an honest transaction, and meanwhile a
 * minority can chain up to half of all arrivals onto a rival. So a later rival must lead by that
 * much. The handicap fades, so that nodes which saw the rivals in another order come to agree.
 */
static double handicap(const struct dag *dag, uint32_t slot, double time)
{
	const struct rivalry *rivalry = &dag->rivalries[slot];
	double left = rivalry->declared + rivalry->doubt - time;

	return left > 0 ? left / rivalry->doubt * ring_rate(dag) * DAG_WINDOW_YOUNG / 2 : 0;
}

static bool beats(const struct dag *dag, uint32_t slot, uint32_t other, double time)
{
	double score = ring_weight(dag, slot) - handicap(dag, slot, time);
	double other_score = ring_weight(dag, other) - handicap(dag, other, time);

	if (score != other_score)
		return score > other_score;
	return dag->rivalries[slot].rank < dag->rivalries[other].rank;
}

/* The best of the rivals that are eligible at @time. One always is. */
static uint32_t find_winner(struct dag *dag, uint32_t first, double time)
{
	uint32_t winner = UINT32_MAX, slot = first;

	do {
		const struct rivalry *rivalry = &dag->rivalries[slot];

		/* Time alone may change the verdict. */
		dag->verdicts_stale |= rivalry->declared + rivalry->doubt > time;
		if (rivalry->declared + rivalry->wait <= time &&
		    (winner == UINT32_MAX || beats(dag, slot, winner, time)))
			winner = slot;
		slot = rivalry->next;
	} while (slot != first);
	return winner;
}

static void crown(struct dag *dag, uint32_t winner, uint32_t extra_flag)
{
	uint32_t slot = winner;

	dag->rivalries[winner].wait = 0;
	dag->rivalries[winner].doubt = 0;
	do {
		uint32_t *flags = &dag->entries[slot].flags;
		uint32_t verdict = slot == winner ? 0 : DAG_LOSER;

		/* A hidden transaction passes its marks on when it is revealed. */
		if ((*flags & DAG_LOSER) != verdict && !(*flags & DAG_HIDDEN))
			dag->marks_stale = true;
		*flags = (*flags & ~DAG_LOSER) | verdict | extra_flag;
		slot = dag->rivalries[slot].next;
	} while (slot != winner);
}

static void judge_all(struct dag *dag)
{
	dag_id id = dag->oldest;

	dag->verdicts_stale = false;
	for (; (id = slot_set_find(&dag->contested, id, dag->next, 0)) != DAG_NONE; id++) {
		if (!(ring_entry(dag, id)->flags & JUDGED))
			crown(dag, find_winner(dag, id & dag->mask, dag->elapsed), JUDGED);
		ring_entry(dag, id)->flags &= ~JUDGED;
	}
}

static void refresh_marks(struct dag *dag)
{
	dag_id parents[DAG_MAX_PARENTS];

	for (dag_id id = dag->oldest; id < dag->visible; id++)
		conflicts_inherit(dag, id, parents, dag_parents(dag, id, parents));
	dag->marks_stale = false;
}

void conflicts_judge(struct dag *dag)
{
	if (!dag->verdicts_stale && !dag->marks_stale)
		return;
	if (dag->elapsed < dag->judged_at + JUDGING_INTERVAL)
		return;

	dag->judged_at = dag->elapsed;
	if (dag->verdicts_stale)
		judge_all(dag);
	if (dag->marks_stale)
		refresh_marks(dag);
}

/*
 * A chain built in secret gains weight at once, but an honest transaction only as the network
 * takes it up. So a rival that comes late must wait, in proportion, while the honest side grows.
 */
static void hold_back(struct dag *dag, dag_id known, dag_id newcomer)
{
	struct rivalry *rivalry = &dag->rivalries[newcomer & dag->mask];
	double lateness = ring_age(dag, known) - ring_age(dag, newcomer);

	rivalry->declared = dag->elapsed;
	rivalry->wait = fmin(PATIENCE_PER_DELAY * lateness, DAG_LONGEST_PATIENCE);
	rivalry->doubt = lateness > 1 ? DAG_LONGEST_PATIENCE : CLOSE_PATIENCE;
}

int dag_add_rival(struct dag *dag, dag_id known, dag_id newcomer)
{
	uint32_t before = known & dag->mask, slot = newcomer & dag->mask, after;

	if (!ring_holds(dag, known) || !ring_holds(dag, newcomer))
		return -ENOENT;
	if (known == newcomer || slot_set_has(&dag->contested, newcomer))
		return -EEXIST;

	after = dag->rivalries[before].next;
	dag->rivalries[slot].previous = before;
	dag->rivalries[slot].next = after;
	dag->rivalries[before].next = slot;
	dag->rivalries[after].previous = slot;
	hold_back(dag, known, newcomer);
	slot_set_put(&dag->contested, known, true);
	slot_set_put(&dag->contested, newcomer, true);

	/* It must not look innocent if a flood reveals it before the next judging. */
	if (newcomer >= dag->visible)
		dag->entries[slot].flags |= DAG_LOSER;
	dag->verdicts_stale = true;
	return 0;
}

static void leave_rivals(struct dag *dag, uint32_t slot)
{
	struct rivalry *rivalry = &dag->rivalries[slot];

	dag->rivalries[rivalry->previous].next = rivalry->next;
	dag->rivalries[rivalry->next].previous = rivalry->previous;
	rivalry->previous = slot;
	rivalry->next = slot;
	slot_set_put(&dag->contested, slot, false);
}

static void retire_rival(struct dag *dag, uint32_t slot)
{
	uint32_t rival;

	/* A final verdict goes by weight alone. */
	if (!(dag->entries[slot].flags & DAG_LOSER))
		crown(dag, find_winner(dag, slot, INFINITY), 0);

	while (!(dag->entries[slot].flags & DAG_LOSER) &&
	       (rival = dag->rivalries[slot].next) != slot) {
		uint32_t *flags = &dag->entries[rival].flags;

		*flags = (*flags & ~DAG_LOSER) | DAG_REJECTED;
		leave_rivals(dag, rival);
	}
	leave_rivals(dag, slot);
}

void conflicts_retire(struct dag *dag)
{
	uint32_t slot = dag->oldest & dag->mask;
	struct entry *entry = &dag->entries[slot];

	if (slot_set_has(&dag->contested, slot))
		retire_rival(dag, slot);
	if (entry->flags & (DAG_LOSER | DAG_REJECTED))
		entry->flags |= DAG_CONFLICTING;
	if (!(entry->flags & DAG_CONFLICTING))
		return;

	for (uint32_t edge = entry->first_edge; edge != NO_EDGE; edge = dag->next_edges[edge])
		dag->entries[edge_slot(dag, edge)].flags |= DAG_REJECTED;
}

bool dag_set_rejected(struct dag *dag, dag_id id, bool rejected)
{
	uint32_t *flags = &ring_entry(dag, id)->flags;

	if (!ring_holds(dag, id))
		return false;
	if (rejected != !!(*flags & DAG_REJECTED)) {
		*flags ^= DAG_REJECTED;
		dag->marks_stale |= id < dag->visible;
	}
	return true;
}

bool dag_suspect(struct dag *dag, dag_id id)
{
	uint32_t *flags = &ring_entry(dag, id)->flags;

	if (!ring_holds(dag, id))
		return false;
	if (!(*flags & (DAG_TRUSTED | DAG_SUSPECT))) {
		*flags |= DAG_SUSPECT;
		slot_set_put(&dag->waiting, id, false);
		dag->marks_stale |= id < dag->visible;
	}
	return true;
}
