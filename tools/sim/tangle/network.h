/* SPDX-License-Identifier: MIT */
/* One simulated tangle: Poisson arrivals, a delay h of 1, and the same transactions seen by all. */
#ifndef SIM_TANGLE_NETWORK_H
#define SIM_TANGLE_NETWORK_H

#include <stddef.h>

#include "learn/tips/select.h"

/* Training draws from streams with this bit, and tests from those without. */
#define TRAINING_RUNS (UINT64_C(1) << 62)

struct network_config {
	double lambda;
	/* 0 for the least that holds the walk window with room to spare. */
	unsigned int capacity;
	unsigned int picks;
	bool suspect_bursts;
	/* The share of issuers that get two rivals in the other order, if they come within h. */
	double misled;
	uint64_t seed, run;
};

struct network_counts {
	double selections, tips;
	double weighted_picks, unweighted_picks, direct_picks;
	double arms[ARM_COUNT + 1];
};

struct network {
	/* The second is what the misled issuers hold, if there are any. */
	struct dag *dag, *misled_dag;
	struct tip_selector *selector;
	/* Apart, so that every policy meets the same arrivals. */
	struct rng arrivals, choices;
	double lambda, misled, now;
	struct network_counts counts;

	/* Times of issue: of the ring by slot, and of the tips that have left it. */
	double *issued, *lost_tips;
	size_t capacity, lost_count, lost_capacity;
	/* By slot: a later transaction approves it, visibly or not. */
	bool *approved;
	size_t unapproved;
};

struct network_outcome {
	double mean_tips, non_walk_share;
	/* By the paper's measure, and as tips older than 10h. */
	double left_behind, stale_tips;
};

/* The genesis comes at time 0, and arrivals begin once it has spread. @selector is borrowed. */
void network_init(struct network *network, const struct network_config *config,
		  struct tip_selector *selector);
void network_release(struct network *network);

double network_next_arrival(struct network *network);

/* These act at network->now. */
void network_select(struct network *network, struct tip_choice *choice);
dag_id network_add(struct network *network, const dag_id *parents, unsigned int count);

/* Declares a conflict between two transactions in the ring. */
void network_add_rival(struct network *network, dag_id first, dag_id second);

/* Issues @count honest transactions. */
void network_grow(struct network *network, unsigned int count);

/* Reveals what is hidden, and measures. */
struct network_outcome network_finish(struct network *network);

#endif
