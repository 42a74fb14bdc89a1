/* SPDX-License-Identifier: MIT */
/*
 * The newest transactions of a tangle, with exact cumulative weights. All memory is taken by
 * dag_new(), nothing recurses, and no call costs more than a few passes over the ring for each 64
 * transactions that it reveals. A DAG is for one thread at a time.
 *
 * Time is the caller's, in any unit; a step backwards counts as no step. Ages are in units of the
 * propagation delay h, by local receipt. A silence counts as DAG_LONGEST_SILENCE at most, so that
 * the walk window still holds transactions when they come once a minute.
 *
 * A transaction is hidden for h after its receipt. Then it is visible: it can be selected, and it
 * counts in weights, its own too.
 */
#ifndef LEARN_TIPS_DAG_H
#define LEARN_TIPS_DAG_H

#include <stdbool.h>
#include <stdint.h>

#define DAG_MAX_PARENTS 8
#define DAG_MIN_CAPACITY 64u
#define DAG_MAX_CAPACITY (1u << 22)
#define DAG_LONGEST_SILENCE 2.0
/* Walks start between these ages. */
#define DAG_WINDOW_YOUNG 10.0
#define DAG_WINDOW_OLD 20.0
#define DAG_LONGEST_PATIENCE 80.0

/* Transactions are numbered in order of receipt. */
typedef uint64_t dag_id;
#define DAG_NONE UINT64_MAX

enum dag_flag {
	/* The caller vouches for it (its own posts): never lazy, never in M. */
	DAG_TRUSTED = 1 << 0,
	/* It lost a conflict that the ring no longer holds, or approves such a loser. */
	DAG_REJECTED = 1 << 1,
	/* All its parents were older than the walk window when it came. */
	DAG_LAZY = 1 << 2,
	/* A member of the set M. */
	DAG_SUSPECT = 1 << 3,
	/* It has rivals in the ring; with DAG_LOSER, one of them is winning. */
	DAG_CONTESTED = 1 << 4,
	DAG_LOSER = 1 << 5,
	/* It is, or approves, a loser or a rejected transaction. Not set while it is hidden. */
	DAG_CONFLICTING = 1 << 6,
	DAG_HIDDEN = 1 << 7,
	/* Visible, and without a visible approver. */
	DAG_TIP = 1 << 8,
	/* Fit for rescue: not lazy, suspect or conflicting, and every approver is one of those. */
	DAG_WAITING = 1 << 9,
};

struct dag_status {
	/* One plus the visible transactions that approve it, directly or not; 0 while hidden. */
	uint32_t weight;
	unsigned int flags;
	double age;
};

struct dag_config {
	/* A power of two. Each place takes 61 bytes, and 8 for each parent up to a power of two. */
	uint32_t capacity;
	/* From 2 to DAG_MAX_PARENTS. */
	unsigned int max_parents;
	/* The propagation delay h. */
	double delay;
	/* The id of the first transaction added. Lower ids count as having left the ring. */
	dag_id first_id;
	/* Put a burst in M: more than a usual h's worth of transactions within h / 16. */
	bool suspect_bursts;
	/* Optional. Told of each transaction that leaves the ring; must not call into the DAG. */
	void (*retire)(void *context, dag_id id, const struct dag_status *status);
	void *context;
};

struct dag_transaction {
	/* Earlier ids, in the ring or not; repeats merge. A genesis has none. */
	const dag_id *parents;
	unsigned int parent_count;
	/* DAG_TRUSTED; DAG_REJECTED if a parent left the ring as DAG_CONFLICTING. */
	unsigned int flags;
	/* Between rivals of equal weight the lower rank wins. Take it from the hash. */
	uint64_t rank;
};

struct dag_summary {
	/* The ring holds [oldest, next), of which [oldest, visible) are visible. */
	dag_id oldest, visible, next;
	uint32_t tips;
	/* Arrivals per h over the last DAG_WINDOW_YOUNG. */
	double rate;
	double mean_tip_age, tip_age_deviation;
};

struct dag;

/* Returns NULL with errno EINVAL or ENOMEM. */
struct dag *dag_new(const struct dag_config *config);
void dag_free(struct dag *dag);

/* Ages so far are kept. Ignores a delay that is not positive. */
void dag_set_delay(struct dag *dag, double delay);

/* Reveals what is due at @now and judges conflicts. dag_add() and tip_select() call it. */
void dag_advance(struct dag *dag, double now);

/*
 * Returns the new id, or DAG_NONE if there are too many parents or one has not been added. The
 * first transaction is visible at once, and none stays hidden behind half a ring of newer ones.
 */
dag_id dag_add(struct dag *dag, const struct dag_transaction *transaction, double now);

/*
 * Declares that @newcomer conflicts with @known and with all of @known's rivals. The heaviest
 * wins, but @newcomer not before eight times the gap between their receipts has passed, or
 * DAG_LONGEST_PATIENCE (silence counts in full here). Until it first wins it also needs a lead,
 * however small the gap, which fades to nothing within DAG_LONGEST_PATIENCE. The verdict follows
 * the weights within h / 16, and is final when the winner leaves the ring.
 * Returns 0, -ENOENT if either is not in the ring, or -EEXIST if @newcomer has rivals.
 */
int dag_add_rival(struct dag *dag, dag_id known, dag_id newcomer);

/*
 * For verdicts that the caller reached from its full history. Approvers in the ring follow within
 * h / 16. These and dag_inspect() return false if @id is not in the ring.
 */
bool dag_set_rejected(struct dag *dag, dag_id id, bool rejected);
bool dag_suspect(struct dag *dag, dag_id id);

bool dag_inspect(const struct dag *dag, dag_id id, struct dag_status *status);
void dag_summarise(const struct dag *dag, struct dag_summary *summary);

/* Writes those of @id's parents that are in the ring, and returns their number. */
unsigned int dag_parents(const struct dag *dag, dag_id id, dag_id parents[DAG_MAX_PARENTS]);

/*
 * @kind is DAG_TIP or DAG_WAITING. dag_nth() counts from the oldest, which is 0, and dag_next()
 * finds the first at or after @from. Both return DAG_NONE if there is none.
 */
uint32_t dag_count(const struct dag *dag, enum dag_flag kind);
dag_id dag_nth(const struct dag *dag, enum dag_flag kind, uint32_t n);
dag_id dag_next(const struct dag *dag, enum dag_flag kind, dag_id from);

#endif
