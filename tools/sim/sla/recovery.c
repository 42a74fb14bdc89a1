// SPDX-License-Identifier: MIT
#include "sim/sla/recovery.h"

#include <math.h>

#include "sim/progress.h"
#include "sim/sla/layer.h"

enum phase {
	BEFORE,
	SLOWED,
	RESTORED,
	PHASES
};

static const unsigned int phase_iterations[PHASES] = { 30, 50, 120 };

#define ITERATIONS 200
/* Users have returned when the TTP has this part of its old tokens again. */
#define RETURNED 0.8

static const struct fault {
	const char *key, *name;
	bool admitted;
} faults[] = {
	{ "reported", "Reports its new capability", true },
	{ "silent", "Still reports the old one", false },
};

struct measures {
	struct sample tokens[ITERATIONS], left_after, returned_after;
	struct sample token_share[PHASES], reward[PHASES];
};

static double best_reward(const struct population *population)
{
	struct population best;
	double reward;

	population_init(&best, population->world, &best_subsets, NULL, &population->rng);
	reward = population_run(&best, (struct horizon){ 100, 100 }, NULL).reward;
	population_free(&best);
	return reward;
}

static double token_share(const struct population *population, unsigned int ttp)
{
	double total = 0;

	for (unsigned int i = 0; i < population->world->scenario.ttps; i++)
		total += population->allocation.tokens[i];
	return population->allocation.tokens[ttp] / total;
}

/* The first of @count iterations with a share in the range, or @count. */
static unsigned int first_within(const double *shares, unsigned int count, double low, double high)
{
	unsigned int i = 0;

	while (i + 1 < count && (shares[i] < low || shares[i] > high))
		i++;
	return i + 1;
}

static void run_once(struct world *world, const struct rng *rng, const struct fault *fault,
		     double slowdown, struct measures *measures)
{
	unsigned int victim =
		__builtin_ctzll(subset_top(subset_all(world->scenario.ttps), 1, world->capability));
	double healthy = world->capability[victim], shares[ITERATIONS], *next = shares, *slowed;
	struct population wallets;

	population_init(&wallets, world, &wallet_subsets, NULL, rng);
	for (enum phase phase = BEFORE; phase < PHASES; phase++) {
		world->capability[victim] = phase == SLOWED ? healthy / slowdown : healthy;
		world->reported[victim] = fault->admitted ? world->capability[victim] : healthy;
		for (unsigned int i = 0; i < phase_iterations[phase]; i++) {
			wallet_subsets.step(&wallets);
			*next = token_share(&wallets, victim);
			sample_add(&measures->tokens[next - shares], *next);
			next++;
		}
		sample_add(&measures->token_share[phase], next[-1]);
		sample_add(&measures->reward[phase],
			   mean_subset_reward(world, &wallets.allocation) / best_reward(&wallets));
	}
	population_free(&wallets);

	slowed = shares + phase_iterations[BEFORE];
	sample_add(&measures->left_after,
		   first_within(slowed, phase_iterations[SLOWED], 0, slowed[-1] / 2));
	sample_add(&measures->returned_after,
		   first_within(slowed + phase_iterations[SLOWED], phase_iterations[RESTORED],
				RETURNED * slowed[-1], 1));
}

static void add_summary(struct results *results, const struct measures *measures, double slowdown)
{
	struct table *table =
		results_table(results, "recovery", "The most capable TTP slows, then recovers");

	table_column(table, "fault", "The slow TTP", UNIT_PLAIN);
	table_column(table, "left_after", "Halved after", UNIT_PLAIN);
	table_column(table, "tokens_before", "Its tokens before", UNIT_SHARE);
	table_column(table, "tokens_slowed", "While slow", UNIT_SHARE);
	table_column(table, "reward_slowed", "Reward ÷ best, slow", UNIT_SHARE);
	table_column(table, "returned_after", "Back after", UNIT_PLAIN);
	table_column(table, "reward_restored", "Reward ÷ best, after", UNIT_SHARE);
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		table_text(table, "%s", faults[i].name);
		table_estimate(table, &measures[i].left_after);
		table_estimate(table, &measures[i].token_share[BEFORE]);
		table_estimate(table, &measures[i].token_share[SLOWED]);
		table_estimate(table, &measures[i].reward[SLOWED]);
		table_estimate(table, &measures[i].returned_after);
		table_estimate(table, &measures[i].reward[RESTORED]);
	}
	results_note(
		results,
		"The TTP is %g times slower for %u iterations, then healthy for %u. The table counts the iterations until its share of all tokens has halved, and until that is back to %.0f%% of what it was. Rewards are (1), at the end of each phase. Spikes in its share are wallets that dropped it trying it again.",
		slowdown, phase_iterations[SLOWED], phase_iterations[RESTORED], 100 * RETURNED);
}

static void add_series(struct results *results, const struct measures *measures)
{
	struct table *table = results_series(results, "recovery_trace", "A TTP that slows");

	table_column(table, "iteration", "Iteration", UNIT_PLAIN);
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		table_column(table, faults[i].key, faults[i].name, UNIT_SHARE);
	for (unsigned int iteration = 0; iteration < ITERATIONS; iteration++) {
		table_number(table, iteration + 1);
		for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
			table_estimate(table, &measures[i].tokens[iteration]);
	}
	table_plot(table, (struct plot){ .title = "Tokens sent to a TTP that slows and recovers",
					 .y_label = "Share of all tokens" });
}

void study_recovery(struct results *results, const struct scenario *scenario, double slowdown,
		    unsigned int runs, uint64_t seed)
{
	struct measures measures[ARRAY_SIZE(faults)] = { 0 };

	progress_begin("SLA, a TTP that slows", runs);
	for (unsigned int run = 0; run < runs; run++) {
		struct world world;
		struct rng rng;

		rng_seed(&rng, seed, run);
		world_init(&world, scenario, &rng);
		for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
			run_once(&world, &rng, &faults[i], slowdown, &measures[i]);
		world_free(&world);
		progress_step();
	}
	add_summary(results, measures, slowdown);
	add_series(results, measures);
}
