// SPDX-License-Identifier: MIT
/* The policies that do not learn. */
#include "learn/tips/picks.h"

#define E_IOTA_STRICT_ALPHA 5
#define E_IOTA_LEAST_ALPHA 0.1
#define E_IOTA_GREATEST_ALPHA 2
#define ALMOST_URTS_ATTEMPTS 256

static void choose_urts(struct tip_selector *selector, struct tip_choice *choice)
{
	for (unsigned int i = 0; i < selector->options.picks; i++)
		tip_pick_direct(selector, choice, tip_draw(selector));
}

const struct tip_policy tip_urts = { "urts", choose_urts };

static void choose_mcmc(struct tip_selector *selector, struct tip_choice *choice)
{
	for (unsigned int i = 0; i < selector->options.picks; i++)
		tip_pick_walk(selector, choice, selector->options.alpha);
}

const struct tip_policy tip_mcmc = { "mcmc", choose_mcmc };

static void choose_e_iota(struct tip_selector *selector, struct tip_choice *choice)
{
	const struct tip_options *options = &selector->options;
	double lot = rng_uniform(selector->rng), alpha;

	if (lot < options->p1)
		alpha = 0;
	else if (lot < options->p1 + options->p2)
		alpha = E_IOTA_STRICT_ALPHA;
	else
		alpha = rng_between(selector->rng, E_IOTA_LEAST_ALPHA, E_IOTA_GREATEST_ALPHA);

	/* An unweighted walk needs no weights, so no window bounds it. */
	if (alpha == 0 && !options->guarded)
		selector->start = selector->summary.oldest;
	for (unsigned int i = 0; i < options->picks; i++)
		tip_pick_walk(selector, choice, alpha);
}

const struct tip_policy tip_e_iota = { "e-iota", choose_e_iota };

static double age_of(const struct tip_selector *selector, dag_id id)
{
	struct dag_status status = { 0 };

	dag_inspect(selector->dag, id, &status);
	return status.age;
}

/* 0 if the tip is unfit. M counts from its receipt, in which each issuer has its own error. */
static unsigned int almost_urts_weight(struct tip_selector *selector, dag_id tip)
{
	const struct tip_options *options = &selector->options;
	double receipt_error = rng_between(selector->rng, -options->c1, options->c1);
	double age = age_of(selector, tip);
	dag_id parents[DAG_MAX_PARENTS];
	unsigned int count = dag_parents(selector->dag, tip, parents), weight = 1;

	if (receipt_error <= -options->c1p)
		return 0;
	for (unsigned int i = 0; i < count; i++) {
		double gap = age_of(selector, parents[i]) - age;

		if (gap + receipt_error > options->max_parent_age)
			return 0;
		weight += gap <= options->c2;
	}
	return weight;
}

/* Rejection sampling. When next to no tip is fit, any will have to do. */
static dag_id draw_almost_uniform(struct tip_selector *selector)
{
	dag_id tip = DAG_NONE;

	for (int attempt = 0; attempt < ALMOST_URTS_ATTEMPTS; attempt++) {
		tip = tip_draw(selector);
		if (tip == DAG_NONE || rng_below(selector->rng, selector->options.picks + 1) <
					       almost_urts_weight(selector, tip))
			break;
	}
	return tip;
}

static void choose_almost_urts(struct tip_selector *selector, struct tip_choice *choice)
{
	for (unsigned int i = 0; i < selector->options.picks; i++)
		tip_pick_direct(selector, choice, draw_almost_uniform(selector));
}

const struct tip_policy tip_almost_urts = { "almost-urts", choose_almost_urts };

/* MCMC, and as a further parent any one of the tips that are left behind. */
static void choose_g_iota(struct tip_selector *selector, struct tip_choice *choice)
{
	dag_id tip = 0, chosen = DAG_NONE;
	uint32_t seen = 0;

	choose_mcmc(selector, choice);
	for (; (tip = dag_next(selector->dag, tip_pool(selector), tip)) != DAG_NONE; tip++) {
		if (age_of(selector, tip) <= selector->options.left_behind_age)
			break;
		if (rng_below(selector->rng, ++seen) == 0)
			chosen = tip;
	}
	if (chosen != DAG_NONE)
		tip_pick_direct(selector, choice, chosen);
}

const struct tip_policy tip_g_iota = { "g-iota", choose_g_iota };
