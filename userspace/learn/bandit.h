/* SPDX-License-Identifier: MIT */
/*
 * Biased Thompson Sampling. An arm's posterior moves by one observation per batch, however many
 * rewards it got, and outliers are filtered first, so a burst of poisoned rewards teaches little.
 */
#ifndef LEARN_BANDIT_H
#define LEARN_BANDIT_H

#include "learn/random.h"

#define BANDIT_MAX_ARMS 8
#define BANDIT_MAX_BATCH 64

enum bandit_form {
	/* Median and MAD filter. An arm that was not pulled learns nothing. */
	BANDIT_DEFAULT,
	/* Algorithm 2, with Algorithm 3's test applied to a copy of the history. */
	BANDIT_PAPER,
	/* Algorithm 3 rewrites the history in place, as printed. It diverges. */
	BANDIT_PRINTED,
};

struct bandit_arm {
	double alpha, beta;
	/*
	 * The latest rewards, oldest first; the last @pulls of them are this batch's. The printed
	 * form drives them beyond the range of a float.
	 */
	double history[BANDIT_MAX_BATCH + 1];
	unsigned int length, pulls;
	/* Rewards outside this range were outliers at the last update (default form). */
	double low, high;
};

/* Holds no pointers: assignment makes an independent copy. */
struct bandit {
	enum bandit_form form;
	unsigned int arms, batch, pulls;
	/* If positive, alpha + beta is held to this, so that old batches fade. */
	double memory;
	struct bandit_arm arm[BANDIT_MAX_ARMS];
};

/* Starts every arm at Beta(1, 1). @arms and @batch are from 1 to their maxima. */
void bandit_init(struct bandit *bandit, enum bandit_form form, unsigned int arms,
		 unsigned int batch);

unsigned int bandit_choose(const struct bandit *bandit, struct rng *rng);

/* The same among the arms whose bits are set in @allowed; at least one is. */
unsigned int bandit_choose_among(const struct bandit *bandit, unsigned int allowed,
				 struct rng *rng);

/*
 * Records a reward, clamped to [0, 1], and updates the posteriors when the batch is full.
 * Returns whether the reward is an outlier, whose cause belongs in the paper's set M.
 */
bool bandit_observe(struct bandit *bandit, unsigned int arm, double reward, struct rng *rng);

/* The posterior mean. */
double bandit_mean(const struct bandit *bandit, unsigned int arm);

#endif
